#include <string.h>

#include "harness/base/capture.h"
#include "harness/cli/option_table.h"
#include "harness/tests/unit.h"

static const CliSyntax syntax = {
    .letters = {'d', 'f', 'g', 'r', 'e', 'l', 's', 'z', 'b', 't', 'a'},
    .wimpy_factor = 32,
    .numbered_tests = true,
};

static void expect_in_help(const StringBuffer *help, const char *prefix, const char *name) {
    bool is_found = false;
    for (const char *terminator = " ,\n"; *terminator; terminator++) {
        StringBuffer label = {0};
        append_format(&label, "%s%s%c", prefix, name, *terminator);
        is_found |= strstr(get_string(help), get_string(&label)) != NULL;
        free_string(&label);
    }
    if (!is_found) {
        fail_msg("--help has no entry for %s", name);
    }
}

UNIT_TEST(help_defines_the_terms_and_describes_every_option) {
    const Capture capture = start_capture();
    print_help("test", "", NULL, &syntax);
    StringBuffer help = {0};
    end_capture(capture, &help);
    const char *const terms[] = {"test", "case", "route", "tile", "directed input", "sample"};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        expect_in_help(&help, "\n  ", terms[i]);
    }
    for (size_t i = 0; i < option_spec_count; i++) {
        const OptionSpec *spec = &option_specs[i];
        const char short_flag[] = {'-', get_toggle_letter(spec, &syntax), '\0'};
        assert_true(spec->help && *spec->help);
        assert_int_equal(spec->value_name != NULL, takes_value(spec));
        if (spec->alias) {
            expect_in_help(&help, "\n  ", spec->alias);
        }
        if (!spec->applies_to || spec->applies_to(&syntax)) {
            expect_in_help(&help, spec->alias ? ", " : "\n  ",
                           spec->name ? spec->name : short_flag);
        }
    }
    free_string(&help);
}

/* `argv` ends with NULL. */
static void expect_rerun_options(char **argv, const char *expected) {
    int argc = 0;
    while (argv[argc]) {
        argc++;
    }
    Options options;
    StringBuffer text = {0};
    assert_true(parse_options(&options, &syntax, argc, argv, &text));
    append_rerun_options(&text, &options, 7, &(DeviceAddress){.platform_index = 1});
    assert_string_equal(get_string(&text), expected);
    free_string(&text);
    free_options(&options);
}

UNIT_TEST(a_rerun_repeats_only_the_options_that_decide_inputs_kernels_and_rules) {
    expect_rerun_options((char *[]){"test", "-wvdzz", "-t", "3", "--disable-spirv-validation",
                                    "--inputs=9", "default", NULL},
                         " --inputs 7 pid1 id0");
    expect_rerun_options((char *[]){"test", "-bez16", "-3", "--strict", "--seed", "5",
                                    "--compilation-mode=spir-v", "--compilation-cache-path=cache",
                                    "--disable-spirv-validation", "gpu", NULL},
                         " --inputs 7 --seed 5 -z -e -b -3 -16 --strict --compilation-mode spir-v"
                         " --compilation-program cl_offline_compiler --compilation-cache-path cache"
                         " --disable-spirv-validation pid1 id0 all");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_defines_the_terms_and_describes_every_option),
        cmocka_unit_test(a_rerun_repeats_only_the_options_that_decide_inputs_kernels_and_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
