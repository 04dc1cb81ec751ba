/* The macros that describe the floating types, and the mathematical constants. */
#include <assert.h>
#include <math.h>
#include <stdio.h>

#include "test_common/exact.h"
#include "test_common/inputs/tiles.h"
#include "test_conformance/computeinfo/computeinfo.h"

static const char *const limit_names[] = {"MAX",      "MIN",        "EPSILON", "DIG",
                                          "MANT_DIG", "MAX_10_EXP", "MAX_EXP", "MIN_10_EXP",
                                          "MIN_EXP",  "RADIX"};
enum { FLOATING_LIMIT_COUNT = 3, RADIX_INDEX = 9 };
static_assert(RADIX_INDEX == COUNT_OF(limit_names) - 1, "RADIX must be last: double omits it");

/* Computes the macros of limit_names from their C99 definitions. */
static void exact_limit(Evaluation *evaluation) {
    const Signature *signature = &evaluation->accuracy->signature;
    const NumberFormat *format = signature->user_data;
    const double values[] = {format->largest,
                             format->smallest_normal,
                             ldexp(1, 1 - format->precision),
                             floor((format->precision - 1) * log10(2)),
                             format->precision,
                             floor(log10(format->largest)),
                             format->max_exponent + 1,
                             ceil(log10(format->smallest_normal)),
                             format->min_exponent + 1,
                             2};
    static_assert(COUNT_OF(values) == COUNT_OF(limit_names), "each macro needs one value");
    add_constant_answer(evaluation, values[signature->variant]);
}

static int compute_reciprocal(mpfr_ptr value, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_ui_div(value, 1, x, mode);
}

static const struct {
    const char *name;
    double start;
    int (*steps[2])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
} constants[] = {
    {"E", 1, {mpfr_exp}},
    {"LOG2E", 1, {mpfr_exp, mpfr_log2}},
    {"LOG10E", 1, {mpfr_exp, mpfr_log10}},
    {"LN2", 2, {mpfr_log}},
    {"LN10", 10, {mpfr_log}},
    {"PI", -1, {mpfr_acos}},
    {"PI_2", 1, {mpfr_asin}},
    {"PI_4", 1, {mpfr_atan}},
    {"1_PI", -1, {mpfr_acos, compute_reciprocal}},
    {"2_PI", 1, {mpfr_asin, compute_reciprocal}},
    {"2_SQRTPI", 1, {mpfr_atan, mpfr_rec_sqrt}},
    {"SQRT2", 2, {mpfr_sqrt}},
    {"SQRT1_2", 2, {mpfr_rec_sqrt}},
};

/* "Accurate within the precision of the type" names no rounding, and the Khronos CTS requires the
 * nearest value. */
static void exact_constant(Evaluation *evaluation) {
    const Signature *signature = &evaluation->accuracy->signature;
    const Type type = signature->results[0];
    mpfr_ptr value = evaluation->scratch;
    mpfr_set_d(value, constants[signature->variant].start, MPFR_RNDN);
    for (int step = 0; step < 2 && constants[signature->variant].steps[step]; step++) {
        constants[signature->variant].steps[step](value, value, MPFR_RNDN);
    }
    set_from_bits(add_answer(evaluation)[0], type, round_to_bits(type, value, kRoundToNearestEven));
}

static void fill_single_input(Tile *tile, const AccuracySpec *accuracy) {
    (void)accuracy;
    resize_tile_exactly(tile, 1);
}

/* The call also checks sizeof, because a constant of the wrong type would change the type of the
 * expression that contains it. */
static void add_macro_case(Catalog *catalog, Type type, Type result, const char *name,
                           ExactFunction *exact, size_t index) {
    static const char *const names[] = {"unused"};
    Operation operation = {.operand_count = 1,
                           .result_count = 1,
                           .operands = {kuchar},
                           .results = {result},
                           .signature.operand_names = names,
                           .accuracy.flags = BEYOND_KHRONOS,
                           .signature.other_types = 1U << type,
                           .widths = SCALAR_ONLY,
                           .signature.variant = (unsigned)index,
                           .signature.user_data = &formats[type],
                           .exact = exact,
                           .inputs.fill = fill_single_input};
    set_call(&operation, result == kint ? "%s" : "sizeof(%s) == sizeof($R) ? %s : 0", name, name);
    add_case(catalog, type, name, &operation);
}

void add_constants_test(Catalog *catalog) {
    static const char *const prefixes[kTypeCount] = {
        [khalf] = "HALF", [kfloat] = "FLT", [kdouble] = "DBL"};
    static const char *const suffixes[kTypeCount] = {
        [khalf] = "_H", [kfloat] = "_F", [kdouble] = ""};
    char name[32];
    add_test(catalog, "constants");
    for (Type type = khalf; type <= kdouble; type++) {
        /* The specification has no DBL_RADIX. */
        for (size_t i = 0; i < COUNT_OF(limit_names) && (i != RADIX_INDEX || type != kdouble);
             i++) {
            snprintf(name, sizeof name, "%s_%s", prefixes[type], limit_names[i]);
            add_macro_case(catalog, type, i < FLOATING_LIMIT_COUNT ? type : kint, name, exact_limit,
                           i);
        }
        for (size_t i = 0; i < COUNT_OF(constants); i++) {
            snprintf(name, sizeof name, "M_%s%s", constants[i].name, suffixes[type]);
            add_macro_case(catalog, type, type, name, exact_constant, i);
        }
    }
}
