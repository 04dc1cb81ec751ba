#include "harness/report/record_stream.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/string_match.h"

enum { STREAM_VERSION = 2 };

bool open_record_stream(RecordStream *stream, const char *path, StringBuffer *error) {
    *stream = (RecordStream){!path                    ? NULL
                             : strcmp(path, "-") == 0 ? stdout
                                                      : fopen(path, "a"),
                             path};
    if (path && !stream->file) {
        append_format(error, "cannot write records to %s: %s", path, strerror(errno));
        return false;
    }
    return true;
}

void close_record_stream(RecordStream *stream) {
    if (stream->file && stream->file != stdout) {
        fclose(stream->file);
    }
}

/* One fprintf writes the entire line, so lines from different threads cannot interleave. On stdout
 * the line starts with the record separator 0x1E, which append_sanitized removes from driver text.
 */
static void write_line(RecordStream *stream, json_t *object) {
    char *line = json_dumps(object, JSON_COMPACT);
    if (!line || fprintf(stream->file, "%s%s\n", stream->file == stdout ? "\x1e" : "", line) < 0 ||
        fflush(stream->file) != 0) {
        fatal("cannot write records to %s: %s", stream->path, strerror(errno));
    }
    free(line);
    json_decref(object);
}

static json_t *widths_to_json(unsigned widths) {
    json_t *array = json_array();
    for (int i = 0; i < WIDTH_COUNT; i++) {
        if (widths >> i & 1) {
            json_array_append_new(array, json_integer(get_width(i)));
        }
    }
    return array;
}

static json_t *capabilities_to_json(const Device *device) {
    StringBuffer text = {0};
    list_capabilities(device, &text);
    const char **tokens = allocate_zeroed(text.length, sizeof(char *));
    size_t token_count = 0;
    for (char *space = text.data; (space = strchr(space, ' '));) {
        *space++ = '\0';
        tokens[token_count++] = space;
    }
    qsort(tokens, token_count, sizeof(char *), compare_strings);
    json_t *array = json_array();
    for (size_t i = 0; i < token_count; i++) {
        if (strcmp(tokens[i], i ? tokens[i - 1] : "") != 0) {
            json_array_append_new(array, json_string(tokens[i]));
        }
    }
    free(tokens);
    free_string(&text);
    return array;
}

void stream_run_start(RecordStream *stream, const Options *options, const Device *device) {
    if (!stream->file) {
        return;
    }
    StringBuffer types = {0};
    append_device_type_names(&types, device->address.types);
    const char *coverage_level = options->inputs.has_sample_size ? "inputs"
                                 : options->inputs.is_exhaustive ? "exhaustive"
                                 : options->inputs.is_wimpy      ? "wimpy"
                                                                 : "default";
    write_line(
        stream,
        json_pack("{ss si ss ss ss ss ss ss sI ss so ss ss si si so}", "event", "run", "version",
                  STREAM_VERSION, "plumbline", PLUMBLINE_VERSION, "compilation",
                  compilation_modes[options->compilation.mode], "device", get_string(&device->name),
                  "vendor", get_string(&device->vendor), "device_version",
                  get_string(&device->version), "driver", get_string(&device->driver), "seed",
                  (json_int_t)options->inputs.seed, "depth", coverage_level, "widths",
                  widths_to_json(options->selection.widths), "isa",
                  isa_names[options->execution.isa], "device_type", get_string(&types),
                  "platform_index", device->address.platform_index, "device_index",
                  device->address.device_index, "capabilities", capabilities_to_json(device)));
    free_string(&types);
}

static json_t *values_to_json(const Values *values) {
    json_t *array = json_array();
    for (int i = 0; i < values->count; i++) {
        const Value *value = &values->items[i];
        json_array_append_new(array,
                              json_pack("{ss ss ss ss}", "name", value->name, "type", value->type,
                                        "value", value->number, "bits", value->bits));
    }
    return array;
}

/* JSON has no infinity. */
static json_t *error_to_json(double error) {
    return isfinite(error) ? json_real(error) : json_string("inf");
}

static json_t *failure_to_json(const FailureRecord *failure) {
    json_t *object = json_pack(
        "{ss ss sI sI ss ss so so ss so ss ss ss}", "rule", failure->rule, "reproducer",
        get_string(&failure->reproducer), "unconfirmed", (json_int_t)failure->unconfirmed, "count",
        (json_int_t)failure->count, "reason", get_string(&failure->reason), "call",
        get_string(&failure->call), "widths", widths_to_json(failure->widths), "inputs",
        values_to_json(&failure->inputs), "lanes", get_string(&failure->lanes), "got",
        values_to_json(&failure->actual), "allowed", get_string(&failure->allowed), "alone",
        get_string(&failure->isolated_result), "rerun", get_string(&failure->rerun));
    json_object_update_new(
        object,
        json_pack("{ss ss* sb so so}", "severity", failure->warning_reason ? "warning" : "failure",
                  "warning_reason", failure->warning_reason, "blocks_certification",
                  failure->blocks_certification, "fingerprint",
                  json_sprintf("%016" PRIx64, failure->fingerprint), "violating_widths",
                  widths_to_json(failure->violating_widths)));
    return object;
}

