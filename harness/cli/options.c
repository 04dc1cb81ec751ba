/* Builds Options from the defaults, then the environment, then the command line. */
#include "harness/cli/options.h"

#include <stdlib.h>

#include "harness/cli/parser.h"

Options make_default_options(const CliSyntax *syntax) {
    return (Options){
        .syntax = syntax,
        .device = {.type = CL_DEVICE_TYPE_DEFAULT, .platform_index = -1, .device_index = -1},
        .selection = {.test_numbers = {0, UINT64_MAX},
                      .widths = ALL_WIDTHS,
                      .tiles = {0, UINT64_MAX}},
        .inputs = {.wimpy_factor = syntax->wimpy_factor},
        .execution = {.isa = get_host_isa(),
                      .max_batch_size = MAX_CASES_IN_PROGRAM,
                      .process_count = 1},
        .compilation = {.cache_path = ".",
                        .compiler = DEFAULT_OFFLINE_COMPILER,
                        .validator = DEFAULT_SPIRV_VALIDATOR},
    };
}

/* Returns NULL if the variable is unset or empty. */
static const char *read_variable(Parser *parser, const char *name) {
    const char *value = getenv(name);
    parser->subject = name;
    return value && *value ? value : NULL;
}

static bool read_environment(Parser *parser) {
    Options *options = parser->options;
    options->inputs.is_wimpy = getenv("CL_WIMPY_MODE") != NULL;
    options->execution.thread_count = getenv("CL_TEST_SINGLE_THREADED") ? 1 : 0;

    const char *value = read_variable(parser, "CL_CONFORMANCE_RESULTS_FILENAME");
    if (value) {
        const char *directory = getenv("TEST_UNDECLARED_OUTPUTS_DIR");
        if (getenv("BAZEL_TEST") && directory && *value != '/') {
            append_format(&options->report.results_path, "%s/", directory);
        }
        append_format(&options->report.results_path, "%s", value);
    }
    value = read_variable(parser, "CL_DEVICE_TYPE");
    if (value && !parse_device_type(value, &options->device.type)) {
        return reject_value(parser, value,
                            "all, cpu, gpu, accelerator, custom, default or CL_DEVICE_TYPE_*");
    }
    value = read_variable(parser, "CL_PLATFORM_INDEX");
    if (value && !parse_index(parser, value, &options->device.platform_index)) {
        return false;
    }
    value = read_variable(parser, "CL_DEVICE_INDEX");
    return !value || parse_index(parser, value, &options->device.device_index);
}

static bool check_option_conflicts(const Options *options, StringBuffer *error) {
    const CacheMode cache_mode = options->compilation.cache_mode;
    if (options->compilation.mode == COMPILE_ONLINE &&
        (cache_mode == CACHE_FORCE_READ || cache_mode == CACHE_OVERWRITE)) {
        append_format(error,
                      "--compilation-cache-mode %s requires --compilation-mode binary or spir-v, "
                      "but the mode is online",
                      cache_modes[cache_mode]);
        return false;
    }
    if (options->execution.skips_verification && options->action == ACTION_PLAN) {
        append_format(error, "--floor verifies no results, so it cannot be used with --plan or in "
                             "a test list of the runner");
        return false;
    }
    if (options->selection.search_center.count && !options->selection.has_single_input) {
        append_format(error, "--around requires --only; copy both from a failure's rerun line");
        return false;
    }
    return true;
}

bool parse_options(Options *options, const CliSyntax *syntax, int argc, char **argv,
                   StringBuffer *error) {
    *options = make_default_options(syntax);
    options->command = argv[0];
    Parser parser = {.options = options,
                     .error = error,
                     .device_arguments = {.platform_index = -1, .device_index = -1}};
    if (!read_environment(&parser)) {
        return false;
    }
    for (int i = 1, consumed = 0; i < argc; i += consumed) {
        const char *next = i + 1 < argc ? argv[i + 1] : NULL;
        consumed = argv[i][0] == '-' ? parse_flag(&parser, argv[i], next)
                                     : parse_positional(&parser, argv[i]);
        if (!consumed) {
            return false;
        }
    }
    finish_positionals(&parser);
    options->execution.isa = MIN(options->execution.isa, get_host_isa());
    options->inputs.extends_reduced_samples =
        options->selection.routes.count || options->selection.has_single_input;
    return check_option_conflicts(options, error);
}

void free_options(Options *options) {
    free_string_list(&options->selection.names);
    free_string_list(&options->selection.routes);
    free_string_list(&options->selection.search_center);
    free_string_list(&options->report.parsed_flags);
    free_string(&options->report.results_path);
}
