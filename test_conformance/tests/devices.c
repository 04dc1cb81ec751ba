#include "test_conformance/tests/devices.h"

#include <math.h>

#define BASIC_FP_CONFIG (CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN)
#define CAPABILITIES(is_embedded, config)                                                          \
    {.embedded = (is_embedded),                                                                    \
     .has_half = true,                                                                             \
     .has_double = true,                                                                           \
     .has_int64 = true,                                                                            \
     .language_version = 300,                                                                      \
     .half_config = (config),                                                                      \
     .float_config = (config),                                                                     \
     .double_config = BASIC_FP_CONFIG | CL_FP_DENORM,                                              \
     .ilogb_of_zero = INT32_MIN,                                                                   \
     .ilogb_of_nan = INT32_MAX}

AccuracySpec make_test_accuracy_spec(TestDevice device, const Operation *operation) {
    static const Capabilities capabilities[TEST_DEVICE_COUNT] = {
        CAPABILITIES(false, BASIC_FP_CONFIG | CL_FP_DENORM), CAPABILITIES(false, BASIC_FP_CONFIG),
        CAPABILITIES(true, CL_FP_ROUND_TO_ZERO)};
    /* Only -z lets double flush. */
    const AccuracyOptions options = {.denorms_are_zero = device == FLUSHING_DEVICE};
    return make_accuracy_spec(operation, &capabilities[device], &options);
}

#define NAMED_SUITE(directory) {#directory, &directory##_suite}

static const struct {
    const char *directory;
    const Suite *suite;
} suites[] = {NAMED_SUITE(conversions),      NAMED_SUITE(half),        NAMED_SUITE(contractions),
              NAMED_SUITE(math_brute_force), NAMED_SUITE(integer_ops), NAMED_SUITE(commonfns),
              NAMED_SUITE(geometrics),       NAMED_SUITE(relationals), NAMED_SUITE(select),
              NAMED_SUITE(workloads),        NAMED_SUITE(images),      NAMED_SUITE(workgroups),
              NAMED_SUITE(subgroups),        NAMED_SUITE(c11_atomics), NAMED_SUITE(bfloat16),
              NAMED_SUITE(spirv_new),        NAMED_SUITE(printf),      NAMED_SUITE(computeinfo)};

const Suite *find_suite(const char *directory) {
    for (size_t i = 0; i < COUNT_OF(suites); i++) {
        if (strcmp(suites[i].directory, directory) == 0) {
            return suites[i].suite;
        }
    }
    fatal("there is no suite in the directory %s", directory);
}

const Catalog *get_all_cases(void) {
    static Catalog catalog;
    if (!catalog.case_count) {
        for (size_t i = 0; i < COUNT_OF(suites); i++) {
            suites[i].suite->fill(&catalog);
        }
    }
    return &catalog;
}

const Case *find_case(const Catalog *catalog, const char *case_name) {
    for (size_t i = 0; i < catalog->case_count; i++) {
        if (strcmp(catalog->cases[i].name, case_name) == 0) {
            return &catalog->cases[i];
        }
    }
    fatal("there is no case named %s", case_name);
}

const Operation *find_operation(const char *case_name) {
    return &find_case(get_all_cases(), case_name)->operation;
}

Bits perturb_bits(Random *random, Type type, Bits bits, double ulps) {
    const int max_steps = (int)fmin(ulps, 16384) + 1;
    const int direction = get_next_random(random) & 1 ? 1 : -1;
    switch (get_random_between(random, 0, 9)) {
    case 0:
        return bits ^ get_sign_bit(type);
    case 1:
        return direction > 0 ? 0 : get_sign_bit(type);
    case 2:
        return ordinal_to_bits(type, direction > 0 ? get_highest_ordinal(type)
                                                   : get_lowest_ordinal(type));
    case 3:
        return formats[type].is_float ? get_infinity_bits(type) + 1 : bits ^ 128;
    case 4:
        return step_bits(type, bits,
                         direction * (int64_t)get_random_between(random, 1, 8 * max_steps));
    case 7: {
        /* Computed bounds lie at any distance. */
        const int shift = get_random_between(random, 64 - formats[type].precision + 1, 63);
        return step_bits(type, bits, direction * (int64_t)(get_next_random(random) >> shift));
    }
    case 5:
    case 6:
        return step_bits(type, bits,
                         direction * (int64_t)get_random_between(random, max_steps - 1, max_steps));
    default:
        return bits;
    }
}
