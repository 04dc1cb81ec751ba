/* Macros, vector widths, allocation and the clock, for every file. */
#ifndef PLUMBLINE_BASE_H
#define PLUMBLINE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* <sys/param.h> defines the same two macros. */
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

#ifdef __GNUC__
#ifdef __clang__
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#else
/* With MinGW, the "printf" archetype means Microsoft's pre-C99 format syntax. */
#define PRINTF_LIKE(position) __attribute__((format(gnu_printf, position, (position) + 1)))
#endif
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#else
#define PRINTF_LIKE(position)
#define ALWAYS_INLINE static __forceinline
#endif

/* OpenCL's vector widths. In a width mask, bit i selects get_width(i). */
enum { WIDTH_COUNT = 6, ALL_WIDTHS = (1 << WIDTH_COUNT) - 1, SCALAR_ONLY = 1 };

static inline int get_width(int index) {
    return index < 4 ? index + 1 : 1 << (index - 1);
}

static inline int get_first_width(unsigned widths) {
    int index = 0;
    while (index < WIDTH_COUNT - 1 && !(widths >> index & 1)) {
        index++;
    }
    return get_width(index);
}

static inline size_t round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

/* The exit status of a partial suite when an argument selects a test that it does not cover. */
enum { EXIT_NOT_COVERED = 3 };

/* Returns the time of a monotonic clock. */
double get_seconds(void);

/* Prints the message and exits with EXIT_FAILURE. For host errors that make a verdict impossible.
 */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1);

/* Both call fatal instead of returning NULL. Release the memory with free. */
void *allocate_zeroed(size_t count, size_t size);
void *reallocate(void *memory, size_t count, size_t size);

/* Returns zeroed memory, aligned for any SIMD vector. Release it with free_aligned. */
void *allocate_aligned(size_t size);
void free_aligned(void *memory);

/* Returns `array` with capacity for `count` + 1 elements. The capacity is inferred from `count`, so
 * every element must have been added after a call to this function. */
void *grow_array(void *array, size_t count, size_t size);

#endif
