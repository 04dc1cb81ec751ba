#include "test_conformance/tests/layer/rewrite.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "test_conformance/tests/layer/expressions.h"
#include "test_conformance/tests/layer/models.h"

typedef struct Rewrite {
    const Launch *launch;
    const PlanLine *line;
    uint8_t *planes[PLANE_COUNT];
    size_t call_stride; /* launch->stride for a geometric function, otherwise 1 */
    ModelArguments arguments;
    mpfr_t value;
    uint64_t poison;
} Rewrite;

static uint64_t load_lane(const Rewrite *rewrite, int plane, size_t lane) {
    return load_element(rewrite->launch->types[plane], rewrite->planes[plane], lane);
}

static void store_result(const Rewrite *rewrite, int plane, size_t lane, uint64_t bits) {
    const size_t size = rewrite->launch->types[plane].size;
    memcpy(rewrite->planes[plane] + lane * size, &bits, size);
}

/* Whether `value` is far from underflow and overflow, and is not 1, where many functions have
 * special cases. */
static bool is_mid_range(const mpfr_t value, ElementType type) {
    return mpfr_regular_p(value) && mpfr_cmp_ui(value, 1) != 0 &&
           (!type.precision || labs(mpfr_get_exp(value)) <= MAX(type.bias / 4, 4));
}

static bool load_operands(Rewrite *rewrite, size_t lane, bool *are_finite) {
    ModelArguments *arguments = &rewrite->arguments;
    bool are_mid_range = true;
    arguments->lane = (int)(lane % rewrite->call_stride);
    for (int k = 0; k < RESULT_PLANE && rewrite->launch->types[k].size; k++) {
        for (int i = 0; i < arguments->lane_count; i++) {
            mpfr_ptr operand = arguments->operands[k][i];
            decode_mpfr(operand, rewrite->launch->types[k],
                        load_lane(rewrite, k, lane - lane % rewrite->call_stride + (size_t)i));
            are_mid_range &= is_mid_range(operand, rewrite->launch->types[k]);
            *are_finite &= mpfr_number_p(operand);
        }
    }
    return are_mid_range;
}

static uint64_t compute_value_at_limit(Rewrite *rewrite, uint64_t actual, bool is_error_positive) {
    const ElementType type = rewrite->launch->types[RESULT_PLANE];
    mpfr_ptr value = rewrite->value;
    double error_unit = 0;
    evaluate_model(rewrite->line->model, &rewrite->arguments, value, &error_unit);
    if (!is_mid_range(value, type) && strcmp(rewrite->line->model, "normalize") != 0) {
        return actual;
    }
    /* At a power of two, the ulp is the smaller of the two spacings. A margin of 1e-9 covers the
     * rounding errors of this computation. */
    const double ulp =
        ldexp(1, (int)mpfr_get_exp(value) - type.precision - (mpfr_min_prec(value) == 1));
    const bool is_within_limit = strcmp(rewrite->line->action, "reach_limit") == 0;
    const double error = rewrite->line->limit * (error_unit > 0 ? error_unit : ulp) *
                         (is_within_limit ? 1 - 1e-9 : 1 + 1e-9);
    mpfr_add_d(value, value, is_error_positive ? error : -error, MPFR_RNDZ);
    return encode_mpfr(value, type, is_error_positive != is_within_limit ? MPFR_RNDU : MPFR_RNDD);
}

static uint64_t compute_truncated_value(Rewrite *rewrite, uint64_t actual, uint64_t arbitrary_bits,
                                        bool operands_are_finite) {
    const ElementType type = rewrite->launch->types[RESULT_PLANE];
    const bool keeps_non_finite = strcmp(rewrite->line->action, "truncate_finite") == 0;
    double error_unit = 0;
    evaluate_model(rewrite->line->model, &rewrite->arguments, rewrite->value, &error_unit);
    if (!operands_are_finite || !mpfr_number_p(rewrite->value)) {
        return keeps_non_finite ? actual : arbitrary_bits;
    }
    const uint64_t bits = encode_mpfr(rewrite->value, type, MPFR_RNDZ);
    const bool overflows = (bits & ~get_sign_bit(type)) >= get_infinity_bits(type);
    return !overflows ? bits : keeps_non_finite ? bits - 1 : arbitrary_bits;
}

