/* The state and functions that the files of the command-line parser share. A function that returns
 * false has appended the cause to Parser.error. */
#ifndef PLUMBLINE_PARSER_H
#define PLUMBLINE_PARSER_H

#include "harness/cli/option_table.h"

struct Parser {
    Options *options;
    StringBuffer *error;
    const char *subject; /* the option or environment variable being parsed, for messages */
    int positional_number_count;
    DeviceRequest device_arguments; /* these override the environment */
    bool selects_all_tests;
    /* "all" is a device type if it is the last name, and otherwise selects every test. */
    bool is_all_pending;
};

/* Parses the number at the start of `text`. Returns the text after it, or NULL. */
const char *scan_number(const char *text, uint64_t *number);

/* Always returns false. */
bool reject_value(Parser *parser, const char *value, const char *expected);
bool parse_bounded_number(Parser *parser, const char *value, InclusiveRange range,
                          uint64_t *number);
bool parse_index(Parser *parser, const char *value, int *index);

/* `value` is NULL for an option that takes none. */
bool apply_option(Parser *parser, const OptionSpec *spec, const char *value);

/* For OptionSpec.parse_value. */
bool parse_thread_count(Parser *parser, const char *value);
bool parse_routes(Parser *parser, const char *value);
bool parse_tiles(Parser *parser, const char *value);
bool parse_input_address(Parser *parser, const char *value);
bool parse_search_center(Parser *parser, const char *value);
bool select_single_thread(Parser *parser, const char *value);

/* Parses an argument that starts with "-". `next` is the following argument, or NULL. Returns the
 * number of arguments consumed, or 0 on error. */
int parse_flag(Parser *parser, const char *flag, const char *next);

/* Adds `flag` and its optional `value` to ReportOptions.parsed_flags. */
void record_parsed_flag(Options *options, const char *flag, const char *value);

bool parse_positional(Parser *parser, const char *argument);
/* Call after the last argument. */
void finish_positionals(Parser *parser);

#endif
