#include "harness/base/string_buffer.h"

#include <ctype.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void append_format(StringBuffer *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int added_length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (added_length < 0) {
        fatal("cannot format \"%s\"", format);
    }
    const size_t required_capacity = text->length + (size_t)added_length + 1;
    if (required_capacity > text->capacity) {
        text->capacity = 2 * required_capacity;
        text->data = reallocate(text->data, text->capacity, 1);
    }
    va_start(arguments, format);
    vsnprintf(text->data + text->length, (size_t)added_length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)added_length;
}

static bool is_shell_safe(const char *word) {
    for (const char *c = word; *c; c++) {
        if (!isalnum((unsigned char)*c) && !strchr("_-./:,=+", *c)) {
            return false;
        }
    }
    return *word != '\0';
}

void append_shell_word(StringBuffer *text, const char *word) {
    const char *separator = text->length ? " " : "";
    if (is_shell_safe(word)) {
        append_format(text, "%s%s", separator, word);
        return;
    }
#ifdef _WIN32
    append_format(text, "%s\"%s\"", separator, word);
#else
    append_format(text, "%s'", separator);
    for (const char *c = word; *c; c++) {
        append_format(text, *c == '\'' ? "'\\%c'" : "%c", *c);
    }
    append_format(text, "'");
#endif
}

void append_sanitized(StringBuffer *text, const char *untrusted, const char *indent) {
    json_t *as_utf8 = json_string(untrusted);
    for (const unsigned char *c = (const unsigned char *)untrusted; *c; c++) {
        if (*c == '\n' && indent) {
            append_format(text, "\n%s", indent);
        } else if (isspace(*c)) {
            append_format(text, " ");
        } else {
            const bool is_unsafe = *c < ' ' || *c == 0x7f || (*c > 0x7f && !as_utf8);
            append_format(text, "%c", is_unsafe ? '?' : *c);
        }
    }
    json_decref(as_utf8);
}

const char *get_string(const StringBuffer *text) {
    return text->data ? text->data : "";
}

void free_string(StringBuffer *text) {
    free(text->data);
    *text = (StringBuffer){0};
}

void append_bytes(StringBuffer *text, const void *bytes, size_t size) {
    append_format(text, "%*s", (int)size, "");
    memcpy(text->data + text->length - size, bytes, size);
}
