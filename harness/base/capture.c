#include "harness/base/capture.h"

#include <errno.h>
#include <string.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "harness/base/files.h"

Capture start_capture(void) {
    fflush(stdout);
    const Capture capture = {tmpfile(), dup(fileno(stdout))};
    if (!capture.file || capture.saved_stdout < 0 ||
        dup2(fileno(capture.file), fileno(stdout)) < 0) {
        fatal("cannot redirect standard output to a temporary file: %s", strerror(errno));
    }
    return capture;
}

void end_capture(Capture capture, StringBuffer *output) {
    if (fflush(stdout) != 0 || dup2(capture.saved_stdout, fileno(stdout)) < 0) {
        fatal("cannot restore standard output after redirecting it: %s", strerror(errno));
    }
    close(capture.saved_stdout);
    if (fseek(capture.file, 0, SEEK_SET) != 0) {
        fatal("cannot read the captured standard output: %s", strerror(errno));
    }
    read_to_end(capture.file, output);
    fclose(capture.file);
}
