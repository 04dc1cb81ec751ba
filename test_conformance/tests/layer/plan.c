#include "test_conformance/tests/layer/plan.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static StringBuffer plan;

static void read_plan(void) {
    const char *path = get_setting("FAULT_PLAN");
    append_format(&plan, "\n");
    if (*path && !append_file_content(&plan, path)) {
        fatal("cannot read FAULT_PLAN, %s", path);
    }
}

static void parse_option(PlanLine *line, Launch *launch, const char *option) {
    static const char *const names[] = {"flush_operands", "flush_results", "flush_double",
                                        "keep_half",      "flush_steps",   "fuse",
                                        "in_float",       "toward_zero"};
    if (option[1] == '=') {
        launch->types[*option == 'x' ? 0 : RESULT_PLANE] = find_element_type(option + 2);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(option, names[i]) == 0) {
            line->options |= 1U << i;
            return;
        }
    }
    fatal("FAULT_PLAN has the unknown option %s for %s", option, launch->name);
}

bool find_plan_line(PlanLine *line, Launch *launch) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_plan);
    char text[256];
    const int prefix_length = snprintf(text, sizeof text, "\n%s ", launch->name);
    const char *found = strstr(plan.data, text);
    if (!found) {
        return false;
    }
    found += prefix_length;
    snprintf(text, sizeof text, "%.*s", (int)strcspn(found, "\n"), found);
    *line = (PlanLine){0};
    char sample_period[32];
    char limit[32];
    int length = 0;
    if (sscanf(text, "%15s %31s %31s %31s%n", line->action, sample_period, line->model, limit,
               &length) != 4) {
        fatal("FAULT_PLAN lacks ACTION SAMPLE_PERIOD MODEL LIMIT for %s", launch->name);
    }
    line->sample_period = strtoull(sample_period, NULL, 10);
    line->limit = strtod(limit, NULL);
    char *tokenizer_state = NULL;
    for (const char *option = strtok_r(text + length, " ", &tokenizer_state); option;
         option = strtok_r(NULL, " ", &tokenizer_state)) {
        parse_option(line, launch, option);
    }
    return true;
}
