#include "test_conformance/tests/layer/models.h"

#include <math.h>
#include <string.h>

static int ref_reciprocal(mpfr_ptr value, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_ui_div(value, 1, x, mode);
}

static int ref_degrees(mpfr_ptr value, mpfr_srcptr x, mpfr_rnd_t mode) {
    mpfr_const_pi(value, mode);
    mpfr_div(value, x, value, mode);
    return mpfr_mul_ui(value, value, 180, mode);
}

static int ref_radians(mpfr_ptr value, mpfr_srcptr x, mpfr_rnd_t mode) {
    mpfr_const_pi(value, mode);
    mpfr_mul(value, x, value, mode);
    return mpfr_div_ui(value, value, 180, mode);
}

static int ref_fract(mpfr_ptr value, mpfr_srcptr x, mpfr_rnd_t mode) {
    mpfr_floor(value, x);
    return mpfr_zero_p(x) ? 0 : mpfr_sub(value, x, value, mode);
}

/* mpfr_rec_sqrt(-0) is +infinity, but OpenCL C's rsqrt(-0) is -infinity. */
static int ref_rsqrt(mpfr_ptr value, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_zero_p(x) ? ref_reciprocal(value, x, mode) : mpfr_rec_sqrt(value, x, mode);
}

/* mpfr_powr(1, NaN) is 1, but OpenCL C's powr(1, NaN) is NaN. */
static int ref_powr(mpfr_ptr value, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
    return mpfr_nan_p(y) ? mpfr_set(value, y, mode) : mpfr_powr(value, x, y, mode);
}

static int ref_rootn(mpfr_ptr value, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t mode) {
    return mpfr_rootn_si(value, x, mpfr_get_si(n, mode), mode);
}

/* clang-format off */
#define MPFR_MODEL(name) {#name, mpfr_##name}
static const struct {
    const char *name;
    int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
} unary_models[] = {
    MPFR_MODEL(acos), MPFR_MODEL(acosh), MPFR_MODEL(acospi), MPFR_MODEL(asin), MPFR_MODEL(asinh),
    MPFR_MODEL(asinpi), MPFR_MODEL(atan), MPFR_MODEL(atanh), MPFR_MODEL(atanpi), MPFR_MODEL(cbrt),
    MPFR_MODEL(cos), MPFR_MODEL(cosh), MPFR_MODEL(cospi), MPFR_MODEL(erf), MPFR_MODEL(erfc),
    MPFR_MODEL(exp), MPFR_MODEL(exp2), MPFR_MODEL(exp10), MPFR_MODEL(expm1), MPFR_MODEL(log),
    MPFR_MODEL(log2), MPFR_MODEL(log10), MPFR_MODEL(log1p), MPFR_MODEL(sin), MPFR_MODEL(sinh),
    MPFR_MODEL(sinpi), MPFR_MODEL(sqrt), MPFR_MODEL(tan), MPFR_MODEL(tanh), MPFR_MODEL(tanpi),
    {"sincos", mpfr_sin}, {"tgamma", mpfr_gamma}, {"rsqrt", ref_rsqrt}, {"recip", ref_reciprocal},
    {"reciprocal", ref_reciprocal}, {"degrees", ref_degrees}, {"radians", ref_radians},
    {"convert", mpfr_set}, {"fract", ref_fract}};

static const struct {
    const char *name;
    int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} binary_models[] = {
    MPFR_MODEL(add), MPFR_MODEL(atan2), MPFR_MODEL(atan2pi), MPFR_MODEL(hypot), MPFR_MODEL(pow),
    {"pown", mpfr_pow}, {"subtract", mpfr_sub}, {"multiply", mpfr_mul}, {"divide", mpfr_div},
    {"rootn", ref_rootn}, {"fdim", mpfr_dim}, {"powr", ref_powr}};
/* clang-format on */

static double get_max_magnitude(ModelArguments *arguments, int operand_count) {
    double max_magnitude = 0;
    for (int i = 0; i < operand_count * arguments->lane_count; i++) {
        max_magnitude = fmax(
            max_magnitude,
            fabs(mpfr_get_d(arguments->operands[i % operand_count][i / operand_count], MPFR_RNDZ)));
    }
    return max_magnitude;
}

