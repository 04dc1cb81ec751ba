#include "harness/report/results_file.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/string_match.h"

Verdict get_overall_verdict(const ResultsFile *results) {
    Verdict overall = VERDICT_SKIP;
    for (size_t i = 0; i < results->count; i++) {
        overall = MAX(overall, results->verdicts[i]);
    }
    return overall;
}

/* Khronos's format has neither warnings nor unfinished tests. */
static json_t *verdict_to_json(Verdict verdict) {
    return json_string(
        get_verdict_name(is_unsuccessful(verdict) ? VERDICT_FAIL : MIN(verdict, VERDICT_PASS)));
}

/* As in the Khronos CTS: the parsed flags, and for conversions the test names too, sorted. */
static void describe_arguments(const ResultsFile *results, StringBuffer *text) {
    const StringList *flags = &results->options->report.parsed_flags;
    const StringList *names = &results->options->selection.names;
    const size_t count = flags->count + (results->overall ? names->count : 0);
    const char **arguments = allocate_zeroed(count, sizeof(char *));
    for (size_t i = 0; i < count; i++) {
        arguments[i] = i < flags->count ? flags->items[i] : names->items[i - flags->count];
    }
    qsort(arguments, count, sizeof(char *), compare_strings);
    for (size_t i = 0; i < count; i++) {
        append_format(text, "%s", i ? " " : "");
        append_sanitized(text, arguments[i], NULL);
    }
    free(arguments);
}

bool write_results_file(const ResultsFile *results, StringBuffer *error) {
    const StringBuffer *path = &results->options->report.results_path;
    if (!path->length) {
        return true;
    }
    json_t *verdicts = json_object();
    if (results->overall) {
        json_object_set_new(verdicts, results->overall,
                            verdict_to_json(get_overall_verdict(results)));
    }
    for (size_t i = 0; i < results->count; i++) {
        json_object_set_new(verdicts, results->tests[i].name,
                            verdict_to_json(results->verdicts[i]));
    }
    StringBuffer command = {0};
    StringBuffer arguments = {0};
    append_sanitized(&command, results->options->command, NULL);
    describe_arguments(results, &arguments);
    json_t *root = json_pack("{ss ss so}", "cmd", get_string(&command), "args",
                             get_string(&arguments), "results", verdicts);
    const bool ok = json_dump_file(root, get_string(path), JSON_INDENT(4)) == 0;
    if (!ok) {
        append_format(error, "cannot write the results to %s: %s", get_string(path),
                      strerror(errno));
    }
    json_decref(root);
    free_string(&command);
    free_string(&arguments);
    return ok;
}