static json_t *settings_to_json(const CaseSettings *settings) {
    return json_pack("{sI sI so sb sb ss}", "seed", (json_int_t)settings->seed, "sample_size",
                     (json_int_t)settings->sample_size, "widths", widths_to_json(settings->widths),
                     "denorms_are_zero", settings->denorms_are_zero, "rejects_derived",
                     settings->rejects_derived, "compilation", settings->compilation);
}

static json_t *statistics_to_json(const CaseRecord *record) {
    const WorstError *worst = &record->worst;
    json_t *worst_json =
        worst->known ? json_pack("{so so ss so}", "at_least", error_to_json(worst->lower_bound),
                                 "at_most", error_to_json(worst->upper_bound), "unit",
                                 record->error_unit, "inputs", values_to_json(&worst->inputs))
                     : json_null();
    json_t *failures = json_array();
    json_t *warnings = json_array();
    for (int i = 0; i < record->failure_count; i++) {
        const FailureRecord *failure = &record->failures[i];
        json_array_append_new(counts_as_failure(record, failure) ? failures : warnings,
                              failure_to_json(failure));
    }
    json_t *profile = json_array();
    for (int i = 0; i < record->profile_count; i++) {
        json_array_append_new(
            profile, json_pack("[if]", record->profile[i].exponent, record->profile[i].error));
    }
    return json_pack(
        "{so so so sI sI sI sI sb ss so so sf sf}", "settings", settings_to_json(&record->settings),
        "warnings", warnings, "profile", profile, "next_tile", (json_int_t)record->next_tile,
        "inputs", (json_int_t)record->inputs, "exactly_judged", (json_int_t)record->oracle_count,
        "failed", (json_int_t)record->failed, "failed_is_lower_bound",
        record->failed_is_lower_bound, "limit", get_string(&record->limit), "worst", worst_json,
        "failures", failures, "seconds", record->seconds, "host_seconds", record->host_seconds);
}

static json_t *case_to_json(const char *event, const CaseRecord *record) {
    return json_pack("{ss ss ss ss ss sb sI sI}", "event", event, "case", record->name, "test",
                     record->test, "type", record->type, "route", record->route, "khronos_route",
                     record->is_khronos_route, "tiles", (json_int_t)record->tiles, "first_tile",
                     (json_int_t)record->first_tile);
}

/* The runner recognizes a Plumbline executable by the name of this event. */
void print_plan_start(const char *overall, const char *partial) {
    write_line(&(RecordStream){stdout, "-"},
               json_pack("{ss si ss? ss?}", "event", "plumbline-plan", "version", STREAM_VERSION,
                         "overall", overall, "partial", partial));
}

void print_planned_case(const CaseRecord *record) {
    json_t *object = case_to_json("case", record);
    json_object_set_new(object, "next_tile", json_integer((json_int_t)record->next_tile));
    write_line(&(RecordStream){stdout, "-"}, object);
}

static json_t *strings_to_json(const char *const *strings, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, json_string(strings[i]));
    }
    return array;
}

void stream_build(RecordStream *stream, size_t batch, const char *const *cases, size_t count) {
    if (stream->file) {
        write_line(stream, json_pack("{ss sI so}", "event", count ? "build" : "built", "batch",
                                     (json_int_t)batch, "cases", strings_to_json(cases, count)));
    }
}

void stream_device_loss(RecordStream *stream, const DeviceLoss *loss) {
    if (stream->file) {
        write_line(stream,
                   json_pack("{ss ss so sb}", "event", "device_lost", "reason", loss->reason,
                             "cases", strings_to_json(loss->cases, loss->case_count), "repeated",
                             loss->is_repeated));
    }
}

void stream_case(RecordStream *stream, CaseEvent event, const CaseRecord *record) {
    static const char *const event_names[] = {"start", "advance", "end"};
    if (!stream->file) {
        return;
    }
    json_t *object = case_to_json(event_names[event], record);
    if (event == CASE_ENDED) {
        json_object_update_new(
            object,
            json_pack("{ss ss* ss* ss*}", "verdict", get_verdict_name(record->verdict), "reason",
                      record->unfinished_cause ? record->unfinished_reason : record->skip_reason,
                      "cause", record->unfinished_cause, "note", record->note));
    }
    if (event != CASE_STARTED) {
        json_object_update_new(object, statistics_to_json(record));
    }
    write_line(stream, object);
}

void stream_run_end(RecordStream *stream, Verdict verdict, const char *const *unattributed_losses,
                    size_t loss_count) {
    if (stream->file) {
        write_line(stream,
                   json_pack("{ss ss so*}", "event", "done", "verdict", get_verdict_name(verdict),
                             "unattributed_losses",
                             loss_count ? strings_to_json(unattributed_losses, loss_count) : NULL));
    }
}
