#include "harness/base/cpu.h"

#include <uv.h>

#if defined(PLUMBLINE_X86)
#include <cpuinfo_x86.h>

/* cpu_features omits a feature if XGETBV shows that the OS does not save its registers. */
static Isa detect_highest_isa(void) {
    const X86Features features = GetX86Info().features;
    if (!(features.avx2 && features.fma3 && features.f16c)) {
        return features.sse2 ? ISA_sse2 : ISA_portable;
    }
    return features.avx512f && features.avx512dq && features.avx512bw && features.avx512vl
               ? ISA_avx512
               : ISA_avx2;
}

#elif defined(PLUMBLINE_POWER)
#include <cpuinfo_ppc.h>

static Isa detect_highest_isa(void) {
    return GetPPCInfo().features.arch300 ? ISA_vsx3 : ISA_vsx;
}

#else
/* Every AArch64 CPU has NEON. */
static Isa detect_highest_isa(void) {
    return (Isa)(ISA_COUNT - 1);
}
#endif

static uv_once_t detection_once = UV_ONCE_INIT;
static Isa host_isa;

static void initialize_host_isa(void) {
    host_isa = detect_highest_isa();
}

Isa get_host_isa(void) {
    uv_once(&detection_once, initialize_host_isa);
    return host_isa;
}

#define STRINGIFY_ISA(isa, unused) #isa,
const char *const isa_names[ISA_COUNT] = {EACH_ISA(STRINGIFY_ISA, 0)};
