/* The output of --help and --version. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "harness/cli/option_table.h"

enum { DESCRIPTION_COLUMN = 22, LINE_COLUMNS = 100 };

static const char *const section_titles[SECTION_COUNT] = {
    [SECTION_SELECTION] = "Selection (without a name, every test runs; arguments go in any order)",
    [SECTION_INPUTS] = "Inputs",
    [SECTION_TOGGLES] = "Toggles (a second use undoes the first; short flags combine, as in -wv1)",
    [SECTION_DEVICE] = "Device",
    [SECTION_EXECUTION] = "Execution",
    [SECTION_COMPILATION] = "Offline compilation",
    [SECTION_OUTPUT] = "Output",
    [SECTION_IGNORED] = "Options of the Khronos CTS that are accepted and ignored",
};

static const struct {
    const char *term;
    const char *definition;
} terms[] = {
    {"test", "one function or conversion, under its Khronos CTS name if it has one, such as sin"},
    {"case", "one test on one type by one route, such as sin.float or sin.float.relaxed; the "
             "summary calls it a sub-test"},
    {"route", "a way to pass an operation through the compiler, such as with literal operands or "
              "with a build option; the default route is named plain"},
    {"directed input", "an input chosen because it is likely to expose a bug, such as zero, NaN or "
                       "a value at a rounding boundary; a case always includes these"},
    {"sample", "the other inputs of a case, spread over its domain"},
    {"tile", "a numbered group of a case's inputs; tile 0 holds the directed inputs, and the later "
             "tiles hold the sample"},
};

/* Prints `description` in a column to the right of `label`, wrapped at spaces. */
static void print_entry(const char *label, const char *description) {
    int column = printf("  %s", label);
    if (column + 2 > DESCRIPTION_COLUMN) {
        putchar('\n');
        column = 0;
    }
    while (*description) {
        int length = (int)strlen(description);
        if (length > LINE_COLUMNS - DESCRIPTION_COLUMN) {
            length = LINE_COLUMNS - DESCRIPTION_COLUMN;
            while (length > 1 && description[length] != ' ') {
                length--;
            }
        }
        printf("%*s%.*s\n", DESCRIPTION_COLUMN - column, "", length, description);
        description += length + (description[length] == ' ');
        column = 0;
    }
}

static void append_label(StringBuffer *label, const OptionSpec *spec, char letter) {
    const char short_flag[] = {'-', letter, '\0'};
    const char *const names[] = {spec->alias, spec->name, letter ? short_flag : NULL};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i]) {
            append_format(label, "%s%s%s%s", label->length ? ", " : "", names[i],
                          spec->value_name ? " " : "", spec->value_name ? spec->value_name : "");
        }
    }
}

static void print_option(const OptionSpec *spec, const Options *defaults) {
    const char letter = get_toggle_letter(spec, defaults->syntax);
    if ((!spec->name && !letter) || (spec->applies_to && !spec->applies_to(defaults->syntax))) {
        return;
    }
    StringBuffer label = {0};
    StringBuffer description = {0};
    append_label(&label, spec, letter);
    append_format(&description, "%s%s", spec->help, spec->choices ? "; " : "");
    append_choices(&description, spec);
    if (spec->shows_default) {
        append_format(&description, " (default: %" PRIu64 ")",
                      *(const uint64_t *)get_option_field(defaults, spec->field));
    }
    if (letter == 'h' || letter == 't') {
        append_format(&description,
                      "; combine -%c with another flag, as in -w%c, since alone it %s", letter,
                      letter, letter == 'h' ? "prints this text" : "sets the thread count");
    }
    print_entry(get_string(&label), get_string(&description));
    free_string(&label);
    free_string(&description);
}

void print_help(const char *command, const char *summary, const char *partial,
                const CliSyntax *syntax) {
    printf("Usage: %s [flags] [names] [pidN] [idN] [device type]\n%s\n\n", command, summary);
    if (partial) {
        printf(
            "Of the Khronos suite, this executable covers %s.\nIt rejects any other test name or "
            "argument, with exit status %d.\n\n",
            partial, EXIT_NOT_COVERED);
    }
    puts("Terms");
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        print_entry(terms[i].term, terms[i].definition);
    }
    const Options defaults = make_default_options(syntax);
    for (HelpSection section = 0; section < SECTION_COUNT; section++) {
        printf("\n%s\n", section_titles[section]);
        for (size_t i = 0; i < option_spec_count; i++) {
            if (option_specs[i].section == section) {
                print_option(&option_specs[i], &defaults);
            }
        }
    }
    puts("\nThe exit status is 0 only if every selected case passed or was skipped.");
}

void print_version(void) {
    puts("Plumbline " PLUMBLINE_VERSION);
}
