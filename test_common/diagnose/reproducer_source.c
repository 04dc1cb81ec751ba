#include "test_common/diagnose/reproducer_source.h"

#include <inttypes.h>

#include "test_common/inputs/operand_mode.h"

/* CMake generates reproducer_main.inc from reproducer_main.c.in. */
static const char main_source[] = {
#include "reproducer_main.inc"
    0};

/* Trigraphs are replaced before escapes, so the backslash must separate the two question marks. */
static void write_string(StringBuffer *text, const char *string, size_t length) {
    append_format(text, "\"");
    for (const unsigned char *c = (const unsigned char *)string; length--; c++) {
        const bool needs_backslash =
            *c == '"' || *c == '\\' ||
            (*c == '?' && c > (const unsigned char *)string && c[-1] == '?');
        append_format(text,
                      *c == '\n'             ? "\\n"
                      : *c < ' ' || *c > '~' ? "\\%03o"
                      : needs_backslash      ? "\\%c"
                                             : "%c",
                      *c);
    }
    append_format(text, "\"");
}

static void write_constant(StringBuffer *text, const char *name, const char *value) {
    append_format(text, "static const char %s[] = ", name);
    write_string(text, value, strlen(value));
    append_format(text, ";\n");
}

static void write_string_constants(StringBuffer *text, const ReproducerSpec *reproducer) {
    const FailureRecord *failure = reproducer->failure;
    StringBuffer description = {0};
    append_format(&description, "%s: %s violates the rule \"%s\"", reproducer->name,
                  get_string(&failure->call), failure->rule);
    for (int k = 0; k < failure->inputs.count; k++) {
        append_format(&description, "\n%s        %s (%s)", failure->inputs.items[k].name,
                      failure->inputs.items[k].number, failure->inputs.items[k].bits);
    }
    write_constant(text, "description", description.data);
    free_string(&description);
    write_constant(text, "allowed_text", get_string(&failure->allowed));
    write_constant(text, "device_name", get_string(&reproducer->device->name));
    write_constant(text, "options", get_string(&reproducer->options));
    append_format(text,
                  "static const char kernel_name[] = \"" KERNEL_NAME_FORMAT
                  "\";\nstatic const char *source[] = {\n",
                  reproducer->width);
    for (const char *line = get_string(&reproducer->source); *line;) {
        const size_t length = strcspn(line, "\n") + (strchr(line, '\n') != NULL);
        append_format(text, "    ");
        write_string(text, line, length);
        append_format(text, ",\n");
        line += length;
    }
    append_format(text, "};\n\n");
}

static void write_operands(StringBuffer *text, const ReproducerSpec *reproducer) {
    const KernelSpec *kernel_spec = reproducer->kernel_spec;
    const int count = reproducer->launch_config.global_size
                          ? MIN(kernel_spec->signature.operand_count, MAX_OPERANDS)
                          : 0;
    append_format(text,
                  "/* The operands' bits, lane by lane. Lane %zu is the one that is checked. */\n",
                  reproducer->failing_lane);
    for (int k = 0; k < count; k++) {
        const Type type = kernel_spec->signature.operands[k];
        append_format(text, "static const cl_%s %c[] = {",
                      formats[get_integer_type(formats[type].size, false)].name, 'x' + k);
        for (size_t lane = 0; lane < reproducer->distinct_lane_count; lane++) {
            append_format(
                text, "%s0x%" PRIx64 ",", lane % 8 ? " " : "\n    ",
                load_bits(type, reproducer->tile->planes[k], reproducer->first_lane + lane));
        }
        append_format(text, "\n};\n");
    }
    append_format(text, "static const struct { const void *values; size_t size; } operands[] = {");
    for (int k = 0; k < count; k++) {
        append_format(text, "{%c, sizeof *%c}, ", 'x' + k, 'x' + k);
    }
    append_format(text, "{NULL, 0}};\n\n");
}

static int write_range(StringBuffer *text, Bits a, Bits b) {
    append_format(text, "{0x%" PRIx64 ", 0x%" PRIx64 "}, ", MIN(a, b), MAX(a, b));
    return 1;
}

