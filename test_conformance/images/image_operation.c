#include "test_conformance/images/image_operation.h"

#include "test_common/accuracy/half_storage.h"
#include "test_common/simd/references.h"
#include "test_conformance/images/image_executor.h"
#include "test_conformance/images/write_references.h"

void decode_srgb(mpfr_t normalized, double value) {
    MPFR_DECL_INIT(exponent, EXACT_PRECISION);
    mpfr_set_d(normalized, value, MPFR_RNDN);
    mpfr_div_ui(normalized, normalized, 255, MPFR_RNDN);
    if (mpfr_cmp_d(normalized, 0.04045) <= 0) {
        mpfr_div_d(normalized, normalized, 12.92, MPFR_RNDN);
        return;
    }
    mpfr_set_d(exponent, 2.4, MPFR_RNDN);
    mpfr_add_d(normalized, normalized, 0.055, MPFR_RNDN);
    mpfr_div_d(normalized, normalized, 1.055, MPFR_RNDN);
    mpfr_pow(normalized, normalized, exponent, MPFR_RNDN);
}

Bits normalize_channel_value(double value, double max_value, bool is_srgb) {
    MPFR_DECL_INIT(normalized, EXACT_PRECISION);
    mpfr_set_d(normalized, MAX(value, -max_value), MPFR_RNDN);
    mpfr_div_d(normalized, normalized, max_value, MPFR_RNDN);
    if (is_srgb) {
        decode_srgb(normalized, value);
    }
    return round_to_bits(kfloat, normalized, kRoundToNearestEven);
}

static bool is_zero_or_extreme(const double operands[MAX_OPERANDS]) {
    return operands[0] == 0 || operands[0] >= operands[1] || operands[0] <= -operands[1];
}

/* The sRGB tolerance is 0.5 in channel values. That interval is asymmetric after decoding, so the
 * expected value is its midpoint and extra_tolerance is its radius. */
static void exact_normalized_read(Evaluation *evaluation) {
    const ImageConfig *config = evaluation->accuracy->signature.user_data;
    mpfr_ptr normalized = add_answer(evaluation)[0];
    round_to_odd(normalized, mpfr_div(normalized, evaluation->x, evaluation->y, MPFR_RNDZ));
    if (mpfr_cmp_si(normalized, -1) < 0) {
        mpfr_set_si(normalized, -1, MPFR_RNDN);
    }
    if (lacks_specified_precision(config->channel)) {
        /* The Khronos CTS's limit: 4 * FLT_EPSILON, relative to the nearest float. */
        set_from_bits(normalized, kfloat, round_to_bits(kfloat, normalized, kRoundToNearestEven));
        mpfr_mul_2si(evaluation->extra_tolerance, normalized, -21, MPFR_RNDN);
        return;
    }
    if (!config->order->is_srgb || mpfr_integer_p(normalized)) {
        return;
    }
    if (!evaluation->operands[2]) {
        mpfr_set_d(evaluation->extra_tolerance, evaluation->accuracy->ulps, MPFR_RNDN);
        mpfr_mul_2si(evaluation->extra_tolerance, evaluation->extra_tolerance,
                     get_ulp_exponent(kfloat, normalized), MPFR_RNDN);
        return;
    }
    decode_srgb(normalized, (double)evaluation->operands[0] - 0.5);
    decode_srgb(evaluation->extra_tolerance, (double)evaluation->operands[0] + 0.5);
    mpfr_sub(evaluation->extra_tolerance, evaluation->extra_tolerance, normalized, MPFR_RNDN);
    mpfr_div_2ui(evaluation->extra_tolerance, evaluation->extra_tolerance, 1, MPFR_RNDN);
    mpfr_add(normalized, normalized, evaluation->extra_tolerance, MPFR_RNDN);
}

static const Waiver flushed_half_read = {
    "OpenCL C 8.3.2 calls reading a half lossless by reference to vload_half, which the embedded "
    "profile may flush; the Khronos CTS's default image data have no subnormal half",
    .widen = allow_flushing_half_loads};

