/* The command line and environment variables that every suite executable accepts. */
#ifndef PLUMBLINE_OPTIONS_H
#define PLUMBLINE_OPTIONS_H

#include "harness/base/cpu.h"
#include "harness/base/string_list.h"
#include "harness/opencl/compilation.h"
#include "harness/opencl/device_search.h"

/* The letter that toggles each boolean option of the same name, or 0 if the suite has none. The
 * letters differ between suites because they follow the Khronos executables. */
typedef struct ToggleLetters {
    char skips_double;
    char skips_float;
    char skips_half;
    char skips_relaxed;
    char rejects_derived;
    char builds_only;
    char stops_on_failure;
    char denorms_are_zero;
    char fills_on_host;
    char is_verbose; /* in addition to -v, which every suite accepts */
    char is_exhaustive;
} ToggleLetters;

/* How one suite's command line differs from the others'. */
typedef struct CliSyntax {
    ToggleLetters letters;
    uint64_t wimpy_factor; /* the default of -[N] */
    /* With numbered_tests, the positional numbers "S C" select tests S to S + C - 1 (to S + C with
     * inclusive_range). Without it, one number is accepted as Khronos's element count, and ignored.
     */
    bool numbered_tests;
    bool inclusive_range;
    bool has_seed_letter; /* -sSEED */
} CliSyntax;

/* If several actions are requested, the last in this list wins. */
typedef enum Action {
    ACTION_RUN,
    ACTION_HELP,
    ACTION_LIST,
    ACTION_LIST_CASES,
    ACTION_PLAN,
    ACTION_LIST_DEVICES,
    ACTION_VERSION
} Action;

typedef struct InclusiveRange {
    uint64_t first;
    uint64_t last;
} InclusiveRange;

enum { MAX_THREADS = 1024, MAX_INPUTS_LOG2 = 48 };

/* A compiler may lower a kernel's switch to nested branches. Its nesting limit is unrelated to
 * numerics, so a program stays small enough that no case fails because of it. */
enum { MAX_CASES_IN_PROGRAM = 64 };

/* Which cases run, and which of their vector widths and tiles. */
typedef struct SelectionOptions {
    StringList names; /* test and case patterns; an empty list selects everything */
    StringList routes;
    const char *cases_path;
    InclusiveRange test_numbers;
    unsigned widths; /* bit i selects get_width(i) */
    bool has_explicit_widths;
    InclusiveRange tiles;
    bool has_single_input; /* --only: run only the input at input_offset of tiles.first */
    uint64_t input_offset;
    StringList search_center; /* --around: operand bits of the search that produced that input */
} SelectionOptions;

/* How many sample inputs each case gets, and their seed. */
typedef struct InputOptions {
    bool is_wimpy;
    uint64_t wimpy_factor;
    bool is_exhaustive;
    bool has_sample_size; /* --inputs */
    uint64_t sample_size;
    bool extends_reduced_samples; /* --route or --only: sample_size may exceed a reduced sample */
    uint64_t seed;
} InputOptions;

/* Which floating-point types and modes are checked, and by which rules. */
typedef struct AccuracyOptions {
    bool skips_double;
    bool skips_float;
    bool skips_half;
    bool skips_relaxed;
    bool rejects_derived;  /* relaxed functions get only their stated limit, not their formula's */
    bool denorms_are_zero; /* build with -cl-denorms-are-zero, and allow flushing */
} AccuracyOptions;

typedef struct ExecutionOptions {
    Isa isa;
    uint64_t max_batch_size; /* cases in one program */
    unsigned thread_count;   /* 0 for one thread per core */
    uint64_t process_count;  /* processes that share the cores and the device */
    bool builds_only;
    bool skips_verification; /* --floor: only time the device */
    bool stops_on_failure;
    bool fills_on_host;
} ExecutionOptions;

typedef struct ReportOptions {
    bool is_strict; /* warnings count as failures */
    bool is_verbose;
    bool always_counts;       /* the summary says "1 of 1" even for a single test */
    const char *records_path; /* "-" writes the records to standard output */
    const char *repro_directory;
    StringBuffer results_path;
    StringList parsed_flags; /* for "args" in the results file */
} ReportOptions;

typedef struct Options {
    Action action;
    const CliSyntax *syntax;
    const char *command; /* argv[0] */
    DeviceRequest device;
    SelectionOptions selection;
    InputOptions inputs;
    AccuracyOptions accuracy;
    ExecutionOptions execution;
    Compilation compilation;
    ReportOptions report;
} Options;

/* Returns false and sets `error` for an invalid command line. Call free_options either way. */
bool parse_options(Options *options, const CliSyntax *syntax, int argc, char **argv,
                   StringBuffer *error);
void free_options(Options *options);

/* `partial` says which part of the Khronos suite this suite covers, or is NULL for all of it. */
void print_help(const char *command, const char *summary, const char *partial,
                const CliSyntax *syntax);
void print_version(void);

/* Appends to `command` the options that decide a case's inputs, kernels and rules, with the case's
 * own `sample_size`, and the arguments that select the device at `address`. */
void append_rerun_options(StringBuffer *command, const Options *options, uint64_t sample_size,
                          const DeviceAddress *address);

/* Parses N, FIRST-LAST or FIRST-. */
bool parse_range(const char *text, InclusiveRange *range);

/* Parses a decimal number, a 0x hexadecimal number or 2^N. */
bool parse_number(const char *text, uint64_t *number);

#endif
