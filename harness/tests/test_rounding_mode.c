/* These tests observe arithmetic results, not control registers. They need only the C library and
 * threads, so they run on every host that rounding_mode.c supports. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for feenableexcept
#include <fenv.h>
#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

#include "harness/rounding_mode.h"

#if defined(__SSE_MATH__) || defined(_M_X64) || defined(_M_ARM64) || defined(__ARM_FP)
#define MUST_FLUSH true
#else
#define MUST_FLUSH false
#endif

static int failure_count;

static void expect_true(bool is_true, const char *condition, int line) {
    if (!is_true) {
        printf("line %d: %s is false\n", line, condition);
        failure_count++;
    }
}

#define EXPECT(condition) expect_true(condition, #condition, __LINE__)

/* The volatile stores prevent reordering of the sums, and round each one to its type. */
#define OBSERVE_ROUNDING(name, Real, epsilon)                                                      \
    static RoundingMode name(void) {                                                               \
        volatile Real one = 1;                                                                     \
        volatile Real above = one + (epsilon) * 3 / 4;                                             \
        volatile Real below = -one - (epsilon) * 3 / 4;                                            \
        return above > 1 ? (below < -1 ? kRoundToNearestEven : kRoundUp)                           \
                         : (below < -1 ? kRoundDown : kRoundTowardZero);                           \
    }
OBSERVE_ROUNDING(observe_float_rounding, float, FLT_EPSILON)
OBSERVE_ROUNDING(observe_double_rounding, double, DBL_EPSILON)

static bool has_rounding_mode(RoundingMode mode) {
    return observe_float_rounding() == mode && observe_double_rounding() == mode &&
           get_round() == mode;
}

static bool is_product_zero(float a, float b) {
    volatile float factor = a;
    volatile float product = factor * b;
    const float copy = product;
    uint32_t bits = 0;
    memcpy(&bits, &copy, sizeof bits);
    return bits == 0;
}

static bool flushes_results(void) {
    return is_product_zero(FLT_MIN, 0.5F);
}

static bool flushes_operands(void) {
    return is_product_zero(0x1p-140F, 0x1p100F);
}

/* Without MUST_FLUSH, enabling may have no effect: PowerPC may ignore its bit, and others have
 * none. */
static bool has_flush_mode(bool is_enabled) {
    return is_enabled ? !MUST_FLUSH || (flushes_results() && flushes_operands())
                      : !flushes_results() && !flushes_operands();
}

static void arithmetic_uses_the_requested_rounding_mode(void) {
    RoundingMode previous = kRoundToNearestEven;
    for (int mode = kRoundTowardZero; mode >= kRoundToNearestEven; mode--) {
        EXPECT(set_round((RoundingMode)mode, kfloat) == previous);
        EXPECT(has_rounding_mode((RoundingMode)mode));
        previous = (RoundingMode)mode;
    }
}

static void the_default_mode_depends_on_the_destination(void) {
    for (int type = 0; type < kTypeCount; type++) {
        const bool is_float = type == khalf || type == kfloat || type == kdouble;
        set_round(kDefaultRoundingMode, (Type)type);
        EXPECT(has_rounding_mode(is_float ? kRoundToNearestEven : kRoundTowardZero));
    }
}

static void flushing_nests(void) {
    EXPECT(has_flush_mode(false));
    void *outer = FlushToZero();
    void *inner = FlushToZero();
    EXPECT(has_flush_mode(true));
    UnFlushToZero(inner);
    EXPECT(has_flush_mode(true));
    UnFlushToZero(outer);
    EXPECT(has_flush_mode(false));
}

static void flush_mode_and_rounding_mode_are_independent(void) {
    void *previous = FlushToZero();
    set_round(kRoundDown, kfloat);
    EXPECT(has_flush_mode(true));
    UnFlushToZero(previous);
    EXPECT(has_flush_mode(false) && has_rounding_mode(kRoundDown));
    FlushToZero();
    EXPECT(has_rounding_mode(kRoundDown));
    reset_fp_state();
    EXPECT(has_flush_mode(false) && has_rounding_mode(kRoundToNearestEven));
}

static void a_reset_masks_traps(void) {
#if defined(_WIN32)
    unsigned control = 0;
    (void)_clearfp();
    (void)_controlfp_s(&control, 0, _EM_ZERODIVIDE);
#elif defined(__GLIBC__)
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_DIVBYZERO);
#endif
    reset_fp_state();
    volatile double zero = 0;
    EXPECT(1 / zero > DBL_MAX);
}

static void get_round_returns_a_mode_set_by_fesetround(void) {
    EXPECT(fesetround(FE_UPWARD) == 0 && has_rounding_mode(kRoundUp));
}

/* Half arithmetic has a flush bit of its own. */
static void half_is_flushed_too(void) {
#ifdef __ARM_FEATURE_FP16_SCALAR_ARITHMETIC
    __extension__ volatile _Float16 smallest_normal = 0x1p-14, half = 0.5, product;
    void *previous = FlushToZero();
    product = smallest_normal * half;
    UnFlushToZero(previous);
    EXPECT(product == 0 && smallest_normal * half != 0);
#endif
}

static void *change_state(void *has_changed) {
    set_round(kRoundUp, kfloat);
    FlushToZero();
    *(bool *)has_changed = has_rounding_mode(kRoundUp) && has_flush_mode(true);
    return NULL;
}

#ifdef _WIN32
static DWORD WINAPI change_state_on_windows(void *has_changed) {
    return change_state(has_changed) != NULL;
}
#endif

static void each_thread_has_its_own_state(void) {
    bool has_changed = false;
#ifdef _WIN32
    WaitForSingleObject(CreateThread(NULL, 0, change_state_on_windows, &has_changed, 0, NULL),
                        INFINITE);
#else
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, change_state, &has_changed) == 0 &&
           pthread_join(thread, NULL) == 0);
#endif
    EXPECT(has_changed && has_rounding_mode(kRoundToNearestEven) && has_flush_mode(false));
}

int main(void) {
    void (*const tests[])(void) = {arithmetic_uses_the_requested_rounding_mode,
                                   the_default_mode_depends_on_the_destination,
                                   flushing_nests,
                                   flush_mode_and_rounding_mode_are_independent,
                                   get_round_returns_a_mode_set_by_fesetround,
                                   a_reset_masks_traps,
                                   half_is_flushed_too,
                                   each_thread_has_its_own_state};
    for (size_t i = 0; i < sizeof tests / sizeof tests[0]; i++) {
        reset_fp_state();
        tests[i]();
    }
    return failure_count != 0;
}
