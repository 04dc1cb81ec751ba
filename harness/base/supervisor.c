#ifdef __linux__
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS and sigwaitinfo
#endif
#include "harness/base/supervisor.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "harness/report/console.h"

enum { NOT_COMPLETED = -1 };

static size_t supervised_test_count;
static uv_pid_t unforked_pid; /* 0 if a parent process supervises */
static volatile int unshared_status = NOT_COMPLETED;
static volatile int *completed_status = &unshared_status;

/* The output so far may end in the middle of a line. */
static void report_abnormal_end(const char *description) {
    printf("\nERROR: the process %s %s the run was complete\n", description,
           *completed_status == NOT_COMPLETED ? "before" : "after");
    print_failed_summary(supervised_test_count);
    fflush(stdout);
}

static void fail_early_exit(void) {
    /* A process that the driver forks inherits this handler. */
    if (*completed_status == NOT_COMPLETED && uv_os_getpid() == unforked_pid) {
        report_abnormal_end("called exit");
        _Exit(EXIT_FAILURE);
    }
}

#ifdef __linux__
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/files.h"

/* False if a debugger is attached, since it would not follow the child, or if other threads exist,
 * since fork does not copy them. */
static bool can_fork(void) {
    StringBuffer status = {0};
    StringBuffer error = {0};
    const bool ok =
        !read_file("/proc/self/status", &status, &error) ||
        (strstr(status.data, "\nTracerPid:\t0\n") && strstr(status.data, "\nThreads:\t1\n"));
    free_string(&status);
    free_string(&error);
    return ok;
}

/* Returns the child's wait status. */
static int forward_signals_until_exit(pid_t child, const sigset_t *signals) {
    int wait_status = 0;
    for (pid_t exited_pid = 0; exited_pid != child;) {
        const int signal_number = sigwaitinfo(signals, NULL);
        if (signal_number > 0 && signal_number != SIGCHLD) {
            kill(child, signal_number);
        }
        exited_pid = waitpid(child, &wait_status, WNOHANG);
        if (exited_pid < 0) {
            fatal("cannot wait for process %d: %s", (int)child, strerror(errno));
        }
    }
    return wait_status;
}

static _Noreturn void raise_fatal_signal(int signal_number) {
    sigset_t signal_set;
    sigemptyset(&signal_set);
    sigaddset(&signal_set, signal_number);
    /* Do not overwrite the child's core dump with the parent's. */
    prctl(PR_SET_DUMPABLE, 0);
    signal(signal_number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &signal_set, NULL);
    raise(signal_number);
    /* Reached as PID 1 of a container, which ignores signals that have no handler. */
    _Exit(128 + signal_number);
}

static _Noreturn void exit_like_child(int wait_status) {
    StringBuffer description = {0};
    if (WIFSIGNALED(wait_status)) {
        append_format(&description, "was killed by signal %d (%s)", WTERMSIG(wait_status),
                      strsignal(WTERMSIG(wait_status)));
        report_abnormal_end(description.data);
        raise_fatal_signal(WTERMSIG(wait_status));
    }
    const int exit_status = WEXITSTATUS(wait_status);
    if (exit_status == *completed_status) {
        _Exit(exit_status);
    }
    append_format(&description, "exited with status %d", exit_status);
    report_abnormal_end(description.data);
    _Exit(exit_status == EXIT_SUCCESS || exit_status == EXIT_NOT_COVERED ? EXIT_FAILURE
                                                                         : exit_status);
}

/* Returns true in the child, false if there is none, and never in the parent. */
static bool fork_supervisor(void) {
    if (!can_fork()) {
        return false;
    }
    /* Unlike a pipe, shared memory survives a driver that closes file descriptors. */
    void *shared =
        mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        fatal("cannot map memory to share with the supervised process: %s", strerror(errno));
    }
    completed_status = shared;
    *completed_status = NOT_COMPLETED;

    /* A shell stops and continues the whole process group, so job control is not forwarded. */
    static const int job_control_signals[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT};
    sigset_t forwarded;
    sigset_t original_mask;
    sigfillset(&forwarded);
    for (size_t i = 0; i < COUNT_OF(job_control_signals); i++) {
        sigdelset(&forwarded, job_control_signals[i]);
    }
    sigprocmask(SIG_BLOCK, &forwarded, &original_mask);
    /* If SIGCHLD were inherited as ignored, the child's status would be discarded. */
    signal(SIGCHLD, SIG_DFL);
    fflush(NULL);
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0) {
        fatal("cannot fork the supervised process: %s", strerror(errno));
    }
    if (child > 0) {
        exit_like_child(forward_signals_until_exit(child, &forwarded));
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        _Exit(EXIT_FAILURE);
    }
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
    return true;
}

#else
static bool fork_supervisor(void) {
    return false;
}
#endif

void start_supervision(size_t test_count) {
    supervised_test_count = test_count;
    *completed_status = NOT_COMPLETED;
    const bool is_supervised = unforked_pid || completed_status != &unshared_status;
    if (!is_supervised && !fork_supervisor()) {
        unforked_pid = uv_os_getpid();
        atexit(fail_early_exit);
    }
}

int end_supervision(int exit_status) {
    fflush(NULL);
    *completed_status = exit_status;
    /* With no parent to restore a failing status, the driver's destructors must not run. */
    if (unforked_pid && exit_status != EXIT_SUCCESS) {
        _Exit(exit_status);
    }
    return exit_status;
}
