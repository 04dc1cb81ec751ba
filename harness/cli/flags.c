/* Parses the arguments that start with "-": named options, and groups of short flags like -wd1. */
#include <ctype.h>
#include <string.h>

#include "harness/base/string_match.h"
#include "harness/cli/parser.h"

/* Returns the option whose name or alias is the first `length` bytes of `flag`, or NULL. */
static const OptionSpec *find_option(const char *flag, size_t length, const char **matched_name) {
    for (size_t i = 0; i < option_spec_count; i++) {
        const OptionSpec *spec = &option_specs[i];
        const char *const names[] = {spec->name, spec->alias};
        for (size_t n = 0; is_matched_by_name(spec) && n < COUNT_OF(names); n++) {
            if (names[n] && strlen(names[n]) == length && strncmp(flag, names[n], length) == 0) {
                *matched_name = names[n];
                return spec;
            }
        }
    }
    return NULL;
}

/* Returns the option that `letter` means in a group, or NULL. */
static const OptionSpec *find_short_flag(char letter, const CliSyntax *syntax) {
    for (size_t i = 0; i < option_spec_count; i++) {
        if (get_toggle_letter(&option_specs[i], syntax) == letter) {
            return &option_specs[i];
        }
    }
    const char *name = NULL;
    const OptionSpec *spec = find_option((const char[]){'-', letter}, 2, &name);
    return spec && !takes_value(spec) && spec->action == ACTION_RUN ? spec : NULL;
}

static void append_short_flags(StringBuffer *text, const CliSyntax *syntax) {
    for (const char *letter = "abcdefghijklmnopqrstuvwxyz"; *letter; letter++) {
        const char *name = NULL;
        if (find_short_flag(*letter, syntax) ||
            find_option((const char[]){'-', *letter}, 2, &name)) {
            append_format(text, " -%c", *letter);
        }
    }
    append_format(text, " -[N]");
    for (int i = 0; i < WIDTH_COUNT; i++) {
        append_format(text, " -%d", get_width(i));
    }
}

static bool reject_unknown_flag(Parser *parser, const char *flag) {
    const char *name = flag + strspn(flag, "-");
    StringBuffer long_form = {0};
    append_format(&long_form, "--%.*s", (int)strcspn(name, "="), name);
    ClosestMatch closest = {.typed = get_string(&long_form)};
    for (size_t i = 0; i < option_spec_count; i++) {
        if (is_matched_by_name(&option_specs[i])) {
            add_match_candidate(&closest, option_specs[i].name);
        }
    }
    append_format(parser->error, "unknown flag \"%s\"; ", flag);
    if (flag[1] != '-' && long_form.length <= strlen("--abc")) {
        append_format(parser->error, "this suite's short flags are");
        append_short_flags(parser->error, parser->options->syntax);
    } else if (closest.distance <= long_form.length / 3) {
        append_format(parser->error, "did you mean %s?", closest.best);
    } else {
        append_format(parser->error, "--help lists the flags");
    }
    free_string(&long_form);
    return false;
}

/* parse_width, parse_wimpy_factor and parse_letter each parse the flag at the start of `group`, and
 * return the rest of the group, or NULL on error. */

static const char *parse_width(SelectionOptions *selection, const char *group) {
    uint64_t width = 0;
    const char *rest = scan_number(group, &width);
    for (int i = 0; rest && i < WIDTH_COUNT; i++) {
        if (width == (uint64_t)get_width(i)) {
            selection->widths = (selection->has_explicit_widths ? selection->widths : 0) | 1U << i;
            selection->has_explicit_widths = true;
            return rest;
        }
    }
    return NULL;
}

static const char *parse_wimpy_factor(Parser *parser, const char *group) {
    uint64_t factor = 0;
    const char *rest = scan_number(group + 1, &factor);
    if (!rest || *rest != ']' || factor == 0 || (factor & (factor - 1)) != 0) {
        parser->subject = "-[N]";
        reject_value(parser, group, "a power of two");
        return NULL;
    }
    parser->options->inputs.wimpy_factor = factor;
    return rest + 1;
}

static const char *parse_letter(Parser *parser, const char *group) {
    const CliSyntax *syntax = parser->options->syntax;
    const OptionSpec *spec = find_short_flag(*group, syntax);
    if (spec) {
        return apply_option(parser, spec, NULL) ? group + 1 : NULL;
    }
    if (*group == 's' && syntax->has_seed_letter) {
        spec = find_option("--seed", strlen("--seed"), &parser->subject);
        parser->subject = "-s";
        return apply_option(parser, spec, group + 1) ? "" : NULL;
    }
    return NULL;
}

static bool parse_group(Parser *parser, const char *flag) {
    const char *rest = flag[1] ? flag + 1 : NULL;
    while (rest && *rest) {
        rest = isdigit((unsigned char)*rest) ? parse_width(&parser->options->selection, rest)
               : *rest == '['                ? parse_wimpy_factor(parser, rest)
                                             : parse_letter(parser, rest);
    }
    return rest || (!parser->error->length && reject_unknown_flag(parser, flag));
}

void record_parsed_flag(Options *options, const char *flag, const char *value) {
    StringBuffer text = {0};
    append_format(&text, "%s%s%s", flag, value ? " " : "", value ? value : "");
    append_string(&options->report.parsed_flags, get_string(&text), text.length);
    free_string(&text);
}

int parse_flag(Parser *parser, const char *flag, const char *next) {
    const size_t name_length = strcspn(flag, "=");
    const bool has_attached_value = flag[name_length] == '=';
    const OptionSpec *spec = find_option(flag, name_length, &parser->subject);
    if (!spec) {
        record_parsed_flag(parser->options, flag, NULL);
        return parse_group(parser, flag);
    }
    if (!takes_value(spec)) {
        record_parsed_flag(parser->options, spec->name, NULL);
        return has_attached_value ? reject_value(parser, flag + name_length + 1, "no value")
                                  : apply_option(parser, spec, NULL);
    }
    if (has_attached_value) {
        record_parsed_flag(parser->options, flag, NULL);
        return apply_option(parser, spec, flag + name_length + 1);
    }
    if (!next) {
        append_format(parser->error, "%s requires a value: %s %s", flag, flag, spec->value_name);
        return 0;
    }
    record_parsed_flag(parser->options, flag, next);
    return apply_option(parser, spec, next) ? 2 : 0;
}
