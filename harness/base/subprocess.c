#include "harness/base/subprocess.h"

#include <inttypes.h>
#include <uv.h>

#include "harness/base/files.h"

static void record_exit_status(uv_process_t *process, int64_t status, int signal) {
    *(int64_t *)process->data = signal ? 128 + signal : status;
    uv_close((uv_handle_t *)process, NULL);
}

/* Returns the child's exit status, or a negative libuv error code. */
static int64_t spawn_and_wait(const char *const *argv, uv_file output) {
    uv_stdio_container_t streams[] = {{.flags = UV_IGNORE},
                                      {.flags = UV_INHERIT_FD, .data.fd = output},
                                      {.flags = UV_INHERIT_FD, .data.fd = output}};
    const uv_process_options_t options = {.exit_cb = record_exit_status,
                                          .file = argv[0],
                                          .args = (char **)argv,
                                          .stdio_count = COUNT_OF(streams),
                                          .stdio = streams};
    uv_loop_t loop;
    int64_t status = uv_loop_init(&loop);
    uv_process_t process = {.data = &status};
    if (status == 0) {
        status = uv_spawn(&loop, &process, &options);
        if (status < 0) {
            uv_close((uv_handle_t *)&process, NULL);
        }
        uv_run(&loop, UV_RUN_DEFAULT);
        uv_loop_close(&loop);
    }
    return status;
}

bool run_program(const char *const *argv, const char *output_path, StringBuffer *error) {
    enum { MAX_OUTPUT_BYTES = 16384 };
    uv_fs_t request;
    const uv_file output = uv_fs_open(NULL, &request, output_path,
                                      UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC, 0666, NULL);
    if (!check_file_call(output, &request, "write", output_path, error)) {
        return false;
    }
    const int64_t status = spawn_and_wait(argv, output);
    check_file_call(uv_fs_close(NULL, &request, output, NULL), &request, "write", output_path,
                    error);
    StringBuffer program_output = {0};
    if (status < 0) {
        append_format(error, "cannot start %s: %s", argv[0], uv_strerror((int)status));
    } else if (status > 0 && read_file(output_path, &program_output, error)) {
        program_output.data[MIN(program_output.length, (size_t)MAX_OUTPUT_BYTES)] = '\0';
        append_format(error, "%s exited with status %" PRId64 ":\n  | ", argv[0], status);
        append_sanitized(error, program_output.data, "  | ");
    }
    remove(output_path);
    free_string(&program_output);
    return status == 0;
}
