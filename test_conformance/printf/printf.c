/* The numeric conversions of printf. */
#include <assert.h>

#include "test_common/inputs/specials.h"
#include "test_common/suite/routes.h"
#include "test_conformance/printf/number_parser.h"
#include "test_conformance/printf/printf_executor.h"
#include "test_conformance/suites.h"

/* A multiple of every vector width. */
enum { TILE_INPUT_COUNT = 8 * WIDTH_LCM };
static_assert(PRINTED_LANES - TILE_INPUT_COUNT >= 0 && PRINTED_LANES - MAX_SPECIALS >= 0,
              "a tile's inputs must fit in one launch");

typedef enum OperandSet { ORDINARY, LIMITS, PRINTABLE } OperandSet;

/* One third of the floating-point values are ties at a few decimal digits, or just below a power of
 * ten. */
static Bits get_ordinary_value(Random *random, Type type) {
    static const double near_powers_of_ten[] = {0.99999995, 9.9999995,      99999.96,
                                                999999.6,   0.000099999996, 0.0096};
    const NumberFormat *format = &formats[type];
    switch (format->is_float ? get_random_between(random, 0, 5) : 0) {
    case 0:
        return get_random_value(random, type, format->min_exponent, format->max_exponent);
    case 1:
        return value_to_bits(type, get_random_between(random, -2000, 2000) / 128.0);
    case 2:
        return value_to_bits(
            type, near_powers_of_ten[get_next_random(random) % COUNT_OF(near_powers_of_ten)]);
    default:
        return get_random_value(random, type, -14, 24);
    }
}

static void fill_lanes(Tile *tile, const AccuracySpec *accuracy) {
    const Signature *signature = &accuracy->signature;
    const Type type = signature->operands[0];
    Bits specials[MAX_SPECIALS];
    const bool has_specials =
        tile->id.number == 0 && (signature->variant == LIMITS || !formats[type].is_float ||
                                 signature->widths != SCALAR_ONLY);
    const size_t special_count = has_specials ? list_specials(signature, 0, specials) : 0;
    resize_tile_exactly(tile, signature->variant == LIMITS ? special_count : TILE_INPUT_COUNT);
    for (size_t lane = 0; lane < tile->end_checked; lane++) {
        store_bits(type, tile->planes[0], lane,
                   signature->variant == PRINTABLE ? '0' + lane % ('Z' - '0' + 1)
                   : lane < special_count          ? specials[lane]
                                                   : get_ordinary_value(&tile->random, type));
    }
}

typedef struct Conversion {
    const char *variant_name;
    const char *specifier;
} Conversion;

/* clang-format off */
static const Conversion signed_conversions[] = {{"d", "d"}, {"i", "i"}, {"wide", "12d"}, {"left", "-12d"},
    {"plus", "+d"}, {"space", " d"}, {"zeros", "012d"}, {"digits", ".7d"}, {"no_digits", ".0d"},
    {"left_plus", "-+12d"}, {"left_zeros", "-012i"}, {"zeros_digits", "012.7i"}, {0}};
static const Conversion unsigned_conversions[] = {{"u", "u"}, {"zeros", "012u"}, {"digits", "9.7u"},
    {"no_digits", ".0u"}, {0}};
static const Conversion octal_conversions[] = {{"o", "o"}, {"marked", "#o"}, {"digits", "#.7o"},
    {"zeros", "012o"}, {0}};
static const Conversion hexadecimal_conversions[] = {{"x", "x"}, {"upper", "X"}, {"marked", "#x"},
    {"zeros", "#012X"}, {0}};
static const Conversion character_conversions[] = {{"c", "c"}, {"wide", "4c"}, {"left", "-4c"}, {0}};
static const Conversion floating_conversions[] = {{"f", "f"}, {"e", "e"}, {"g", "g"}, {"a", "a"},
    {"upper_f", ".2F"}, {"upper_e", ".2E"}, {"upper_g", ".3G"}, {"upper_a", "A"}, {"whole", ".0f"},
    {"point", "#.0e"}, {"zeros", "+012.3f"}, {"left", "-14.4e"}, {"long", ".12g"},
    {"space", " 12.2f"}, {"wide", "12G"}, {"many_digits", "+#24.15E"}, {0}};
