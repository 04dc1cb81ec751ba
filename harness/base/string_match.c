#include "harness/base/string_match.h"

#include <ctype.h>
#include <string.h>

bool matches_pattern(const char *pattern, const char *name) {
    const char *after_star = NULL;
    const char *star_match_end = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_match_end = name;
        } else if (*pattern == *name || *pattern == '?') {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_match_end;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool equals_ignoring_case(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

bool contains_ignoring_case(const char *text, const char *substring) {
    for (;; text++) {
        size_t match_length = 0;
        while (substring[match_length] &&
               equals_ignoring_case(text[match_length], substring[match_length])) {
            match_length++;
        }
        if (!substring[match_length] || !*text) {
            return !substring[match_length];
        }
    }
}

/* The case-insensitive Levenshtein distance of the first MAX_LENGTH bytes of each string. */
static size_t compute_edit_distance(const char *a, const char *b) {
    enum { MAX_LENGTH = 96 };
    size_t row[MAX_LENGTH + 1];
    const size_t column_count = MIN(strlen(b), (size_t)MAX_LENGTH);
    for (size_t j = 0; j <= column_count; j++) {
        row[j] = j;
    }
    for (size_t i = 0; a[i] && i < MAX_LENGTH; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < column_count; j++) {
            const size_t substitution_cost = diagonal + !equals_ignoring_case(a[i], b[j]);
            const size_t insert_or_delete_cost = MIN(row[j], row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = MIN(substitution_cost, insert_or_delete_cost);
        }
    }
    return row[column_count];
}

void add_match_candidate(ClosestMatch *closest, const char *candidate) {
    const size_t distance = compute_edit_distance(closest->typed, candidate);
    if (!closest->best || distance < closest->distance) {
        closest->best = candidate;
        closest->distance = distance;
    }
}
