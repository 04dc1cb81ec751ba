#include "test_conformance/printf/printf_executor.h"

#include <assert.h>
#include <math.h>

#include "harness/base/capture.h"
#include "test_conformance/printf/number_parser.h"

static const char *get_length_modifier(Type type, int width) {
    const size_t size = formats[type].size;
    if (width == 1 && formats[type].is_float) {
        return "";
    }
    return size == 1 ? "hh" : size == 2 ? "h" : size == 8 ? "l" : width > 1 ? "hl" : "";
}

/* Work-item 0 prints every operand, because the output of several work-items may interleave. */
static void write_body(StringBuffer *source, const Call *call) {
    const char *specifier = call->kernel_spec->signature.user_data;
    const int prefix_length = (int)strlen(specifier) - 1;
    const bool is_vector = call->width > 1;
    StringBuffer line = {0};
    append_format(&line,
                  "        for (uint j = at.s6; i == 0 && j < at.s7; j++)\n"
                  "            printf(\"[%%%.*s%s%s%c]\\n\", %s);\n",
                  prefix_length, specifier, is_vector ? "v$W" : "",
                  specifier[prefix_length] == 'c'
                      ? ""
                      : get_length_modifier(call->kernel_spec->signature.operands[0], call->width),
                  specifier[prefix_length], is_vector ? "vload$W(j, xs)" : "xs[j]");
    write_template(source, line.data, call->kernel_spec, call->width);
    free_string(&line);
}

static void adapt_kernel(KernelSpec *kernel_spec) {
    kernel_spec->signature.results[0] = kernel_spec->signature.operands[0];
    kernel_spec->write_body = write_body;
}

typedef struct OutputParser {
    const Signature *signature;
    const Tile *tile;
    Results *results;
    int width_index;
    void *plane;
} OutputParser;

static void record_syntax_violation(const OutputParser *parser, size_t lane, const char *line) {
    ExecutorViolation *executor_violation = &parser->results->executor_violation;
    if (parser->tile->skip_mask[lane]) {
        return;
    }
    /* `detail` is hashed into the fingerprint, so rewording it invalidates baselines. */
    char detail[DETAIL_BYTES] = "";
    snprintf(detail, sizeof detail, "it printed \"%.*s\"", (int)strcspn(line, "\r\n"), line);
    if (!executor_violation->count++) {
        *executor_violation = (ExecutorViolation){
            .rule = RULE_SPELLING, .count = 1, .offset = lane, .width_index = parser->width_index};
        memcpy(executor_violation->detail, detail, sizeof detail);
    }
    executor_violation->fingerprint += derive_named_stream((Random){lane}, detail).state;
}

/* Parses the lanes from `first` to `end` - 1. Each printf call outputs "[a,b,...]" and a line
 * break. */
static void parse_lanes(const OutputParser *parser, char *text, size_t first, size_t end) {
    const size_t width = (size_t)get_width(parser->width_index);
    const Signature *signature = parser->signature;
    const char *line = text;
    for (size_t lane = first; lane < end; lane++) {
        line = lane % width ? line : text;
        const bool is_last = (lane + 1) % width == 0;
        const bool has_valid_start = (*text == '[') == (lane % width == 0);
        text += *text == '[';
        char *token_end = text + strcspn(text, ",]");
        const char separator = *token_end;
        *token_end = '\0';
        Bits value = 0;
        const bool is_parsed =
            parse_number_string(signature->user_data, signature->operands[0], text, &value);
        *token_end = separator;
        text = token_end + (separator != '\0');
        text += is_last && *text == '\r';
        const bool has_valid_end = is_last ? separator == ']' && *text == '\n' : separator == ',';
        if (!is_parsed || !has_valid_start || !has_valid_end) {
            record_syntax_violation(parser, lane, line);
        }
        store_bits(signature->results[0], parser->plane, lane, value);
        text += is_last && *text == '\n';
    }
    if (*text) {
        record_syntax_violation(parser, end - 1, text);
    }
}

/* CALL_BYTES bounds the output of one call, excluding its numbers. NUMBER_BYTES bounds one number,
 * excluding the integer part of %f, which has at most one digit for every BITS_PER_DIGIT of the
 * binary exponent. */
