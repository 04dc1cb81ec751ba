#include "harness/cli/option_table.h"

#include "harness/cli/parser.h"

#define FIELD(path) .field = offsetof(Options, path)
#define SETS(path) .presence_flag = offsetof(Options, path)
#define CHOICES(names) .choices = (names), .choice_count = COUNT_OF(names)
#define OPTION(help_section, option_kind, option_name, placeholder, text)                          \
    .section = SECTION_##help_section, .kind = OPTION_##option_kind, .name = (option_name),        \
    .value_name = (placeholder), .help = (text)
#define TOGGLE(group, member, text)                                                                \
    OPTION(TOGGLES, TOGGLE, NULL, NULL, text), FIELD(group.member),                                \
        .letter = offsetof(ToggleLetters, member)

_Static_assert(offsetof(Options, action) == 0, "offset 0 must not be that of an option's field");
_Static_assert(sizeof(Isa) == sizeof(int) && sizeof(CompilationMode) == sizeof(int) &&
                   sizeof(CacheMode) == sizeof(int),
               "OPTION_CHOICE stores an int");

static bool has_seed_letter(const CliSyntax *syntax) {
    return syntax->has_seed_letter;
}

static bool has_inclusive_numbers(const CliSyntax *syntax) {
    return syntax->numbered_tests && syntax->inclusive_range;
}

static bool has_counted_numbers(const CliSyntax *syntax) {
    return syntax->numbered_tests && !syntax->inclusive_range;
}

