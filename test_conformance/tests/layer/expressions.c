#include "test_conformance/tests/layer/expressions.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "harness/base/string_match.h"
#include "test_conformance/tests/layer/models.h"

struct StepContext {
    const PlanLine *line;
    ElementType stored_type;
    ElementType step_type;
    double flush_below; /* the smallest normal value, or 0 to keep subnormals */
    int lane_count;
    double x[MAX_CALL_LANES];
    double y[MAX_CALL_LANES];
    double z;
    double results[MAX_CALL_LANES];
    int result_count;
};

static double flush_subnormal(const StepContext *context, double value) {
    return fabs(value) < context->flush_below ? copysign(0, value) : value;
}

/* double has more than twice the precision of float, so double rounding does not change the result
 * of a basic operation. */
static double round_step(const StepContext *context, double value) {
    return flush_subnormal(context, round_to_type(context->step_type, value));
}

static double add_rounded(const StepContext *context, double a, double b) {
    return round_step(context, flush_subnormal(context, a) + flush_subnormal(context, b));
}

static double multiply_rounded(const StepContext *context, double a, double b) {
    return round_step(context, flush_subnormal(context, a) * flush_subnormal(context, b));
}

static double divide_rounded(const StepContext *context, double a, double b) {
    return round_step(context, flush_subnormal(context, a) / flush_subnormal(context, b));
}

/* A product of halves or floats is exact in double. The sum is rounded to odd, which prevents a
 * double-rounding error in round_step. */
static double fma_rounded(const StepContext *context, double a, double b, double c) {
    a = flush_subnormal(context, a);
    b = flush_subnormal(context, b);
    c = flush_subnormal(context, c);
    double sum = fma(a, b, c);
    if (context->step_type.size < 8 && isfinite(sum)) {
        const double error = fabs(a * b) > fabs(c) ? c - (sum - a * b) : a * b - (sum - c);
        uint64_t bits = 0;
        memcpy(&bits, &sum, sizeof bits);
        sum = error == 0 || bits & 1 ? sum : nextafter(sum, copysign(INFINITY, error));
    }
    return round_step(context, sum);
}

static double multiply_add(const StepContext *context, double a, double b, double c) {
    return context->line->options & FUSE ? fma_rounded(context, a, b, c)
                                         : add_rounded(context, multiply_rounded(context, a, b), c);
}

static bool is_less(const StepContext *context, double a, double b) {
    return flush_subnormal(context, a) < flush_subnormal(context, b);
}

static double select_fmax(const StepContext *context, double a, double b) {
    return isnan(a) || is_less(context, a, b) ? b : a;
}

static double select_fmin(const StepContext *context, double a, double b) {
    return isnan(a) || is_less(context, b, a) ? b : a;
}

static double clamp_value(const StepContext *context, double value, double lower, double upper) {
    return select_fmin(context, select_fmax(context, value, lower), upper);
}

static void add_result(StepContext *context, double value) {
    context->results[context->result_count++] = value;
}

/* Defines evaluate_<name>, whose only result is `value`. */
#define DEFINE_EXPRESSION(name, value)                                                             \
    static void evaluate_##name(StepContext *context) {                                            \
        const double x = context->x[0];                                                            \
        const double y = context->y[0];                                                            \
        const double z = context->z;                                                               \
        (void)x, (void)y, (void)z;                                                                 \
        add_result(context, value);                                                                \
    }

static double sum_products(const StepContext *context, const double *a, const double *b) {
    double sum = multiply_rounded(context, a[0], b[0]);
    for (int i = 1; i < context->lane_count; i++) {
        sum = multiply_add(context, a[i], b[i], sum);
    }
    return sum;
}

static double compute_fast_length(const StepContext *context) {
    return round_step(context, sqrt(sum_products(context, context->x, context->x)));
}

/* length must avoid intermediate overflow and underflow, hence hypot. With IN_FLOAT, the squares of
 * halves are always in range. */
static double compute_length(const StepContext *context) {
    double length = 0;
    for (int i = 0; i < context->lane_count; i++) {
        const double element = flush_subnormal(context, context->x[i]);
        length = isnan(length) || isnan(element) ? NAN : hypot(length, element);
    }
    return context->line->options & IN_FLOAT ? compute_fast_length(context)
                                             : round_step(context, length);
}

static StepContext *subtract_vectors(StepContext *context) {
    for (int i = 0; i < context->lane_count; i++) {
        context->x[i] = add_rounded(context, context->x[i], -context->y[i]);
    }
    return context;
}

