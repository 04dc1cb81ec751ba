#include "test_common/suite/case_list.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

static void wait_for_end_of_input(void *unused) {
    (void)unused;
    char byte = 0;
    uv_fs_t request;
    const uv_buf_t buffer = uv_buf_init(&byte, 1);
    while (uv_fs_read(NULL, &request, 0, &buffer, 1, -1, NULL) > 0) {
        uv_fs_req_cleanup(&request);
    }
    _Exit(EXIT_FAILURE);
}

void exit_when_input_closes(void) {
    uv_thread_t watcher;
    if (uv_thread_create(&watcher, wait_for_end_of_input, NULL) != 0) {
        fatal("cannot start the thread that watches standard input");
    }
}

/* Lists are mostly in catalog order, so the search starts at `*index`, where the previous one
 * ended. */
static Case *find_case(Catalog *catalog, const char *name, size_t *index) {
    for (size_t visited_count = 0; visited_count < catalog->case_count; visited_count++) {
        if (strcmp(catalog->cases[*index].name, name) == 0) {
            return &catalog->cases[*index];
        }
        *index = (*index + 1) % catalog->case_count;
    }
    return NULL;
}

static bool read_list(Catalog *catalog, FILE *file, const char *path, bool *is_listed,
                      bool *is_from_runner, StringBuffer *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char line[256];
    size_t index = 0;
    for (size_t line_number = 1; fgets(line, sizeof line, file); line_number++) {
        char name[sizeof line] = "";
        char tiles[sizeof line] = "";
        char extra = 0;
        const size_t start = strstr(line, byte_order_mark) == line ? strlen(byte_order_mark) : 0;
        if (sscanf(line + start, "%255s %255s %c", name, tiles, &extra) < 1) {
            continue;
        }
        if (file == stdin && strcmp(name, ".") == 0) {
            *is_from_runner = true;
            return true;
        }
        Case *found = find_case(catalog, name, &index);
        if (!found || is_listed[index] || extra || (*tiles && !parse_range(tiles, &found->tiles))) {
            append_format(error, "%s:%zu: %s %s", path, line_number, name,
                          !found             ? "is not a selected case; --list-cases prints them"
                          : is_listed[index] ? "is listed twice"
                                             : "takes TILE, FIRST-LAST or FIRST-");
            return false;
        }
        is_listed[index] = true;
    }
    if (ferror(file)) {
        append_format(error, "cannot read %s: %s", path, strerror(errno));
    }
    return !ferror(file);
}

bool keep_listed_cases(Catalog *catalog, const char *path, bool *is_from_runner,
                       StringBuffer *error) {
    const bool is_stdin = strcmp(path, "-") == 0;
    FILE *file = is_stdin ? stdin : fopen(path, "r");
    if (!file) {
        append_format(error, "cannot read %s: %s", path, strerror(errno));
        return false;
    }
    bool *is_listed = allocate_zeroed(catalog->case_count, sizeof(bool));
    const bool ok = read_list(catalog, file, path, is_listed, is_from_runner, error);
    size_t kept_count = 0;
    for (size_t i = 0; i < catalog->case_count; i++) {
        if (is_listed[i]) {
            catalog->cases[kept_count++] = catalog->cases[i];
        }
    }
    catalog->case_count = kept_count;
    free(is_listed);
    if (!is_stdin) {
        fclose(file);
    }
    /* The runner passes an empty list to query the device. */
    if (ok && !kept_count && !*is_from_runner) {
        append_format(error, "--cases %s: %s is empty; list one case name on each line", path,
                      is_stdin ? "standard input" : "the file");
    }
    return ok && (kept_count || *is_from_runner);
}
