#include "harness/base/string_list.h"

#include <stdlib.h>
#include <string.h>

void append_string(StringList *list, const char *text, size_t length) {
    list->items = grow_array(list->items, list->count, sizeof(char *));
    list->items[list->count++] = memcpy(allocate_zeroed(length + 1, 1), text, length);
}

void free_string_list(StringList *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
}
