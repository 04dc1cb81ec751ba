/* Parses the arguments that are not flags: test names and numbers, and the device selectors. */
#include <string.h>
#include <time.h>

#include "harness/cli/parser.h"

static bool parse_test_number(Parser *parser, const char *argument) {
    uint64_t number = 0;
    parser->subject = "a test number or count";
    if (!parse_bounded_number(parser, argument, (InclusiveRange){0, INT32_MAX}, &number)) {
        return false;
    }
    const CliSyntax *syntax = parser->options->syntax;
    if (++parser->positional_number_count > (syntax->numbered_tests ? 2 : 1)) {
        append_format(parser->error, "unexpected number %s: this suite accepts at most %s",
                      argument, syntax->numbered_tests ? "two, the first test and a count" : "one");
        return false;
    }
    if (!syntax->numbered_tests) {
        return true;
    }
    InclusiveRange *numbers = &parser->options->selection.test_numbers;
    if (parser->positional_number_count == 1) {
        numbers->first = number;
    } else if (syntax->inclusive_range || number > 0) {
        numbers->last = numbers->first + number - !syntax->inclusive_range;
    } else {
        append_format(parser->error, "a test count of 0 selects no test");
        return false;
    }
    record_parsed_flag(parser->options, argument, NULL);
    return true;
}

static bool is_decimal(const char *text) {
    return *text && text[strspn(text, "0123456789")] == '\0';
}

static bool parse_device_index(Parser *parser, const char *prefix, const char *digits, int *index) {
    const int previous = *index;
    parser->subject = prefix;
    if (!parse_index(parser, digits, index)) {
        return false;
    }
    if (previous >= 0 && previous != *index) {
        append_format(parser->error, "%s%d and %s%d name different devices", prefix, previous,
                      prefix, *index);
        return false;
    }
    return true;
}

/* "all" and "default" never replace a specific type from another argument. */
static bool set_device_type(Parser *parser, cl_device_type type) {
    const cl_device_type previous = parser->device_arguments.type;
    if (!previous || !is_specific_type(previous)) {
        parser->device_arguments.type = type;
    } else if (is_specific_type(type) && type != previous) {
        StringBuffer names = {0};
        append_device_type_names(&names, type | previous);
        append_format(parser->error, "more than one device type is named: %s", names.data);
        free_string(&names);
        return false;
    }
    return true;
}

bool parse_positional(Parser *parser, const char *argument) {
    DeviceRequest *device = &parser->device_arguments;
    if (is_decimal(argument)) {
        return parse_test_number(parser, argument);
    }
    if (strcmp(argument, "randomize") == 0) {
        parser->options->inputs.seed = (uint64_t)time(NULL);
        return true;
    }
    parser->selects_all_tests |= parser->is_all_pending;
    parser->is_all_pending = strcmp(argument, "all") == 0;
    if (strncmp(argument, "pid", 3) == 0 && is_decimal(argument + 3)) {
        return parse_device_index(parser, "pid", argument + 3, &device->platform_index);
    }
    if (strncmp(argument, "id", 2) == 0 && is_decimal(argument + 2)) {
        return parse_device_index(parser, "id", argument + 2, &device->device_index);
    }
    cl_device_type type = 0;
    if (parse_device_type(argument, &type)) {
        return parser->is_all_pending || set_device_type(parser, type);
    }
    append_string(&parser->options->selection.names, argument, strlen(argument));
    return true;
}

void finish_positionals(Parser *parser) {
    if (parser->is_all_pending) {
        set_device_type(parser, CL_DEVICE_TYPE_ALL);
    }
    if (parser->selects_all_tests) {
        append_string(&parser->options->selection.names, "*", 1);
    }
    DeviceRequest *device = &parser->options->device;
    const DeviceRequest *arguments = &parser->device_arguments;
    if (arguments->type) {
        device->type = arguments->type;
    }
    if (arguments->platform_index >= 0) {
        device->platform_index = arguments->platform_index;
    }
    if (arguments->device_index >= 0) {
        device->device_index = arguments->device_index;
    }
}
