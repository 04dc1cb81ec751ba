#include "harness/rounding_mode.h"

#include <fenv.h>
#include <stdint.h>

/* Each host defines get_flush_mask, read_flush_bits and write_flush_bits. The last changes no other
 * control bit. */

#if defined(_WIN32)
/* _controlfp_s works on both x86 and ARM64. */
#include <float.h>

static uintptr_t get_flush_mask(void) {
    return _DN_FLUSH;
}

static uintptr_t read_flush_bits(void) {
    unsigned control = 0;
    (void)_controlfp_s(&control, 0, 0);
    return control & _MCW_DN;
}

static void write_flush_bits(uintptr_t bits) {
    unsigned control = 0;
    (void)_controlfp_s(&control, (unsigned)bits, _MCW_DN);
}

#elif defined(__SSE__)
#define HAS_MXCSR
#include <xmmintrin.h>

enum { MXCSR_DAZ = 1 << 6, MXCSR_FTZ = 1 << 15, MXCSR_ROUNDING_SHIFT = 13 };

/* Setting a bit that MXCSR_MASK lacks faults. A mask of zero means a CPU without DAZ. */
static uintptr_t get_flush_mask(void) {
    struct {
        _Alignas(16) uint32_t words[128];
    } area = {{0}};
    __asm__ volatile("fxsave %0" : "+m"(area));
    const uint32_t mxcsr_mask = area.words[28 / sizeof(uint32_t)];
    return MXCSR_FTZ | (mxcsr_mask & MXCSR_DAZ);
}

static uintptr_t read_flush_bits(void) {
    return _mm_getcsr() & (MXCSR_FTZ | MXCSR_DAZ);
}

static void write_flush_bits(uintptr_t bits) {
    _mm_setcsr((_mm_getcsr() & ~(unsigned)(MXCSR_FTZ | MXCSR_DAZ)) | (unsigned)bits);
}

#elif defined(__aarch64__) || (defined(__arm__) && defined(__ARM_FP))
#if defined(__aarch64__)
#define READ_CONTROL "mrs %0, fpcr"
#define WRITE_CONTROL "msr fpcr, %0"
#else
#define READ_CONTROL "vmrs %0, fpscr"
#define WRITE_CONTROL "vmsr fpscr, %0"
#endif

/* FZ16 has no effect on a CPU without half arithmetic. */
enum { CONTROL_FZ16 = 1 << 19, CONTROL_FZ = 1 << 24 };

static uintptr_t get_flush_mask(void) {
    return CONTROL_FZ | CONTROL_FZ16;
}

static uintptr_t read_control(void) {
    uintptr_t control;
    __asm__ volatile(READ_CONTROL : "=r"(control));
    return control;
}

static uintptr_t read_flush_bits(void) {
    return read_control() & get_flush_mask();
}

static void write_flush_bits(uintptr_t bits) {
    const uintptr_t control = (read_control() & ~get_flush_mask()) | bits;
    __asm__ volatile(WRITE_CONTROL : : "r"(control) : "memory");
}

#elif defined(__powerpc__) && !defined(_SOFT_FLOAT) && !defined(__NO_FPRS__)
#include <string.h>

/* Non-IEEE mode: bit 29, counted from the top of the low word. Many CPUs ignore it. */
enum { FPSCR_NI = 1 << 2 };

static uintptr_t get_flush_mask(void) {
    return FPSCR_NI;
}

static uintptr_t read_flush_bits(void) {
    double register_value;
    uint64_t fpscr;
    __asm__ volatile("mffs %0" : "=f"(register_value));
    memcpy(&fpscr, &register_value, sizeof fpscr);
    return (uintptr_t)(fpscr & FPSCR_NI);
}

static void write_flush_bits(uintptr_t bits) {
    if (bits) {
        __asm__ volatile("mtfsb1 29" : : : "memory");
    } else {
        __asm__ volatile("mtfsb0 29" : : : "memory");
    }
}

#else
/* x87, RISC-V and unknown hosts have no flush mode. */

static uintptr_t get_flush_mask(void) {
    return 0;
}

static uintptr_t read_flush_bits(void) {
    return 0;
}

static void write_flush_bits(uintptr_t bits) {
    (void)bits;
}
#endif

#if defined(_WIN32)
static const unsigned native_modes[] = {_RC_NEAR, _RC_NEAR, _RC_UP, _RC_DOWN, _RC_CHOP};

static unsigned read_rounding(void) {
    unsigned control = 0;
    (void)_controlfp_s(&control, 0, 0);
    return control & _MCW_RC;
}

static void write_rounding(unsigned mode) {
    unsigned control = 0;
    (void)_controlfp_s(&control, mode, _MCW_RC);
}

#else
static const unsigned native_modes[] = {FE_TONEAREST, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD,
                                        FE_TOWARDZERO};

static unsigned read_rounding(void) {
#ifdef HAS_MXCSR
    /* fegetround may read only the x87 unit, but MXCSR controls SSE arithmetic. */
    static const unsigned modes_by_field[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    return modes_by_field[(_mm_getcsr() >> MXCSR_ROUNDING_SHIFT) & 3];
#else
    return (unsigned)fegetround();
#endif
}

static void write_rounding(unsigned mode) {
    (void)fesetround((int)mode);
}
#endif

_Static_assert(sizeof native_modes / sizeof native_modes[0] == kRoundingModeCount,
               "one native mode for each RoundingMode");

RoundingMode get_round(void) {
    const unsigned native = read_rounding();
    for (int mode = kRoundUp; mode < kRoundingModeCount; mode++) {
        if (native_modes[mode] == native) {
            return (RoundingMode)mode;
        }
    }
    return kRoundToNearestEven;
}

RoundingMode set_round(RoundingMode mode, Type destination) {
    const RoundingMode previous = get_round();
    const int is_integer = destination != khalf && destination != kfloat && destination != kdouble;
    if (mode == kDefaultRoundingMode && is_integer) {
        mode = kRoundTowardZero;
    }
    write_rounding(native_modes[mode]);
    return previous;
}

/* The state is stored in the pointer's value, so nothing is allocated. */
void *FlushToZero(void) {
    const uintptr_t previous = read_flush_bits();
    write_flush_bits(get_flush_mask());
    return (void *)previous;
}

void UnFlushToZero(void *previous) {
    write_flush_bits((uintptr_t)previous);
}

/* fesetenv may leave some control bits unchanged: MinGW's keeps the SSE unit's, and glibc's keeps
 * Arm's default-NaN and alternative-half modes. */
static void reset_control_register(void) {
#if defined(_WIN32)
    unsigned control = 0;
    (void)_clearfp();
    (void)_controlfp_s(&control, _MCW_EM, _MCW_EM);
#elif defined(HAS_MXCSR)
    _mm_setcsr(_MM_MASK_MASK);
#elif defined(WRITE_CONTROL)
    __asm__ volatile(WRITE_CONTROL : : "r"((uintptr_t)0) : "memory");
#endif
}

void reset_fp_state(void) {
    (void)fesetenv(FE_DFL_ENV);
    reset_control_register();
    write_rounding(native_modes[kRoundToNearestEven]);
    write_flush_bits(0);
}