/* clang-format off */
DEFINE_EXPRESSION(max, is_less(context, x, y) ? y : x)
DEFINE_EXPRESSION(min, is_less(context, y, x) ? y : x)
DEFINE_EXPRESSION(fmax, select_fmax(context, x, y))
DEFINE_EXPRESSION(fmin, select_fmin(context, x, y))
DEFINE_EXPRESSION(maxmag, is_less(context, fabs(y), fabs(x)) ? x :
                          is_less(context, fabs(x), fabs(y)) ? y : select_fmax(context, x, y))
DEFINE_EXPRESSION(minmag, is_less(context, fabs(x), fabs(y)) ? x :
                          is_less(context, fabs(y), fabs(x)) ? y : select_fmin(context, x, y))
DEFINE_EXPRESSION(clamp, clamp_value(context, x, y, z))
DEFINE_EXPRESSION(step, is_less(context, y, x) ? 0 : 1)
DEFINE_EXPRESSION(sign, isnan(x) ? 0 : copysign(flush_subnormal(context, x) != 0, x))
DEFINE_EXPRESSION(degrees, multiply_rounded(context, round_step(context, 57.295779513082320877), x))
DEFINE_EXPRESSION(radians,
                  multiply_rounded(context, round_step(context, 0.017453292519943295769), x))
DEFINE_EXPRESSION(mix, multiply_add(context, add_rounded(context, y, -x), z, x))
DEFINE_EXPRESSION(mad, multiply_add(context, x, y, z))
DEFINE_EXPRESSION(fdim, isunordered(x, y) ? NAN :
                        is_less(context, y, x) ? add_rounded(context, x, -y) : 0)
DEFINE_EXPRESSION(dot, sum_products(context, context->x, context->y))
DEFINE_EXPRESSION(length, compute_length(context))
DEFINE_EXPRESSION(distance, compute_length(subtract_vectors(context)))
DEFINE_EXPRESSION(fast_length, compute_fast_length(context))
DEFINE_EXPRESSION(fast_distance, compute_fast_length(subtract_vectors(context)))
/* clang-format on */

static void evaluate_smoothstep(StepContext *context) {
    const double edge = context->x[0];
    const double t = clamp_value(context,
                                 divide_rounded(context, add_rounded(context, context->z, -edge),
                                                add_rounded(context, context->y[0], -edge)),
                                 0, 1);
    add_result(context, multiply_rounded(context, multiply_rounded(context, t, t),
                                         multiply_add(context, -2, t, 3)));
}

/* Zeros, infinities and NaN have special-case results, which the expression does not produce. */
static void evaluate_fract(StepContext *context) {
    const double x = context->x[0];
    const double integral = floor(flush_subnormal(context, x));
    const double max_below_one = 1 - ldexp(1, -context->stored_type.precision);
    add_result(context,
               isnan(x) ? x
               : x == 0 || isinf(x)
                   ? copysign(0, x)
                   : select_fmin(context, add_rounded(context, x, -integral), max_below_one));
    add_result(context, integral);
}

static void evaluate_modf(StepContext *context) {
    const double x = context->x[0];
    add_result(context, copysign(isinf(x) ? 0 : add_rounded(context, x, -trunc(x)), x));
    add_result(context, trunc(x));
}

static void evaluate_cross(StepContext *context) {
    for (int i = 0; i < context->lane_count; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        add_result(context,
                   i == 3 ? 0
                          : multiply_add(context, context->x[j], context->y[k],
                                         -multiply_rounded(context, context->x[k], context->y[j])));
    }
}

static void evaluate_fast_normalize(StepContext *context) {
    const double sum = sum_products(context, context->x, context->x);
    for (int i = 0; i < context->lane_count; i++) {
        add_result(context, sum < FLT_MIN ? context->x[i]
                                          : multiply_rounded(context, context->x[i],
                                                             round_step(context, 1 / sqrt(sum))));
    }
}

/* Valid only for half with IN_FLOAT, where the squares cannot overflow or underflow. */
static void evaluate_normalize(StepContext *context) {
    const bool has_infinity = isinf(sum_products(context, context->x, context->x));
    for (int i = 0; has_infinity && i < context->lane_count; i++) {
        context->x[i] = copysign(isinf(context->x[i]) != 0, context->x[i]);
    }
    evaluate_fast_normalize(context);
}

/* Formulas 0 to 3 are x * y + z, x * y - z, z + x * y and z - x * y. Formulas 4 to 7 are their
 * negations. */
static void evaluate_contraction(StepContext *context) {
    const int formula = strchr(context->line->model, '_')[1] - '0';
    const double x = formula % 4 == 3 ? -context->x[0] : context->x[0];
    const double z = formula % 4 == 1 ? -context->z : context->z;
    const double sum = *context->line->model == 's'
                           ? add_rounded(context,
                                         round_to_type(context->stored_type,
                                                       multiply_rounded(context, x, context->y[0])),
                                         z)
                           : multiply_add(context, x, context->y[0], z);
    add_result(context, formula < 4 ? sum : -sum);
}