enum { CALL_BYTES = 32, NUMBER_BYTES = 32, BITS_PER_DIGIT = 3, MIN_BUFFER_BYTES = 1024 };
static_assert(CALL_BYTES + MAX_WIDTH * (NUMBER_BYTES + 1) <= MIN_BUFFER_BYTES / 4 * 3,
              "one call at MAX_WIDTH must fit in the smallest printf buffer");

/* Limits that keep the output of one launch within CL_DEVICE_PRINTF_BUFFER_SIZE. */
typedef struct OutputLimits {
    size_t bytes;
    int max_exponent; /* of an operand of %f, such that one call fits; 0 for other conversions */
} OutputLimits;

static OutputLimits compute_output_limits(const Device *device, const Signature *signature) {
    /* A quarter of the buffer is reserved for the driver's own use. */
    OutputLimits output_limits = {
        .bytes = MAX(device->limits.printf_bytes, (size_t)MIN_BUFFER_BYTES) / 4 * 3};
    if (strpbrk(signature->user_data, "fF")) {
        const size_t width = signature->widths == SCALAR_ONLY ? 1 : MAX_WIDTH;
        const size_t digits = (output_limits.bytes - CALL_BYTES) / width - NUMBER_BYTES;
        const size_t type_limit = (size_t)formats[signature->operands[0]].max_exponent;
        output_limits.max_exponent = (int)MIN(digits, type_limit) * BITS_PER_DIGIT;
        output_limits.max_exponent = MIN(output_limits.max_exponent, (int)type_limit);
    }
    return output_limits;
}

/* Clamps each operand's exponent to `max_exponent`, and keeps its significand. */
static void limit_exponents(Tile *tile, Type type, int max_exponent) {
    for (size_t lane = 0; lane < tile->end_checked; lane++) {
        const double value = bits_to_value(type, load_bits(type, tile->planes[0], lane));
        if (isnormal(value) && ilogb(value) > max_exponent) {
            store_bits(type, tile->planes[0], lane,
                       value_to_bits(type, ldexp(value, max_exponent - ilogb(value))));
        }
    }
}

static bool print_width(Launcher *launcher, const OutputParser *parser, OutputLimits output_limits,
                        KernelEntry entry, StringBuffer *error) {

    const size_t width = (size_t)get_width(parser->width_index);
    const size_t first = parser->tile->first_checked / width;
    const size_t end_call = (parser->tile->end_checked + width - 1) / width;
    const size_t number_bytes =
        NUMBER_BYTES + (size_t)(output_limits.max_exponent / BITS_PER_DIGIT);
    const size_t calls_per_launch = output_limits.bytes / (CALL_BYTES + width * number_bytes);
    entry.widths = 1U << parser->width_index;
    entry.global_size = entry.local_size = 1;
    bool ok = true;
    for (size_t call = first; ok && call < end_call; call += calls_per_launch) {
        StringBuffer output = {0};
        entry.user_params[0] = (cl_uint)call;
        entry.user_params[1] = (cl_uint)MIN(call + calls_per_launch, end_call);
        const Capture capture = start_capture();
        ok = launch_kernels(launcher, entry, parser->tile, &(Results){.count = PRINTED_LANES},
                            error) &&
             CL_CALL(error, clFinish, launcher->queue);
        end_capture(capture, &output);
        if (ok) {
            parse_lanes(parser, output.data, call * width, entry.user_params[1] * width);
        }
        free_string(&output);
    }
    return ok;
}

static bool print_lanes(Launcher *launcher, const AccuracySpec *accuracy, KernelEntry entry,
                        Tile *tile, Results *results, StringBuffer *error) {
    const OutputLimits output_limits =
        compute_output_limits(launcher->device, &accuracy->signature);
    if (output_limits.max_exponent) {
        limit_exponents(tile, accuracy->signature.operands[0], output_limits.max_exponent);
    }
    resize_tile_exactly(&launcher->scratch_tile, GRANULE_LANES);
    results->widths = entry.widths;
    bool ok = true;
    for (int w = 0; ok && w < WIDTH_COUNT; w++) {
        Bits *plane = (Bits *)launcher->scratch_tile.planes[0] + w * PRINTED_LANES;
        results->planes[w][0] = plane;
        ok = !(entry.widths >> w & 1) ||
             print_width(launcher, &(OutputParser){&accuracy->signature, tile, results, w, plane},
                         output_limits, entry, error);
    }
    return ok;
}

const Executor printf_executor = {.adapt_kernel = adapt_kernel, .launch = print_lanes};
