/* Parses the value of an option, and stores it in Options. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/cli/parser.h"

const char *scan_number(const char *text, uint64_t *number) {
    const bool is_power = strncmp(text, "2^", 2) == 0;
    const char *digits = is_power ? text + 2 : text;
    char *end = NULL;
    errno = 0;
    const uint64_t value = strtoull(digits, &end, strncmp(digits, "0x", 2) == 0 ? 16 : 10);
    if (*digits < '0' || *digits > '9' || errno || (is_power && value > 63)) {
        return NULL;
    }
    *number = is_power ? UINT64_C(1) << value : value;
    return end;
}

bool parse_number(const char *text, uint64_t *number) {
    const char *end = scan_number(text, number);
    return end && !*end;
}

bool parse_range(const char *text, InclusiveRange *range) {
    const char *end = scan_number(text, &range->first);
    range->last = end && *end ? UINT64_MAX : range->first;
    return end && (!*end || (*end == '-' && (!end[1] || parse_number(end + 1, &range->last)))) &&
           range->first <= range->last;
}

bool reject_value(Parser *parser, const char *value, const char *expected) {
    append_format(parser->error, "%s requires %s, not \"%s\"", parser->subject, expected, value);
    return false;
}

bool parse_bounded_number(Parser *parser, const char *value, InclusiveRange range,
                          uint64_t *number) {
    if (parse_number(value, number) && *number >= range.first && *number <= range.last) {
        return true;
    }
    append_format(parser->error,
                  "%s requires an integer from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                  parser->subject, range.first, range.last, value);
    return false;
}

bool parse_index(Parser *parser, const char *value, int *index) {
    uint64_t number = 0;
    const bool ok = parse_bounded_number(parser, value, (InclusiveRange){0, INT32_MAX}, &number);
    *index = (int)number;
    return ok;
}

bool parse_thread_count(Parser *parser, const char *value) {
    uint64_t count = 0;
    const bool ok = parse_bounded_number(parser, value, (InclusiveRange){1, MAX_THREADS}, &count);
    parser->options->execution.thread_count = (unsigned)count;
    return ok;
}

bool select_single_thread(Parser *parser, const char *value) {
    (void)value;
    parser->options->execution.thread_count = 1;
    return true;
}

static void append_comma_separated(StringList *list, const char *text) {
    for (;; text++) {
        const size_t length = strcspn(text, ",");
        append_string(list, text, length);
        text += length;
        if (!*text) {
            return;
        }
    }
}

bool parse_routes(Parser *parser, const char *value) {
    append_comma_separated(&parser->options->selection.routes, value);
    return true;
}

bool parse_tiles(Parser *parser, const char *value) {
    return parse_range(value, &parser->options->selection.tiles) ||
           reject_value(parser, value, "TILE, FIRST-LAST or FIRST-");
}

bool parse_input_address(Parser *parser, const char *value) {
    SelectionOptions *selection = &parser->options->selection;
    const char *end = scan_number(value, &selection->tiles.first);
    selection->tiles.last = selection->tiles.first;
    return (end && *end == ':' && parse_number(end + 1, &selection->input_offset)) ||
           reject_value(parser, value, "TILE:OFFSET, as in a failure's rerun line");
}

bool parse_search_center(Parser *parser, const char *value) {
    StringList *center = &parser->options->selection.search_center;
    append_comma_separated(center, value);
    for (size_t i = 0; i < center->count; i++) {
        uint64_t bits = 0;
        if (!parse_number(center->items[i], &bits)) {
            return reject_value(parser, value,
                                "the bits of each operand, as in a failure's rerun line");
        }
    }
    return true;
}

static bool parse_choice(Parser *parser, const OptionSpec *spec, const char *value, void *field) {
    for (int i = 0; i < (int)spec->choice_count; i++) {
        if (strcmp(value, spec->choices[i]) == 0) {
            memcpy(field, &i, sizeof i);
            return true;
        }
    }
    StringBuffer expected = {0};
    append_choices(&expected, spec);
    reject_value(parser, value, get_string(&expected));
    free_string(&expected);
    return false;
}

void append_choices(StringBuffer *text, const OptionSpec *spec) {
    for (size_t i = 0; i < spec->choice_count; i++) {
        append_format(text, "%s%s", i ? ", " : "one of ", spec->choices[i]);
    }
}

bool apply_option(Parser *parser, const OptionSpec *spec, const char *value) {
    Options *options = parser->options;
    options->action = MAX(options->action, spec->action);
    if (spec->presence_flag) {
        *(bool *)((char *)options + spec->presence_flag) = true;
    }
    uint64_t discarded = 0;
    void *field = spec->field ? (void *)((char *)options + spec->field) : &discarded;
    switch (spec->kind) {
    case OPTION_TOGGLE:
        *(bool *)field = !*(bool *)field;
        return true;
    case OPTION_NUMBER:
        return parse_bounded_number(parser, value, spec->range, field);
    case OPTION_TEXT:
        memcpy(field, &value, sizeof value);
        return *value || reject_value(parser, value, "a non-empty value");
    case OPTION_CHOICE:
        return parse_choice(parser, spec, value, field);
    default:
        return !spec->parse_value || spec->parse_value(parser, value);
    }
}
