/* An LD_PRELOAD library that starts a thread before main, as a directly linked driver may. */
#include <pthread.h>
#include <unistd.h>

static void *wait_for_exit(void *unused) {
    pause();
    return unused;
}

static void __attribute__((constructor)) start_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, wait_for_exit, NULL);
}