static uint64_t compute_replacement(Rewrite *rewrite, size_t lane, uint64_t hash) {
    const ElementType type = rewrite->launch->types[RESULT_PLANE];
    const uint64_t actual = load_lane(rewrite, RESULT_PLANE, lane);
    const uint64_t magnitude = actual & (get_sign_bit(type) - 1);
    const char *action = rewrite->line->action;
    if (strcmp(action, "skip_store") == 0) {
        return rewrite->poison;
    }
    if (strcmp(action, "flip_sign") == 0) {
        return !type.precision ? actual ^ 1
               : magnitude == 0 || magnitude == get_infinity_bits(type)
                   ? actual ^ get_sign_bit(type)
                   : actual;
    }
    if (strcmp(action, "flip_low_bit") == 0) {
        /* Flipping a payload bit would go undetected, so a NaN becomes a signaling NaN. */
        const bool is_nan = type.precision && magnitude > get_infinity_bits(type);
        return is_nan ? get_infinity_bits(type) + 1 : actual ^ 1;
    }
    bool are_finite = true;
    const bool are_mid_range = load_operands(rewrite, lane, &are_finite);
    if (strcmp(action, "nan") == 0) {
        return are_mid_range ? encode_double(type, NAN) : actual;
    }
    if (strcmp(action, "saturate") == 0) {
        mpfr_srcptr operand = rewrite->arguments.operands[0][0];
        const uint64_t min_bits = type.is_signed ? get_sign_bit(type) : 0;
        decode_mpfr(rewrite->value, type, actual);
        return mpfr_equal_p(rewrite->value, operand) ? actual
               : mpfr_sgn(operand) < 0               ? min_bits
                                                     : ~min_bits;
    }
    if (strcmp(action, "truncate") == 0 || strcmp(action, "truncate_finite") == 0) {
        return compute_truncated_value(rewrite, actual, hash, are_finite);
    }
    return are_mid_range ? compute_value_at_limit(rewrite, actual, hash >> 63) : actual;
}

static uint64_t hash_input(const Rewrite *rewrite, size_t lane) {
    uint64_t hash = 1;
    for (int k = 0; k < RESULT_PLANE && rewrite->launch->types[k].size; k++) {
        for (int round = 0; round < 2; round++) {
            hash = (hash ^ hash >> 29 ^ (round ? 0 : load_lane(rewrite, k, lane))) *
                   UINT64_C(0x9e3779b97f4a7c15);
        }
    }
    return hash ^ hash >> 32;
}

static void rewrite_sampled_lanes(Rewrite *rewrite) {
    rewrite->arguments.epsilon = rewrite->launch->types[RESULT_PLANE].size == 2 ? 0x1p-10 : 0x1p-23;
    mpfr_init2(rewrite->value, MODEL_PRECISION);
    for (int i = 0; i < 12; i++) {
        mpfr_init2(rewrite->arguments.operands[i / 4][i % 4], MODEL_PRECISION);
    }
    for (size_t lane = 0; lane < rewrite->launch->lane_count; lane++) {
        const uint64_t hash = hash_input(rewrite, lane);
        if (hash % rewrite->line->sample_period == 0 &&
            (int)(lane % rewrite->call_stride) < rewrite->arguments.lane_count) {
            store_result(rewrite, RESULT_PLANE, lane, compute_replacement(rewrite, lane, hash));
        }
    }
    for (int i = 0; i < 12; i++) {
        mpfr_clear(rewrite->arguments.operands[i / 4][i % 4]);
    }
    mpfr_clear(rewrite->value);
}

static void evaluate_every_call(const Rewrite *rewrite) {
    const Launch *launch = rewrite->launch;
    Expression expression = find_expression(rewrite->line, launch->types[0]);
    expression.lane_count = rewrite->arguments.lane_count;
    expression.is_vector = launch->width > 1;
    for (size_t first = 0; first < launch->lane_count; first += rewrite->call_stride) {
        for (int i = 0; i < RESULT_PLANE * expression.lane_count; i++) {
            expression.operands[i % RESULT_PLANE][i / RESULT_PLANE] =
                load_lane(rewrite, i % RESULT_PLANE, first + (size_t)(i / RESULT_PLANE));
        }
        uint64_t results[MAX_CALL_LANES];
        const int result_count = evaluate_expression(&expression, launch->types, results);
        for (int i = 0; i < result_count; i++) {
            const bool is_second = i > 0 && launch->types[SECOND_RESULT_PLANE].size;
            store_result(rewrite, RESULT_PLANE + is_second, is_second ? first : first + (size_t)i,
                         results[i]);
        }
    }
}

/* Flushes the subnormals in `data`, and returns whether it had any. The sign of a flushed zero is
 * undefined, so it is derived from the poison and the width. The directed inputs run with two
 * complementary poisons, so a scalar and a vector width give any two planes all four sign pairs. */
static bool flush_plane(const Rewrite *rewrite, int plane, uint8_t *data) {
    const ElementType type = rewrite->launch->types[plane];
    const unsigned options = rewrite->line->options;
    if (!type.precision || (type.size == 8 && !(options & FLUSH_DOUBLE)) ||
        (type.size == 2 && options & KEEP_HALF)) {
        return false;
    }
    const bool flips_by_poison = plane != 2 && rewrite->poison & 1;
    const bool flips_by_width = plane % 2 == 0 && rewrite->launch->width > 1;
    bool has_flushed = false;
    for (size_t lane = 0; lane < rewrite->launch->lane_count; lane++) {
        uint64_t bits = load_element(type, data, lane);
        if (!(bits & get_infinity_bits(type)) && bits & ~get_sign_bit(type)) {
            bits = (flips_by_poison == flips_by_width ? bits : ~bits) & get_sign_bit(type);
            memcpy(data + lane * type.size, &bits, type.size);
            has_flushed = true;
        }
    }
    return has_flushed;
}

