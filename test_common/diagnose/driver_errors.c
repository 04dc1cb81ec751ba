#include "test_common/diagnose/driver_errors.h"

#include <ctype.h>

#include "test_common/diagnose/failure_format.h"

/* A long log is truncated at a byte count, so its last tokens depend on the lengths of its paths.
 */
enum { MAX_HASHED_TOKENS = 256 };

static bool varies_between_runs(const char *token) {
    const char *first_alphanumeric = token;
    while (*first_alphanumeric && !isalnum((unsigned char)*first_alphanumeric)) {
        first_alphanumeric++;
    }
    const bool is_status = strncmp(token, "(-", 2) == 0;
    bool varies = (!isalpha((unsigned char)*first_alphanumeric) && !is_status) ||
                  strpbrk(token, "/\\") || strstr(token, "0x") || strstr(token, ".cl");
    for (const char *colon = token; (colon = strchr(colon, ':')); colon++) {
        varies |= isdigit((unsigned char)colon[1]) != 0;
    }
    return varies;
}

/* Ignores punctuation, since the last item of a list has no comma. */
static uint64_t hash_token(const char *token) {
    Random hash = {0};
    for (const char *c = token; *c; c++) {
        hash = ispunct((unsigned char)*c) ? hash : derive_stream(hash, (unsigned char)*c);
    }
    return hash.state;
}

/* Hashes the set of distinct tokens: a compiler may print the same items in another order, or
 * another number of times, in each run. */
static uint64_t hash_tokens(const char *text, const char *end) {
    uint64_t hashes[MAX_HASHED_TOKENS];
    size_t hashed_count = 0;
    uint64_t sum = 0;
    for (; text < end && hashed_count < MAX_HASHED_TOKENS; text++) {
        StringBuffer token = {0};
        append_format(&token, "%.*s", (int)strcspn(text, " \n"), text);
        const uint64_t hash = hash_token(token.data);
        bool is_new = !varies_between_runs(token.data);
        for (size_t i = 0; is_new && i < hashed_count; i++) {
            is_new = hashes[i] != hash;
        }
        if (is_new) {
            hashes[hashed_count++] = hash;
            sum += hash;
        }
        text += token.length;
        free_string(&token);
    }
    return sum;
}

uint64_t hash_error(const char *error) {
    return hash_tokens(error, error + strlen(error));
}

FailureRecord *add_error(CaseRecord *record, const PlannedCase *planned_case, const char *rule,
                         const char *error, uint64_t tile_count) {
    FailureRecord *failure = add_failure(record, &planned_case->spec->operation, rule, error);
    failure->fingerprint = hash_error(error) * MAX(tile_count, 1);
    return failure;
}

/* A clGet* query on a kernel that built must succeed, however large its program is. */
static bool is_failed_query(const StringBuffer *error) {
    return strncmp(error->data, "clGet", strlen("clGet")) == 0;
}

static void add_unbuilt_widths(CaseRecord *record, const PlannedCase *planned_case,
                               uint64_t tile_count) {
    FailureRecord *failure = NULL;
    for (unsigned w = 0; w < WIDTH_COUNT; w++) {
        const StringBuffer *error = &planned_case->build_errors[w];
        if (!error->length) {
            continue;
        }
        if (!failure) {
            failure = add_failure(record, &planned_case->spec->operation, "build", error->data);
            failure->widths = failure->violating_widths = get_unbuilt_widths(planned_case);
            free_string(&failure->call);
            describe_call(&failure->call, &planned_case->spec->operation, get_width((int)w));
        }
        failure->fingerprint +=
            derive_stream((Random){hash_error(error->data)}, w).state * MAX(tile_count, 1);
    }
}

void add_build_errors(CaseRecord *record, const PlannedCase *planned_case, uint64_t tile_count) {
    add_unbuilt_widths(record, planned_case, tile_count);
    const StringBuffer *error = &planned_case->split_error;
    if (!error->length) {
        return;
    }
    FailureRecord *failure =
        add_failure(record, &planned_case->spec->operation, "build", error->data);
    /* The log, which follows the first line, depends on the other cases in the program. */
    failure->fingerprint =
        hash_tokens(error->data, error->data + strcspn(error->data, "\n")) * MAX(tile_count, 1);
    if (!is_failed_query(error)) {
        failure->warning_reason =
            "a valid program with several cases or widths did not build, but each of its parts "
            "did; the specification sets no minimum program size, and the Khronos CTS builds "
            "smaller ones";
    }
}