/* On each side of zero, ordinals are in the order of their bits or in its reverse. */
static void write_ranges(StringBuffer *text, Type type, const AllowedSet *allowed) {
    append_format(text, "{");
    int count = allowed->anything ? write_range(text, 0, get_bit_mask(type)) : 0;
    for (int i = 0; i < allowed->range_count; i++) {
        const Ordinal lowest = allowed->ranges[i].lowest;
        const Ordinal highest = allowed->ranges[i].highest;
        count += lowest < 0 && write_range(text, ordinal_to_bits(type, lowest),
                                           ordinal_to_bits(type, MIN(highest, -1)));
        count += highest >= 0 && write_range(text, ordinal_to_bits(type, MAX(lowest, 0)),
                                             ordinal_to_bits(type, highest));
    }
    for (int negative = 0; allowed->quiet_nan && negative <= 1; negative++) {
        const Bits sign = negative ? get_sign_bit(type) : 0;
        const Bits first =
            allowed->signaling_nan ? get_infinity_bits(type) + 1 : get_quiet_nan_bits(type);
        count += write_range(text, sign | first, sign | (get_sign_bit(type) - 1));
    }
    append_format(text, "%s}, %d", count ? "" : "{0}", count);
}

static void write_results(StringBuffer *text, const ReproducerSpec *reproducer) {
    const KernelSpec *kernel_spec = reproducer->kernel_spec;
    const LaunchConfig *launch_config = &reproducer->launch_config;
    const size_t lanes = (size_t)get_lanes_per_call(&kernel_spec->signature, reproducer->width);
    append_format(
        text,
        "/* For each result: where it is, the bits that were reported, and the ranges of "
        "allowed bits. */\n"
        "static const struct {\n    size_t size, start, end, offset;\n    cl_ulong reported, "
        "ranges[%d][2];\n"
        "    size_t range_count;\n} results[] = {\n",
        2 * MAX_RANGES + 3);
    for (int r = 0; r < MIN(kernel_spec->signature.result_count, MAX_RESULTS); r++) {
        const size_t size = formats[kernel_spec->signature.results[r]].size;
        const size_t start = launch_config->params.s[FIRST_RESULT_SLOT + r];
        append_format(text, "    {%zu, %zu, %zu, %zu, 0x%" PRIx64 ", ", size, start,
                      start + reproducer->lane_count / lanes * launch_config->result_stride * size,
                      start + (reproducer->failing_lane / lanes * launch_config->result_stride +
                               reproducer->failing_lane % lanes) *
                                  size,
                      reproducer->actual ? reproducer->actual[r] : 0);
        write_ranges(text, kernel_spec->signature.results[r],
                     &reproducer->oracle_result.allowed[r]);
        append_format(text, "},\n");
    }
    append_format(text, "    {0},\n};\n\n");
}

static void write_launch_config(StringBuffer *text, const ReproducerSpec *reproducer) {
    const LaunchConfig *launch_config = &reproducer->launch_config;
    const struct {
        const char *name;
        size_t value;
    } constants[] = {
        {"ITEMS", launch_config->global_size},
        {"GROUP", launch_config->local_size},
        {"LANES", MAX(reproducer->lane_count, 1)},
        {"DISTINCT_LANES", MAX(reproducer->distinct_lane_count, 1)},
        {"CALL_LANES",
         (size_t)get_lanes_per_call(&reproducer->kernel_spec->signature, reproducer->width)},
        {"OPERAND_STRIDE", launch_config->operand_stride},
        {"INPUT_BYTES", launch_config->input_size},
        {"OUTPUT_BYTES", launch_config->output_size},
        {"LOCAL_BYTES", launch_config->local_size * reproducer->kernel_spec->local_bytes},
        {"GUARD_BYTES", GUARD_BYTES},
        {"POISON", reproducer->poison},
        {"CHECKS_VALUES", reproducer->actual != NULL}};
    append_format(text, "enum {\n");
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        append_format(text, "    %s = %zu,\n", constants[i].name, constants[i].value);
    }
    append_format(text, "};\nstatic const cl_uint at[8] = {");
    for (int i = 0; i < 8; i++) {
        append_format(text, "%u%s", launch_config->params.s[i], i < 7 ? ", " : "};\n\n");
    }
}

void write_reproducer(StringBuffer *text, const char *file_name, const ReproducerSpec *reproducer) {
    append_format(text,
                  "/* Shows one failure of %s. It exits with 1 while the fault is there.\n *\n"
                  " *     cc %s -lOpenCL && ./a.out\n */\n"
                  "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n#include <stdio.h>\n"
                  "#include <stdlib.h>\n#include <string.h>\n\n",
                  reproducer->name, file_name);
    write_string_constants(text, reproducer);
    write_operands(text, reproducer);
    write_results(text, reproducer);
    write_launch_config(text, reproducer);
    append_format(text, "%s", main_source);
}