/* Runs the kernel on flushed operands, and then restores the operands for the next width. If
 * `has_run`, the kernel runs again only if an operand is subnormal. */
static cl_int run_on_flushed_operands(const Rewrite *rewrite, bool has_run, bool *has_flushed) {
    const Launch *launch = rewrite->launch;
    for (int k = 0; k < RESULT_PLANE; k++) {
        uint8_t *flushed = read_plane(launch, k);
        if (flush_plane(rewrite, k, flushed)) {
            write_plane(launch, k, flushed);
            *has_flushed = true;
        }
        free(flushed);
    }
    const cl_int status = *has_flushed || !has_run ? enqueue_launch(launch) : CL_SUCCESS;
    for (int k = 0; *has_flushed && k < RESULT_PLANE; k++) {
        write_plane(launch, k, rewrite->planes[k]);
    }
    return status;
}

/* The suites never compare a NaN's payload or sign, so replacing one NaN by another is not a
 * change. */
static bool has_changed_result(const Rewrite *rewrite, int plane, const uint8_t *original) {
    const ElementType type = rewrite->launch->types[plane];
    const size_t lane_count = rewrite->launch->lane_count;
    if (memcmp(original, rewrite->planes[plane], lane_count * type.size) == 0) {
        return false;
    }
    for (size_t lane = 0; lane < lane_count; lane++) {
        const uint64_t before = load_element(type, original, lane);
        const uint64_t after = load_lane(rewrite, plane, lane);
        if (before != after && !(type.precision && isnan(decode_double(type, before)) &&
                                 isnan(decode_double(type, after)))) {
            return true;
        }
    }
    return false;
}

static cl_int run_and_rewrite(Rewrite *rewrite, bool *has_changed) {
    const Launch *launch = rewrite->launch;
    const PlanLine *line = rewrite->line;
    cl_int status = enqueue_launch(launch);
    uint8_t *originals[] = {read_plane(launch, RESULT_PLANE),
                            read_plane(launch, SECOND_RESULT_PLANE)};
    bool has_flushed = false;
    if (status == CL_SUCCESS && line->options & FLUSH_OPERANDS) {
        status = run_on_flushed_operands(rewrite, true, &has_flushed);
    }
    rewrite->planes[RESULT_PLANE] = read_plane(launch, RESULT_PLANE);
    rewrite->planes[SECOND_RESULT_PLANE] = read_plane(launch, SECOND_RESULT_PLANE);
    /* A CPU driver may have run the kernel on this thread. */
    fesetenv(FE_DFL_ENV);
    if (strcmp(line->action, "evaluate") == 0) {
        fesetround(line->options & TOWARD_ZERO ? FE_TOWARDZERO : FE_TONEAREST);
        evaluate_every_call(rewrite);
        fesetround(FE_TONEAREST);
    } else if (strcmp(line->action, "keep") != 0) {
        rewrite_sampled_lanes(rewrite);
    }
    for (int plane = RESULT_PLANE; plane < PLANE_COUNT; plane++) {
        if (line->options & FLUSH_RESULTS) {
            flush_plane(rewrite, plane, rewrite->planes[plane]);
        }
        *has_changed |= has_changed_result(rewrite, plane, originals[plane - RESULT_PLANE]);
        write_plane(launch, plane, rewrite->planes[plane]);
        free(originals[plane - RESULT_PLANE]);
    }
    return status;
}

cl_int launch_with_rewrite(const Launch *launch, const PlanLine *line) {
    const bool is_geometric = strncmp(launch->name, "geom_", 5) == 0;
    Rewrite rewrite = {.launch = launch,
                       .line = line,
                       .call_stride = is_geometric ? launch->stride : 1,
                       .arguments.lane_count = is_geometric ? (int)launch->width : 1};
    for (int k = 0; k < RESULT_PLANE; k++) {
        rewrite.planes[k] = read_plane(launch, k);
    }
    /* output_buffer starts with a guard region, which is filled with the poison. */
    next_dispatch->clEnqueueReadBuffer(launch->queue, launch->output_buffer, CL_TRUE, 0,
                                       sizeof rewrite.poison, &rewrite.poison, 0, NULL, NULL);
    bool has_changed = false;
    /* printf and write_image kernels have no result plane, and output a flushed operand
     * unchanged. */
    const cl_int status = launch->types[RESULT_PLANE].size ? run_and_rewrite(&rewrite, &has_changed)
                          : line->options & FLUSH_OPERANDS
                              ? run_on_flushed_operands(&rewrite, false, &has_changed)
                              : enqueue_launch(launch);
    if (has_changed) {
        log_event(launch->name, "changed");
    }
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        free(rewrite.planes[plane]);
    }
    return status;
}
