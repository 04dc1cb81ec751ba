/* The instruction-set levels of this architecture, and the highest that this host can run. */
#ifndef PLUMBLINE_CPU_H
#define PLUMBLINE_CPU_H

/* Each level includes those before it. ARMv7 has only `portable`: its NEON lacks double, always
 * flushes subnormals, and ignores the rounding mode. */
#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#define PLUMBLINE_X86
#define EACH_ISA(DO, argument)                                                                     \
    DO(portable, argument) DO(sse2, argument) DO(avx2, argument) DO(avx512, argument)
#elif defined(__aarch64__) || defined(_M_ARM64)
#define PLUMBLINE_NEON
#define EACH_ISA(DO, argument) DO(portable, argument) DO(neon, argument)
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
#define PLUMBLINE_POWER
#define EACH_ISA(DO, argument) DO(portable, argument) DO(vsx, argument) DO(vsx3, argument)
#else
#define EACH_ISA(DO, argument) DO(portable, argument)
#endif

#define DECLARE_ISA(isa, unused) ISA_##isa,
typedef enum Isa { EACH_ISA(DECLARE_ISA, 0) ISA_COUNT } Isa;
#undef DECLARE_ISA

extern const char *const isa_names[ISA_COUNT];

/* The highest level that both the CPU and the operating system support. */
Isa get_host_isa(void);

#endif
