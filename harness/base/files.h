/* Reads and writes entire files, and creates directories. */
#ifndef PLUMBLINE_FILES_H
#define PLUMBLINE_FILES_H

#include <stdio.h>
#include <uv.h>

#include "harness/base/string_buffer.h"

/* Cleans up the `request` of a libuv call. If `status` is negative, appends "cannot VERB PATH" and
 * the cause to `error`, and returns false. */
bool check_file_call(int status, uv_fs_t *request, const char *verb, const char *path,
                     StringBuffer *error);

bool make_directories(const char *path, StringBuffer *error);

/* Atomic: a reader sees either the old file or the complete new one. */
bool write_file(const char *path, const char *content, StringBuffer *error);

typedef enum CreateResult { FILE_HAS_CONTENT, FILE_HAS_OTHER_CONTENT, FILE_ERROR } CreateResult;

/* Writes the file only if it does not exist, even if other processes try at the same time. */
CreateResult create_file_once(const char *path, const char *content, StringBuffer *error);

/* Appends `path` with a random suffix, so that no other thread or process uses the same name. */
void make_temporary_path(StringBuffer *temporary_path, const char *path);
bool rename_file(const char *from, const char *to, StringBuffer *error);

/* `content` may contain null bytes. */
bool read_file(const char *path, StringBuffer *content, StringBuffer *error);
void read_to_end(FILE *file, StringBuffer *content);

#endif
