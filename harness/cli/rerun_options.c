/* Turns Options back into arguments, for a failure's rerun command. */
#include <inttypes.h>
#include <string.h>

#include "harness/cli/option_table.h"

static void append_widths(StringBuffer *command, const SelectionOptions *selection) {
    for (int i = 0; selection->has_explicit_widths && i < WIDTH_COUNT; i++) {
        if (selection->widths >> i & 1) {
            append_format(command, " -%d", get_width(i));
        }
    }
}

static void append_option(StringBuffer *command, const Options *options, const OptionSpec *spec) {
    const void *field = get_option_field(options, spec->field);
    if (spec->kind == OPTION_WIDTHS) {
        append_widths(command, &options->selection);
    } else if (spec->kind == OPTION_SWITCH &&
               *(const bool *)get_option_field(options, spec->presence_flag)) {
        append_shell_word(command, spec->name);
    } else if (spec->kind == OPTION_TOGGLE && *(const bool *)field) {
        append_format(command, " -%c", get_toggle_letter(spec, options->syntax));
    } else if (spec->kind == OPTION_NUMBER &&
               (*(const uint64_t *)field || spec->rerun == RERUN_ALWAYS)) {
        append_format(command, " %s %" PRIu64, spec->name, *(const uint64_t *)field);
    } else if (spec->kind == OPTION_TEXT) {
        append_shell_word(command, spec->name);
        append_shell_word(command, *(const char *const *)field);
    } else if (spec->kind == OPTION_CHOICE) {
        int index = 0;
        memcpy(&index, field, sizeof index);
        append_format(command, " %s %s", spec->name, spec->choices[index]);
    }
}

void append_rerun_options(StringBuffer *command, const Options *options, uint64_t sample_size,
                          const DeviceAddress *address) {
    Options rerun = *options;
    rerun.inputs.sample_size = sample_size;
    const bool is_offline = options->compilation.mode != COMPILE_ONLINE;
    for (size_t i = 0; i < option_spec_count; i++) {
        const RerunRule rule = option_specs[i].rerun;
        if (rule != RERUN_NEVER && (rule != RERUN_IF_OFFLINE || is_offline)) {
            append_option(command, &rerun, &option_specs[i]);
        }
    }
    /* The device type overrides CL_DEVICE_TYPE, so that idN counts the same devices as `address`.
     */
    append_format(command, " pid%d id%d%s", address->platform_index, address->device_index,
                  options->device.type == CL_DEVICE_TYPE_DEFAULT  ? ""
                  : options->device.type == CL_DEVICE_TYPE_CUSTOM ? " custom"
                                                                  : " all");
}
