/* The one description of each option, from which parsing, --help and rerun commands all work. */
#ifndef PLUMBLINE_OPTION_TABLE_H
#define PLUMBLINE_OPTION_TABLE_H

#include "harness/cli/options.h"

typedef struct Parser Parser;

typedef enum OptionKind {
    /* Flags without a value. */
    OPTION_SWITCH, /* has only the effects of `presence_flag`, `action` and `parse_value` */
    OPTION_TOGGLE, /* inverts the bool at `field` */
    /* Flags with a value. */
    OPTION_NUMBER, /* a uint64_t at `field`, within `range` */
    OPTION_TEXT,   /* a non-empty string at `field` */
    OPTION_CHOICE, /* an enum at `field`: the value's index in `choices` */
    OPTION_CUSTOM, /* parsed by `parse_value`; ignored if that is NULL */
    /* Not matched by name: `name` only shows the syntax in --help. */
    OPTION_WIDTHS,
    OPTION_SYNTAX
} OptionKind;

typedef enum HelpSection {
    SECTION_SELECTION,
    SECTION_INPUTS,
    SECTION_TOGGLES,
    SECTION_DEVICE,
    SECTION_EXECUTION,
    SECTION_COMPILATION,
    SECTION_OUTPUT,
    SECTION_IGNORED,
    SECTION_COUNT
} HelpSection;

/* When a failure's rerun command repeats an option. */
typedef enum RerunRule { RERUN_NEVER, RERUN_ALWAYS, RERUN_IF_SET, RERUN_IF_OFFLINE } RerunRule;

typedef struct OptionSpec {
    HelpSection section;
    OptionKind kind;
    const char *name;       /* NULL for a toggle that has only the suite's letter */
    const char *value_name; /* the value's placeholder in --help */
    const char *help;
    const char *alias;
    size_t field;         /* offset of the value in Options, or 0 if it is not stored */
    size_t presence_flag; /* offset in Options of a bool that the option sets, or 0 */
    size_t letter;        /* offset of a toggle's letter in ToggleLetters */
    InclusiveRange range;
    const char *const *choices;
    size_t choice_count;
    bool (*parse_value)(Parser *parser, const char *value);
    bool (*applies_to)(const CliSyntax *syntax); /* NULL: --help shows it in every suite */
    Action action;
    RerunRule rerun;
    bool shows_default; /* --help prints the default of the uint64_t at `field` */
} OptionSpec;

extern const OptionSpec option_specs[];
extern const size_t option_spec_count;

static inline bool takes_value(const OptionSpec *spec) {
    return spec->kind >= OPTION_NUMBER && spec->kind <= OPTION_CUSTOM;
}

static inline bool is_matched_by_name(const OptionSpec *spec) {
    return spec->name && spec->kind <= OPTION_CUSTOM;
}

/* Returns 0 if `spec` is not a toggle, or if `syntax` has no letter for it. */
static inline char get_toggle_letter(const OptionSpec *spec, const CliSyntax *syntax) {
    return spec->kind == OPTION_TOGGLE ? ((const char *)&syntax->letters)[spec->letter] : (char)0;
}

static inline const void *get_option_field(const Options *options, size_t offset) {
    return (const char *)options + offset;
}

/* Appends "one of A, B, C" for an OPTION_CHOICE. */
void append_choices(StringBuffer *text, const OptionSpec *spec);

Options make_default_options(const CliSyntax *syntax);

#endif
