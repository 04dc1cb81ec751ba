/* A growable string. */
#ifndef PLUMBLINE_STRING_BUFFER_H
#define PLUMBLINE_STRING_BUFFER_H

#include "harness/base/base.h"

/* A zero-initialized StringBuffer is empty. */
typedef struct StringBuffer {
    char *data;
    size_t length;
    size_t capacity;
} StringBuffer;

void append_format(StringBuffer *text, const char *format, ...) PRINTF_LIKE(2);

/* `bytes` may contain null bytes. */
void append_bytes(StringBuffer *text, const void *bytes, size_t size);

/* Appends one argument of a command line, shell-quoted, after a space unless `text` is empty. */
void append_shell_word(StringBuffer *text, const char *word);

/* Appends text from a driver or a user, with '?' for each control character, and for each non-ASCII
 * byte if the text is not UTF-8. A newline is followed by `indent`, or is a space if that is NULL.
 */
void append_sanitized(StringBuffer *text, const char *untrusted, const char *indent);

const char *get_string(const StringBuffer *text);
void free_string(StringBuffer *text);

#endif