/* Rerun commands, and each section of --help, list the options in this order. */
// clang-format off
const OptionSpec option_specs[] = {
    {OPTION(INPUTS, SWITCH, "--wimpy", NULL, "a short run: all directed inputs, and a small sample"),
     .alias = "-w", SETS(inputs.is_wimpy)},
    {OPTION(INPUTS, SYNTAX, "-[N]", NULL,
            "the reduction factor of -w, a power of two; doubling N halves the sample"),
     FIELD(inputs.wimpy_factor), .shows_default = true},
    {OPTION(INPUTS, NUMBER, "--inputs", "N",
            "the sample size of each case, such as 0, 100000 or 2^30"),
     FIELD(inputs.sample_size), SETS(inputs.has_sample_size),
     .range = {0, UINT64_C(1) << MAX_INPUTS_LOG2}, .rerun = RERUN_ALWAYS},
    {OPTION(INPUTS, NUMBER, "--seed", "N", "the seed of the random inputs"),
     FIELD(inputs.seed), .range = {0, INT64_MAX}, .shows_default = true, .rerun = RERUN_IF_SET},
    {OPTION(INPUTS, SYNTAX, "-sN", NULL, "the same as --seed N"), .applies_to = has_seed_letter},
    {OPTION(INPUTS, SYNTAX, "randomize", NULL, "use the current time as the seed")},

    {TOGGLE(accuracy, skips_double, "skip double")},
    {TOGGLE(accuracy, skips_float, "skip float, except with relaxed math")},
    {TOGGLE(accuracy, skips_half, "skip half")},
    {TOGGLE(accuracy, skips_relaxed, "skip relaxed math")},
    {TOGGLE(accuracy, denorms_are_zero,
            "build with -cl-denorms-are-zero, and allow subnormals to be flushed to zero"),
     .rerun = RERUN_IF_SET},
    {TOGGLE(accuracy, rejects_derived,
            "apply each relaxed function's stated error limit, even where the specification also "
            "allows an implementation derived from other functions"),
     .rerun = RERUN_IF_SET},
    {TOGGLE(execution, builds_only, "build the kernels, but do not run them")},
    {TOGGLE(execution, stops_on_failure, "stop after the first test that fails")},
    {TOGGLE(execution, fills_on_host,
            "initialize result buffers from the host, not with clEnqueueFillBuffer"),
     .rerun = RERUN_IF_SET},
    {TOGGLE(inputs, is_exhaustive,
            "use the largest sample, up to 2^32 inputs for each case; overrides -w")},
    {OPTION(TOGGLES, TOGGLE, "-v", NULL, "print each case's time"),
     FIELD(report.is_verbose), .letter = offsetof(ToggleLetters, is_verbose)},

    {OPTION(SELECTION, SYNTAX, "NAME", NULL,
            "a test, or a case if NAME contains a dot; * and ? are wildcards")},
    {OPTION(SELECTION, SYNTAX, "S [C]", NULL, "only the tests numbered from S, up to S + C"),
     .applies_to = has_inclusive_numbers},
    {OPTION(SELECTION, SYNTAX, "S [C]", NULL, "only the tests numbered from S, at most C of them"),
     .applies_to = has_counted_numbers},
    {OPTION(SELECTION, CUSTOM, "--route", "NAME",
            "only this route; \"khronos\" selects the cases that the Khronos CTS also has; may be "
            "repeated"),
     .parse_value = parse_routes},
    {OPTION(SELECTION, TEXT, "--cases", "FILE",
            "only the cases listed in FILE (- for standard input): on each line a case name, and "
            "optionally a range as for --tiles"),
     FIELD(selection.cases_path)},
    {OPTION(SELECTION, WIDTHS, "-1 -2 -3 -4 -8 -16", NULL, "only these vector widths"),
     .rerun = RERUN_IF_SET},
    {OPTION(SELECTION, CUSTOM, "--tiles", "A-B",
            "only tiles A to B of each case; \"A\" is one tile, and \"A-\" runs to the last"),
     .parse_value = parse_tiles},
    {OPTION(SELECTION, CUSTOM, "--only", "T:N",
            "verify only input N of tile T; copy it from a failure's rerun line"),
     .parse_value = parse_input_address, SETS(selection.has_single_input)},
    {OPTION(SELECTION, CUSTOM, "--around", "BITS,...",
            "with --only, for an input found by the search near a case's worst error: the bits of "
            "each operand at the center of that search; copy it from the rerun line"),
     .parse_value = parse_search_center},
    {OPTION(SELECTION, SWITCH, "--list", NULL, "print the names of the selected tests, and exit"),
     .alias = "-list", .action = ACTION_LIST},
    {OPTION(SELECTION, SWITCH, "--list-cases", NULL,
            "print the names of the selected cases, and exit"),
     .action = ACTION_LIST_CASES},
    {OPTION(SELECTION, SWITCH, "--plan", NULL,
            "print the selected cases and their tile counts as JSON, and exit"),
     .action = ACTION_PLAN},

    {OPTION(DEVICE, SWITCH, "--list-devices", NULL, "print every OpenCL device, and exit"),
     .action = ACTION_LIST_DEVICES},
    {OPTION(DEVICE, TEXT, "--device", "TEXT",
            "the device whose name, vendor or platform name contains TEXT"),
     FIELD(device.text)},
    {OPTION(DEVICE, SYNTAX, "pidN, idN", NULL,
            "the platform and the device by index; override CL_PLATFORM_INDEX and CL_DEVICE_INDEX")},
    {OPTION(DEVICE, SYNTAX, "cpu, gpu, accelerator, custom, default, all", NULL,
            "the device type; overrides CL_DEVICE_TYPE")},

    {OPTION(EXECUTION, CUSTOM, "--num-threadpool-threads", "N", "use N threads"),
     .alias = "-t", .parse_value = parse_thread_count},
    {OPTION(EXECUTION, SWITCH, "--disable-threadpool", NULL, "use one thread"),
     .alias = "-m", .parse_value = select_single_thread},
    {OPTION(EXECUTION, NUMBER, "--share", "N",
            "divide the default thread count by N, for N processes that run at the same time"),
     FIELD(execution.process_count), .range = {1, INT32_MAX}},
    {OPTION(EXECUTION, NUMBER, "--batch", "N", "build at most N cases in one OpenCL program"),
     FIELD(execution.max_batch_size), .range = {1, MAX_CASES_IN_PROGRAM}, .shows_default = true},
    {OPTION(EXECUTION, CHOICE, "--isa", "NAME", "the highest host instruction set to use"),
     FIELD(execution.isa), CHOICES(isa_names)},
    {OPTION(EXECUTION, SWITCH, "--floor", NULL,
            "run the kernels without verifying the results, to time the device; every case is "
            "reported as skipped"),
     SETS(execution.skips_verification)},

    {OPTION(OUTPUT, SWITCH, "--strict", NULL, "count each warning as a failure"),
     SETS(report.is_strict), .rerun = RERUN_IF_SET},
    {OPTION(OUTPUT, TEXT, "--repro", "DIR",
            "write a stand-alone C program that reproduces each failure into DIR"),
     FIELD(report.repro_directory)},
    {OPTION(OUTPUT, TEXT, "--records", "FILE",
            "append a line of JSON to FILE (- for standard output) as each case starts, advances "
            "and ends"),
     FIELD(report.records_path)},
    {OPTION(OUTPUT, SYNTAX, "CL_CONFORMANCE_RESULTS_FILENAME=FILE", NULL,
            "environment variable: write each test's verdict to FILE, in the Khronos JSON format")},
    {OPTION(OUTPUT, SWITCH, "--counted", NULL,
            "end with \"PASSED n of m tests.\" even for a single test"),
     SETS(report.always_counts)},
    {OPTION(OUTPUT, SWITCH, "--help", NULL, "print this text, and exit"),
     .alias = "-h", .action = ACTION_HELP},
    {OPTION(OUTPUT, SWITCH, "--version", NULL, "print Plumbline's version, and exit"),
     .action = ACTION_VERSION},

    {OPTION(COMPILATION, CHOICE, "--compilation-mode", "MODE",
            "the form in which the driver gets the kernels; online means OpenCL C source"),
     FIELD(compilation.mode), CHOICES(compilation_modes), .rerun = RERUN_IF_OFFLINE},
    {OPTION(COMPILATION, TEXT, "--compilation-program", "PROGRAM",
            "the offline compiler (default: " DEFAULT_OFFLINE_COMPILER ")"),
     FIELD(compilation.compiler), .rerun = RERUN_IF_OFFLINE},
    {OPTION(COMPILATION, TEXT, "--compilation-cache-path", "DIR",
            "the directory for sources and compiled programs (default: the current directory)"),
     FIELD(compilation.cache_path), .rerun = RERUN_IF_OFFLINE},
    {OPTION(COMPILATION, CHOICE, "--compilation-cache-mode", "MODE",
            "compile what the cache lacks, never compile, always compile, or also save each source"),
     FIELD(compilation.cache_mode), CHOICES(cache_modes)},
    {OPTION(COMPILATION, TEXT, "--spirv-validator", "PROGRAM",
            "the program that validates compiled SPIR-V (default: " DEFAULT_SPIRV_VALIDATOR ")"),
     FIELD(compilation.validator)},
    {OPTION(COMPILATION, SWITCH, "--disable-spirv-validation", NULL, "do not run the validator"),
     SETS(compilation.skips_validation), .rerun = RERUN_IF_OFFLINE},

    {OPTION(IGNORED, NUMBER, "--num-worker-threads", "N", "the threads of -t already overlap tests"),
     .range = {0, UINT32_MAX}},
    {OPTION(IGNORED, CUSTOM, "--invalid-object-scenarios", "LIST", "no test uses invalid objects")},
    {OPTION(IGNORED, CUSTOM, "--spirv-binaries-path", "DIR", "no test reads prebuilt SPIR-V")},
    {OPTION(IGNORED, SWITCH, "--skip-spirv-version-check", NULL, "has no effect")},
    {OPTION(IGNORED, SWITCH, "--skip-spirv-extension-check", NULL, "has no effect")},
};
// clang-format on

const size_t option_spec_count = COUNT_OF(option_specs);