static void choose_read_references(Operation *operation, const ImageConfig *config) {
    operation->accuracy.reference = &ref_read_normalized_channel;
    operation->exact = exact_normalized_read;
    operation->tolerance = (Tolerance){.ulps = {1.5, 2}};
    if (lacks_specified_precision(config->channel)) {
        operation->tolerance.computed = "the Khronos CTS's 4 * FLT_EPSILON, relative";
        return;
    }
    operation->accuracy.is_prescribed = is_zero_or_extreme;
    if (config->order->is_srgb) {
        operation->tolerance.computed =
            "0.5 in sRGB channel values; for alpha, the ulp limit of a linear channel";
    }
}

static void choose_references(Operation *operation, const ImageConfig *config) {
    const ChannelType *channel = config->channel;
    const bool is_read = config->access == ACCESS_READ;
    if (formats[channel->value_type].is_float) {
        operation->accuracy.reference = &ref_identity;
        operation->exact = exact_identity;
        operation->signature.half_is_storage = channel->value_type != kfloat;
        operation->accuracy.flags |= channel->value_type == kfloat ? ALWAYS_MAY_FLUSH
                                     : is_read                     ? 0
                                                                   : MAY_TRUNCATE_OR_FLUSH;
    } else if (!channel->is_normalized) {
        operation->accuracy.reference = &ref_write_integer_channel;
        operation->exact = exact_integer_write;
    } else if (is_read) {
        choose_read_references(operation, config);
    } else {
        operation->accuracy.reference = &ref_write_normalized_channel;
        operation->exact = exact_normalized_write;
    }
    if (!is_read) {
        add_write_waivers(operation, config);
    } else if (channel->value_type == khalf) {
        add_waiver(operation, &flushed_half_read);
    }
    if (config->order->is_srgb || lacks_specified_precision(channel)) {
        operation->accuracy.reference = NULL;
        operation->bulk.standard = 1;
    }
}

Operation make_image_operation(const ImageConfig *config) {
    static const char *const operand_names[2][MAX_OPERANDS] = {{"colour", "largest", "srgb"},
                                                               {"code", "largest", "srgb"}};
    const ChannelType *channel = config->channel;
    const bool is_read = config->access == ACCESS_READ;
    const char *access_name = is_read                          ? "a read"
                              : config->access == ACCESS_WRITE ? "a write"
                                                               : "clEnqueueFillImage";
    const Type color_type =
        channel->is_normalized || channel->value_type == khalf ? kfloat : channel->value_type;
    Operation operation = {
        .operand_count = formats[channel->value_type].is_float ? 1 : 2 + config->order->is_srgb,
        .result_count = 1,
        .operands = {is_read ? channel->value_type : color_type, kuint, kuchar},
        .results = {is_read ? color_type : channel->value_type},
        .signature.operand_names = operand_names[is_read],
        .accuracy.flags = config->access == ACCESS_FILL ? BEYOND_KHRONOS : 0,
        .requirements.language_version = 120,
        .widths = 1 << 3,
        .signature.user_data = config,
        .kernel.executor = &image_executor,
        .kernel.max_lanes =
            config->image_type->type == CL_MEM_OBJECT_IMAGE1D ? ROW_LANES : 4 * GRANULE_LANES,
        .inputs.fill = fill_image_tile,
        .bulk = {.wimpy = 1, .standard = config->access == ACCESS_FILL ? 1 : 22},
    };
    if (config->access == ACCESS_WRITE && config->order->is_srgb) {
        operation.requirements.features = "cl_khr_srgb_image_writes";
    }
    choose_references(&operation, config);
    set_call(&operation, "%s of %s in a %s%s image", access_name, formats[color_type].name,
             config->image_type->name, config->order->order == CL_DEPTH ? " depth" : "");
    return operation;
}
