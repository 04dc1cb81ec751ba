#include "harness/base/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

bool check_file_call(int status, uv_fs_t *request, const char *verb, const char *path,
                     StringBuffer *error) {
    uv_fs_req_cleanup(request);
    if (status < 0) {
        append_format(error, "cannot %s %s: %s", verb, path, uv_strerror(status));
    }
    return status >= 0;
}

bool make_directories(const char *path, StringBuffer *error) {
    StringBuffer prefix = {0};
    bool ok = true;
    for (const char *rest = path; ok && *rest;) {
        const size_t length = 1 + strcspn(rest + 1, "/");
        append_format(&prefix, "%.*s", (int)length, rest);
        rest += length;
        uv_fs_t request;
        const int status = uv_fs_mkdir(NULL, &request, prefix.data, 0777, NULL);
        ok = check_file_call(status == UV_EEXIST || *rest ? 0 : status, &request, "create", path,
                             error);
    }
    free_string(&prefix);
    return ok;
}

void make_temporary_path(StringBuffer *temporary_path, const char *path) {
    uint64_t suffix = 0;
    if (uv_random(NULL, NULL, &suffix, sizeof suffix, 0, NULL) != 0) {
        fatal("uv_random failed while naming a temporary file for %s", path);
    }
    append_format(temporary_path, "%s.%016" PRIx64, path, suffix);
}

bool rename_file(const char *from, const char *to, StringBuffer *error) {
    uv_fs_t request;
    return check_file_call(uv_fs_rename(NULL, &request, from, to, NULL), &request, "write", to,
                           error);
}

bool write_file(const char *path, const char *content, StringBuffer *error) {
    StringBuffer temporary_path = {0};
    make_temporary_path(&temporary_path, path);
    FILE *file = fopen(temporary_path.data, "wb");
    bool ok = file && fputs(content, file) >= 0;
    ok = file && fclose(file) == 0 && ok;
    if (!ok) {
        append_format(error, "cannot write %s: %s", path, strerror(errno));
    }
    ok = ok && rename_file(temporary_path.data, path, error);
    remove(temporary_path.data);
    free_string(&temporary_path);
    return ok;
}

CreateResult create_file_once(const char *path, const char *content, StringBuffer *error) {
    uv_fs_t request;
    const uv_file file =
        uv_fs_open(NULL, &request, path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, 0666, NULL);
    if (file != UV_EEXIST) {
        const bool ok = check_file_call(file, &request, "write", path, error) &&
                        check_file_call(uv_fs_close(NULL, &request, file, NULL), &request, "write",
                                        path, error) &&
                        write_file(path, content, error);
        return ok ? FILE_HAS_CONTENT : FILE_ERROR;
    }
    uv_fs_req_cleanup(&request);
    StringBuffer existing = {0};
    StringBuffer read_error = {0};
    const bool is_same =
        read_file(path, &existing, &read_error) && strcmp(get_string(&existing), content) == 0;
    free_string(&existing);
    free_string(&read_error);
    return is_same ? FILE_HAS_CONTENT : FILE_HAS_OTHER_CONTENT;
}

void read_to_end(FILE *file, StringBuffer *content) {
    char chunk[4096];
    for (size_t size = sizeof chunk; size == sizeof chunk;) {
        size = fread(chunk, 1, sizeof chunk, file);
        append_bytes(content, chunk, size);
    }
}

bool read_file(const char *path, StringBuffer *content, StringBuffer *error) {
    FILE *file = fopen(path, "rb");
    if (file) {
        read_to_end(file, content);
    }
    const bool ok = file && !ferror(file);
    if (!ok) {
        append_format(error, "cannot read %s: %s", path, strerror(errno));
    }
    if (file) {
        fclose(file);
    }
    return ok;
}
