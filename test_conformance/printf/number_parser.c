#include "test_conformance/printf/number_parser.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/base/string_match.h"
#include "test_common/accuracy/waiver.h"
#include "test_common/catalog/operation.h"

/* Both are large enough for every digit of DBL_MAX at the highest precision that a case
 * requests. */
enum { MAX_NUMBER_BYTES = 400, PARSE_PRECISION = 1400 };

static char get_conversion_letter(const char *specifier) {
    return specifier[strlen(specifier) - 1];
}

static void make_format(char format[32], const char *specifier, const char *length_modifier) {
    snprintf(format, 32, "%%%.*s%s%c", (int)strlen(specifier) - 1, specifier, length_modifier,
             get_conversion_letter(specifier));
}

static void format_real(char text[MAX_NUMBER_BYTES], const char *specifier, const mpfr_t value,
                        mpfr_rnd_t direction) {
    char format[32];
    /* With no precision, MPFR's %e would print every digit. */
    make_format(format, specifier, strchr(specifier, '.') ? "R*" : ".6R*");
    mpfr_snprintf(text, MAX_NUMBER_BYTES, format, direction, value);
}

/* Rounds `value` to double. A finite value beyond DBL_MAX becomes DBL_MAX, not infinity. */
static void narrow_to_double(mpfr_t value) {
    const Bits bits = round_to_bits(
        kdouble, value, is_beyond_largest(kdouble, value) ? kRoundTowardZero : kRoundToNearestEven);
    set_from_bits(value, kdouble, bits);
}

static void parse_real(mpfr_t value, const char *text) {
    round_to_odd(value, mpfr_strtofr(value, text, NULL, 0, MPFR_RNDZ));
    narrow_to_double(value);
}

/* True for a nonzero finite value under %f, %e or %g. Every other conversion is exact. */
static bool is_rounded(const Evaluation *evaluation) {
    const Signature *signature = &evaluation->accuracy->signature;
    return mpfr_regular_p(evaluation->x) && signature->results[0] == kdouble &&
           tolower(get_conversion_letter(signature->user_data)) != 'a';
}

static void add_printed_answer(Evaluation *evaluation, const mpfr_t value, mpfr_rnd_t direction) {
    char text[MAX_NUMBER_BYTES];
    format_real(text, evaluation->accuracy->signature.user_data, value, direction);
    parse_real(add_answer(evaluation)[0], text);
}

static bool truncates_operand(const AccuracySpec *accuracy) {
    return get_default_rounding(accuracy->signature.operands[0], accuracy->capabilities) ==
           kRoundTowardZero;
}

void exact_printed(Evaluation *evaluation) {
    if (is_rounded(evaluation)) {
        add_printed_answer(evaluation, evaluation->x,
                           truncates_operand(evaluation->accuracy) ? MPFR_RNDZ : MPFR_RNDN);
    } else {
        exact_identity(evaluation);
    }
}

/* Rounds to nearest, and breaks a tie either way. At PARSE_PRECISION, the neighbors of x are closer
 * to x than any other tie is. */
static void exact_nearest_printed(Evaluation *evaluation) {
    MPFR_DECL_INIT(neighbor, PARSE_PRECISION);
    exact_printed(evaluation);
    for (int side = 0; side < 2 && is_rounded(evaluation); side++) {
        mpfr_set(neighbor, evaluation->x, MPFR_RNDN);
        (side ? mpfr_nextabove : mpfr_nextbelow)(neighbor);
        add_printed_answer(evaluation, neighbor, MPFR_RNDN);
    }
}

/* Also allows any output whose first 9 significant digits (FLT_DECIMAL_DIG) are correct. */
static void exact_printed_as_float(Evaluation *evaluation) {
    mpfr_ptr error = evaluation->scratch;
    exact_nearest_printed(evaluation);
    set_from_bits(error, kdouble, evaluation->actual[0]);
    mpfr_reldiff(error, evaluation->x, error, MPFR_RNDN);
    mpfr_abs(error, error, MPFR_RNDN);
    if (is_rounded(evaluation) && mpfr_number_p(error) && mpfr_cmp_d(error, 1e-8) <= 0) {
        set_from_bits(add_answer(evaluation)[0], kdouble, evaluation->actual[0]);
    }
}

static bool allow_nearest_if(AccuracySpec *accuracy, bool applies) {
    accuracy->exact = applies ? exact_nearest_printed : accuracy->exact;
    return applies;
}