static const Conversion vector_conversions[2][5] = {{{"u", "u"}, {"x", "#6x"}, {"o", "05o"}, {0}},
    {{"f", "5.2f"}, {"e", "e"}, {"a", "a"}, {"g", "g"}, {0}}};
static const Conversion signed_vector_conversions[] = {{"d", "d"}, {"plus", "+i"}, {0}};
/* clang-format on */

static void add_conversion_cases(Catalog *catalog, Type type, const Conversion *conversions,
                                 OperandSet operand_set, unsigned widths) {
    for (const Conversion *conversion = conversions; conversion->variant_name; conversion++) {
        Operation operation = {
            .operand_count = 1,
            .result_count = 1,
            .operands = {type},
            .results = {formats[type].is_float ? kdouble : type},
            .requirements.language_version = 120,
            .widths = widths,
            .signature.variant = operand_set,
            .signature.user_data = conversion->specifier,
            .kernel.executor = &printf_executor,
            .kernel.max_lanes = PRINTED_LANES,
            .exact = exact_printed,
            .inputs.fill = fill_lanes,
            .bulk = {.wimpy = 1, .standard = operand_set == ORDINARY ? 22 : 0},
        };
        if (formats[type].is_float) {
            add_rounding_waivers(&operation);
        }
        set_call(&operation, "printf of x by %%%s", conversion->specifier);
        add_case(catalog, type, conversion->variant_name, &operation);
        /* A build option affects only how an argument is passed, so only the first conversion is
         * run on the other routes. */
        if (conversion == conversions) {
            add_routes(catalog, (Routing){.excluded_routes = ~(unsigned)(ROUTE_UNOPTIMIZED |
                                                                         ROUTE_DEFAULT_LANGUAGE)});
        }
    }
}

static void add_integer_test(Catalog *catalog, const char *name, const Conversion *conversions,
                             Type first, Type last) {
    add_test(catalog, "%s", name);
    for (int type = first; type <= (int)last; type++) {
        if (!formats[type].is_float && formats[type].is_signed == formats[first].is_signed) {
            add_conversion_cases(catalog, (Type)type, conversions, ORDINARY, SCALAR_ONLY);
        }
    }
}

static void register_tests(Catalog *catalog) {
    add_integer_test(catalog, "int", signed_conversions, kchar, kint);
    add_integer_test(catalog, "long", signed_conversions, klong, klong);
    for (int type = khalf; type <= kdouble; type++) {
        add_test(catalog, "%s", formats[type].name);
        add_conversion_cases(catalog, (Type)type, floating_conversions, ORDINARY, SCALAR_ONLY);
        add_test(catalog, "%s_limits", formats[type].name);
        add_conversion_cases(catalog, (Type)type, floating_conversions, LIMITS, SCALAR_ONLY);
    }
    add_integer_test(catalog, "octal", octal_conversions, kuchar, kulong);
    add_integer_test(catalog, "unsigned", unsigned_conversions, kuchar, kulong);
    add_integer_test(catalog, "hexadecimal", hexadecimal_conversions, kuchar, kulong);
    add_test(catalog, "char");
    add_conversion_cases(catalog, kchar, character_conversions, PRINTABLE, SCALAR_ONLY);
    add_test(catalog, "vector");
    for (int type = 0; type < kTypeCount; type++) {
        const NumberFormat *format = &formats[type];
        add_conversion_cases(catalog, (Type)type,
                             format->is_signed && !format->is_float
                                 ? signed_vector_conversions
                                 : vector_conversions[format->is_float],
                             ORDINARY, ALL_WIDTHS & ~SCALAR_ONLY);
    }
}

const Suite printf_suite = {
    .summary = "Checks printf's numeric conversions, by value where the exact text is unspecified.",
    .partial = "only the numeric conversions",
    .captures_output = true,
    .dialect = PLAIN_DIALECT,
    .calls_per_program = 60,
    .fill = register_tests,
};