static void sum_products(mpfr_t sum, mpfr_t *a, mpfr_t *b, int count) {
    mpfr_set_zero(sum, 1);
    for (int i = 0; i < count; i++) {
        mpfr_fma(sum, a[i], b[i], sum, MPFR_RNDZ);
    }
}

static void evaluate_geometric_model(const char *name, ModelArguments *arguments, mpfr_t value,
                                     double *error_unit) {
    mpfr_t *x = arguments->operands[0];
    mpfr_t *y = arguments->operands[1];
    const int lane = arguments->lane;
    const bool is_cross = strncmp(name, "cross", strlen("cross")) == 0;
    if (strcmp(name, "cross_by_lane") == 0) {
        /* Only the operands that contribute to `lane` scale the error limit. */
        for (int i = 0; i < arguments->lane_count; i++) {
            mpfr_mul_ui(x[i], x[i], i != lane && i < 3, MPFR_RNDZ);
            mpfr_mul_ui(y[i], y[i], i != lane && i < 3, MPFR_RNDZ);
        }
    }
    if (strcmp(name, "dot") == 0 || is_cross) {
        *error_unit = pow(get_max_magnitude(arguments, 2), 2) * arguments->epsilon;
        sum_products(value, x, y, arguments->lane_count);
    }
    if (is_cross) {
        mpfr_fmms(value, x[(lane + 1) % 3], y[(lane + 2) % 3], x[(lane + 2) % 3], y[(lane + 1) % 3],
                  MPFR_RNDZ);
        mpfr_mul_ui(value, value, lane < 3, MPFR_RNDZ);
    }
    if (*error_unit > 0) {
        return;
    }
    for (int i = 0; strcmp(name, "distance") == 0 && i < arguments->lane_count; i++) {
        mpfr_sub(x[i], x[i], y[i], MPFR_RNDZ);
    }
    sum_products(value, x, x, arguments->lane_count);
    mpfr_sqrt(value, value, MPFR_RNDZ);
    if (strcmp(name, "normalize") == 0) {
        mpfr_div(value, x[lane], value, MPFR_RNDZ);
    }
}

bool evaluate_function(const char *name, mpfr_t value, const mpfr_t x, const mpfr_t y) {
    for (size_t i = 0; i < COUNT_OF(unary_models); i++) {
        if (strcmp(name, unary_models[i].name) == 0) {
            unary_models[i].function(value, x, MPFR_RNDZ);
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(binary_models); i++) {
        if (strcmp(name, binary_models[i].name) == 0) {
            binary_models[i].function(value, x, y, MPFR_RNDZ);
            return true;
        }
    }
    return false;
}

void evaluate_model(const char *name, ModelArguments *arguments, mpfr_t value, double *error_unit) {
    mpfr_ptr x = arguments->operands[0][0];
    mpfr_ptr y = arguments->operands[1][0];
    mpfr_ptr z = arguments->operands[2][0];
    if (evaluate_function(name, value, x, y)) {
        return;
    }
    if (strcmp(name, "fma") == 0) {
        mpfr_fma(value, x, y, z, MPFR_RNDZ);
    } else if (strcmp(name, "mix") == 0) {
        /* The limit is relative to the rounded formula, which is close to the exact value only for
         * small operands. NaN excludes larger ones. */
        const double max_magnitude = get_max_magnitude(arguments, 2);
        *error_unit = arguments->epsilon == 0x1p-10 ? max_magnitude + 0x1p-9 : 1;
        mpfr_sub(value, y, x, MPFR_RNDZ);
        mpfr_fma(value, value, z, x, MPFR_RNDZ);
        if (max_magnitude > 16) {
            mpfr_set_nan(value);
        }
    } else if (strcmp(name, "smoothstep") == 0) {
        const double edge = mpfr_get_d(x, MPFR_RNDZ);
        const double t =
            fmin(fmax((mpfr_get_d(z, MPFR_RNDZ) - edge) / (mpfr_get_d(y, MPFR_RNDZ) - edge), 0), 1);
        *error_unit = 1;
        mpfr_set_d(value, t * t * (3 - 2 * t), MPFR_RNDZ);
    } else {
        evaluate_geometric_model(name, arguments, value, error_unit);
    }
}