static bool allow_either_tie(AccuracySpec *accuracy) {
    return allow_nearest_if(accuracy, !truncates_operand(accuracy));
}

static bool allow_rounding_to_nearest(AccuracySpec *accuracy) {
    return allow_nearest_if(accuracy, truncates_operand(accuracy));
}

static bool allow_float_digits(AccuracySpec *accuracy) {
    accuracy->exact = accuracy->capabilities->has_double ? accuracy->exact : exact_printed_as_float;
    return !accuracy->capabilities->has_double;
}

void add_rounding_waivers(Operation *operation) {
    static const Waiver waivers[] = {
        {"OpenCL C 6.15.14 does not say how printf rounds a tie, and the Khronos CTS prints none",
         .widen = allow_either_tie},
        {"OpenCL C 6.15.14 lets printf round to nearest, but the Khronos CTS requires this "
         "device's default mode, toward zero",
         .blocks_certification = true, .widen = allow_rounding_to_nearest},
        {"OpenCL C 6.15.14 does not say how many digits a device without double must print "
         "correctly, and the Khronos CTS's floats need only 9",
         .widen = allow_float_digits}};
    for (size_t i = 0; i < COUNT_OF(waivers); i++) {
        add_waiver(operation, &waivers[i]);
    }
}

static bool is_valid_non_finite(const char *specifier, const char *text) {
    static const char *const patterns[2][4] = {{"inf", "infinity", "nan", "nan(*)"},
                                               {"INF", "INFINITY", "NAN", "NAN(*)"}};
    char token[32] = "";
    char trailing = 0;
    const char *start = text + strspn(text, " ");
    const size_t width = strtoul(specifier + strspn(specifier, "-+ #0"), NULL, 10);
    const bool has_plus = *start == '+';
    if ((*start != '-' && has_plus != (strchr(specifier, '+') != NULL)) ||
        sscanf(start + (*start == '-' || has_plus), "%31s %c", token, &trailing) != 1) {
        return false;
    }
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(patterns[0]); i++) {
        found |=
            matches_pattern(patterns[isupper(get_conversion_letter(specifier)) != 0][i], token);
    }
    return found && strlen(text) >= width;
}

/* Returns whether `text` has the syntax that `specifier` requires. For %a, the first digit is
 * unspecified, and so is the digit count, since no case gives a precision. */
static bool parse_floating(const char *specifier, const char *text, Bits *bits) {
    MPFR_DECL_INIT(value, EXACT_PRECISION);
    MPFR_DECL_INIT(unrounded, PARSE_PRECISION);
    char *end = NULL;
    char reformatted[MAX_NUMBER_BYTES];
    parse_real(value, text);
    *bits = round_to_bits(kdouble, value, kRoundToNearestEven);
    mpfr_strtofr(unrounded, text, &end, 0, MPFR_RNDN);
    if (!mpfr_number_p(value)) {
        return is_valid_non_finite(specifier, text);
    }
    if (tolower(get_conversion_letter(specifier)) == 'a') {
        return !*end &&
               matches_pattern(get_conversion_letter(specifier) == 'a' ? "0x?*p??*" : "0X?*P??*",
                               text + (*text == '-'));
    }
    format_real(reformatted, specifier, unrounded, MPFR_RNDN);
    return strcmp(text, reformatted) == 0;
}

bool parse_number_string(const char *specifier, Type type, const char *text, Bits *value) {
    const char letter = (char)tolower(get_conversion_letter(specifier));
    if (formats[type].is_float) {
        return parse_floating(specifier, text, value);
    }
    char format[32];
    char reformatted[MAX_NUMBER_BYTES];
    make_format(format, specifier, letter == 'c' ? "" : "ll");
    if (letter == 'c') {
        *value = (unsigned char)text[strspn(text, " ")];
        snprintf(reformatted, sizeof reformatted, format, (int)*value);
    } else {
        *value = strtoull(text, NULL,
                          letter == 'o'   ? 8
                          : letter == 'x' ? 16
                                          : 10) &
                 get_bit_mask(type);
        snprintf(reformatted, sizeof reformatted, format,
                 formats[type].is_signed ? (unsigned long long)bits_to_ordinal(type, *value)
                                         : (unsigned long long)*value);
    }
    return strcmp(text, reformatted) == 0;
}
