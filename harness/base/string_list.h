/* A growable list of owned strings. */
#ifndef PLUMBLINE_STRING_LIST_H
#define PLUMBLINE_STRING_LIST_H

#include "harness/base/base.h"

typedef struct StringList {
    char **items;
    size_t count;
} StringList;

/* Appends a copy of the first `length` bytes of `text`. */
void append_string(StringList *list, const char *text, size_t length);
void free_string_list(StringList *list);

#endif
