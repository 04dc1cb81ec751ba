#include "harness/base/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

double get_seconds(void) {
    return (double)uv_hrtime() * 1e-9;
}

void fatal(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("ERROR: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    /* Not exit: the driver's exit handlers would free state that other threads are using. */
    _Exit(EXIT_FAILURE);
}

void *allocate_zeroed(size_t count, size_t size) {
    void *memory = calloc(MAX(count, 1), size);
    if (!memory) {
        fatal("out of host memory: cannot allocate %zu elements of %zu bytes", count, size);
    }
    return memory;
}

void *reallocate(void *memory, size_t count, size_t size) {
    void *resized = count > SIZE_MAX / size ? NULL : realloc(memory, MAX(count, 1) * size);
    if (!resized) {
        fatal("out of host memory: cannot resize an array to %zu elements of %zu bytes", count,
              size);
    }
    return resized;
}

/* Windows has no aligned_alloc. The byte before the block holds the block's offset in the
 * allocation.
 */
void *allocate_aligned(size_t size) {
    enum { ALIGNMENT = 64 };
    _Static_assert(ALIGNMENT <= UINT8_MAX, "the offset is stored in one byte");
    uint8_t *start = allocate_zeroed(size + ALIGNMENT, 1);
    const uint8_t offset = (uint8_t)(ALIGNMENT - (uintptr_t)start % ALIGNMENT);
    start[offset - 1] = offset;
    return start + offset;
}

void free_aligned(void *memory) {
    uint8_t *block = memory;
    if (block) {
        free(block - block[-1]);
    }
}

void *grow_array(void *array, size_t count, size_t size) {
    const bool is_full = (count & (count - 1)) == 0;
    return is_full ? reallocate(array, MAX(2 * count, 1), size) : array;
}
