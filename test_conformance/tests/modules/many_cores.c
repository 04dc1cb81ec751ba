/* An LD_PRELOAD library that makes libuv report 32 cores. */
#include <uv.h>

unsigned uv_available_parallelism(void) {
    return 32;
}