/* Caches recent values, because MPFR is slow and each width and poison repeats the same inputs. */
static double compute_model(const char *name, double x, double y) {
    enum { INDEX_BITS = 16 };
    typedef struct ModelKey {
        char name[16];
        uint64_t operands[2];
    } ModelKey;
    static _Thread_local struct {
        ModelKey key;
        double value;
    } cache[1 << INDEX_BITS];
    ModelKey key = {0};
    memcpy(key.name, name, strnlen(name, sizeof key.name));
    memcpy(key.operands, (double[]){x, y}, sizeof key.operands);
    const uint64_t operand_hash = key.operands[0] >> 32 | key.operands[1];
    const size_t index = (size_t)((operand_hash + (uint8_t)*name) * UINT64_C(0x9e3779b97f4a7c15) >>
                                  (64 - INDEX_BITS));
    if (memcmp(&cache[index].key, &key, sizeof key) == 0) {
        return cache[index].value;
    }
    MPFR_DECL_INIT(first, DBL_MANT_DIG);
    MPFR_DECL_INIT(second, DBL_MANT_DIG);
    MPFR_DECL_INIT(value, FLT_MANT_DIG + 8);
    mpfr_set_d(first, x, MPFR_RNDN);
    mpfr_set_d(second, y, MPFR_RNDN);
    if (!evaluate_function(name, value, first, second)) {
        fatal("the layer has no expression or model named %s", name);
    }
    cache[index].key = key;
    return cache[index].value = mpfr_get_d(value, MPFR_RNDN);
}

static void evaluate_as_one_step(StepContext *context) {
    const char *name = context->line->model;
    add_result(context, round_step(context, compute_model(name, context->x[0], context->y[0])));
    if (strcmp(name, "sincos") == 0) {
        add_result(context, round_step(context, compute_model("cos", context->x[0], 0)));
    }
}

Expression find_expression(const PlanLine *line, ElementType type) {
    /* clang-format off */
#define ENTRY(name) {#name, evaluate_##name}
    static const struct {
        const char *pattern;
        void (*evaluate)(StepContext *context);
    } expressions[] = {
        ENTRY(max), ENTRY(min), ENTRY(fmax), ENTRY(fmin), ENTRY(maxmag), ENTRY(minmag),
        ENTRY(clamp), ENTRY(step), ENTRY(sign), ENTRY(degrees), ENTRY(radians), ENTRY(mix),
        ENTRY(smoothstep), ENTRY(mad), ENTRY(fdim), ENTRY(fract), ENTRY(modf), ENTRY(dot),
        ENTRY(cross), ENTRY(length), ENTRY(distance), ENTRY(normalize), ENTRY(fast_length),
        ENTRY(fast_distance), ENTRY(fast_normalize), {"contraction_?", evaluate_contraction},
        {"statements_?", evaluate_contraction}, {"select", NULL}, {"*", evaluate_as_one_step}};
    /* clang-format on */
    size_t index = 0;
    while (!matches_pattern(expressions[index].pattern, line->model)) {
        index++;
    }
    return (Expression){.line = line,
                        .evaluate_floats = type.precision ? expressions[index].evaluate : NULL};
}

static double decode_operand(ElementType type, uint64_t bits) {
    return type.precision ? decode_double(type, bits) : (int32_t)bits;
}

int evaluate_expression(const Expression *expression, const ElementType types[PLANE_COUNT],
                        uint64_t results[MAX_CALL_LANES]) {
    if (!expression->evaluate_floats) {
        results[0] = evaluate_integer_expression(expression, types);
        return 1;
    }
    const unsigned options = expression->line->options;
    StepContext context = {.line = expression->line,
                           .stored_type = types[0],
                           .step_type = options & IN_FLOAT ? find_element_type("float") : types[0],
                           .lane_count = expression->lane_count,
                           .z = decode_operand(types[2], expression->operands[2][0])};
    if (options & FLUSH_STEPS && (types[0].size < 8 || options & FLUSH_DOUBLE)) {
        context.flush_below = ldexp(1, 1 - context.step_type.bias);
    }
    for (int i = 0; i < context.lane_count; i++) {
        context.x[i] = decode_operand(types[0], expression->operands[0][i]);
        context.y[i] = decode_operand(types[1], expression->operands[1][i]);
    }
    expression->evaluate_floats(&context);
    for (int i = 0; i < context.result_count; i++) {
        results[i] = encode_double(types[0], context.results[i]);
    }
    return context.result_count;
}
