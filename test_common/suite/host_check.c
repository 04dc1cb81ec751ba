#include "test_common/suite/host_check.h"

#include <math.h>

#include "test_common/simd/references.h"

/* Runs a fast reference as FastCheck does, and returns the bits of its result in `type`. */
static Bits compute_on_host(const Simd *simd, const FastReference *reference, Type type,
                            RoundingMode mode, const double operands[MAX_OPERANDS]) {
    double planes[MAX_OPERANDS + 1][BLOCK_LANES];
    uint64_t narrowed[BLOCK_LANES];
    for (size_t i = 0; i < MAX_OPERANDS * (size_t)BLOCK_LANES; i++) {
        planes[i / BLOCK_LANES][i % BLOCK_LANES] = operands[i / BLOCK_LANES];
    }
    const RoundingMode previous = set_round(mode, type);
    get_reference_function(reference, simd->isa)(
        &(ReferenceArgs){.accuracy = &(AccuracySpec){.signature.operands = {type}},
                         .x = planes[0],
                         .y = planes[1],
                         .z = planes[2],
                         .values_f64 = {planes[MAX_OPERANDS]}});
    simd->narrow(type, planes[MAX_OPERANDS], narrowed);
    set_round(previous, type);
    return load_bits(type, narrowed, BLOCK_LANES - 1);
}

static bool honors_rounding_mode(const Simd *simd, Type type, RoundingMode mode) {
    const double three_quarters_ulp = ldexp(1.5, -formats[type].precision);
    const Bits one = value_to_bits(type, 1);
    const bool to_nearest = mode == kRoundToNearestEven;
    return compute_on_host(simd, &ref_add, type, mode, (double[]){1, three_quarters_ulp, 0}) ==
               one + (to_nearest || mode == kRoundUp) &&
           compute_on_host(simd, &ref_add, type, mode, (double[]){-1, -three_quarters_ulp, 0}) ==
               get_sign_bit(type) + one + (to_nearest || mode == kRoundDown);
}

const char *find_host_fault(const Simd *simd) {
    static const struct {
        const char *fault;
        const FastReference *reference;
        Type type;
        double operands[MAX_OPERANDS];
        Bits result;
    } probes[] = {
        {"flushes subnormal doubles", &ref_add, kdouble, {0x1p-1074, 0x1p-1074}, 2},
        {"flushes subnormal floats", &ref_multiply, kfloat, {0x1p-149, 3}, 3},
        {"flushes subnormal halves", &ref_multiply, khalf, {0x1.8p-24, 1}, 2},
        {"rounds a sum twice", &ref_add, kdouble, {1, 0x1.0000000000001p-53}, 0x3ff0000000000001},
        {"does not fuse fma",
         &ref_fma,
         kdouble,
         {0x1.0000000000001p0, 0x1.ffffffffffffep-1, -1},
         0xb970000000000000},
        {"loses the sign of zero", &ref_subtract, kdouble, {-0.0, 0}, 0x8000000000000000},
        {"simplifies sums that round", &ref_rint, kdouble, {2.5}, 0x4000000000000000},
        {"does not overflow to infinity", &ref_multiply, kfloat, {0x1p127, 2}, 0x7f800000},
    };
    reset_fp_state();
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        if (compute_on_host(simd, probes[i].reference, probes[i].type, kRoundToNearestEven,
                            probes[i].operands) != probes[i].result) {
            return probes[i].fault;
        }
    }
    for (int mode = kRoundToNearestEven; mode < kRoundingModeCount; mode++) {
        for (int type = khalf; type <= kdouble; type++) {
            if (!honors_rounding_mode(simd, (Type)type, (RoundingMode)mode)) {
                return "ignores the rounding mode set by fesetround";
            }
        }
    }
    return NULL;
}
