#include "test_conformance/images/write_references.h"

#include <math.h>

#include "test_common/accuracy/waiver.h"
#include "test_common/catalog/operation.h"
#include "test_common/simd/references.h"
#include "test_conformance/images/image_operation.h"

/* Maximum distances from the unrounded channel value: the limit in OpenCL C 8.3, and a limit that
 * allows both adjacent integers. */
static const double SPECIFIED_ERROR = 0.6;
static const double NEIGHBOR_ERROR = 1 - 0x1p-40;

/* Clamps `value` to the channel's range, and returns whether it was out of range. */
static bool saturate_channel_value(mpfr_t value, const Evaluation *evaluation) {
    MPFR_DECL_INIT(min_value, EXACT_PRECISION);
    mpfr_si_sub(min_value, -1, evaluation->y, MPFR_RNDN);
    mpfr_mul_ui(min_value, min_value, formats[evaluation->accuracy->signature.results[0]].is_signed,
                MPFR_RNDN);
    const bool is_out_of_range =
        mpfr_less_p(value, min_value) || mpfr_greater_p(value, evaluation->y);
    mpfr_max(value, value, min_value, MPFR_RNDN);
    mpfr_min(value, value, evaluation->y, MPFR_RNDN);
    return is_out_of_range;
}

void exact_integer_write(Evaluation *evaluation) {
    exact_identity(evaluation);
    saturate_channel_value(evaluation->answers[0][0], evaluation);
}

static void encode_srgb(mpfr_t normalized) {
    MPFR_DECL_INIT(exponent, EXACT_PRECISION);
    if (mpfr_cmp_d(normalized, 0.0031308) < 0) {
        mpfr_mul_d(normalized, normalized, 12.92, MPFR_RNDN);
        return;
    }
    mpfr_set_d(exponent, 1 / 2.4, MPFR_RNDN);
    mpfr_pow(normalized, normalized, exponent, MPFR_RNDN);
    mpfr_mul_d(normalized, normalized, 1.055, MPFR_RNDN);
    mpfr_sub_d(normalized, normalized, 0.055, MPFR_RNDN);
}

/* Sets evaluation->scratch to the unrounded channel value of the color evaluation->x. */
static void scale_color(Evaluation *evaluation) {
    mpfr_ptr scaled = evaluation->scratch;
    mpfr_set(scaled, evaluation->x, MPFR_RNDN);
    if (mpfr_nan_p(scaled)) {
        mpfr_set_zero(scaled, 1);
    }
    if (evaluation->operands[2]) {
        encode_srgb(scaled);
    }
    mpfr_mul(scaled, scaled, evaluation->y, MPFR_RNDN);
    saturate_channel_value(scaled, evaluation);
}

static void add_values_within(Evaluation *evaluation, double max_error) {
    scale_color(evaluation);
    for (int side = -1; side <= 1; side += 2) {
        mpfr_ptr value = add_answer(evaluation)[0];
        mpfr_add_d(value, evaluation->scratch, side * max_error, MPFR_RNDN);
        mpfr_rint(value, value, side < 0 ? MPFR_RNDU : MPFR_RNDD);
    }
}

/* The Khronos CTS requires the preferred conversion of the alpha that is written to an sRGB image.
 * The product may be rounded to float first, as in the specification's formula. */
void exact_normalized_write(Evaluation *evaluation) {
    const ImageConfig *config = evaluation->accuracy->signature.user_data;
    if (config->access != ACCESS_WRITE || !config->order->is_srgb || evaluation->operands[2]) {
        add_values_within(evaluation, SPECIFIED_ERROR);
        return;
    }
    scale_color(evaluation);
    mpfr_ptr scaled = evaluation->scratch;
    mpfr_roundeven(add_answer(evaluation)[0], scaled);
    set_from_bits(scaled, kfloat, round_to_bits(kfloat, scaled, kRoundToNearestEven));
    mpfr_roundeven(add_answer(evaluation)[0], scaled);
}

static void exact_approximate_write(Evaluation *evaluation) {
    add_values_within(evaluation, SPECIFIED_ERROR);
}

static void exact_neighboring_write(Evaluation *evaluation) {
    add_values_within(evaluation, NEIGHBOR_ERROR);
}

static void exact_clamped_write(Evaluation *evaluation) {
    exact_normalized_write(evaluation);
    if (mpfr_cmp_si(evaluation->x, -1) < 0) {
        mpfr_neg(add_answer(evaluation)[0], evaluation->y, MPFR_RNDN);
    }
}

/* A representable color must convert to its own channel value, as the Khronos CTS checks. Any other
 * color may round either way, and the result of an out-of-range color is unspecified. */
static void exact_normalized_fill(Evaluation *evaluation) {
    const bool is_signed = formats[evaluation->accuracy->signature.results[0]].is_signed;
    const double color = bits_to_value(kfloat, evaluation->operands[0]);
    const double max_value = (double)evaluation->operands[1];
    scale_color(evaluation);
    const double value = (double)mpfr_get_si(evaluation->scratch, MPFR_RNDN);
    const bool is_representable =
        color ==
        bits_to_value(kfloat, normalize_channel_value(value, max_value, evaluation->operands[2]));
    add_values_within(evaluation, is_representable ? SPECIFIED_ERROR : NEIGHBOR_ERROR);
    if (is_signed && color == -1) {
        add_constant_answer(evaluation, -max_value - 1);
    }
    if (!(color >= (is_signed ? -1 : 0) && color <= 1)) {
        mpfr_set_inf(evaluation->extra_tolerance, 1);
    }
}

static void exact_integer_fill(Evaluation *evaluation) {
    exact_identity(evaluation);
    if (saturate_channel_value(evaluation->answers[0][0], evaluation)) {
        mpfr_set_inf(evaluation->extra_tolerance, 1);
    }
}

static bool allow_any_fill_conversion(AccuracySpec *accuracy) {
    const ChannelType *channel = ((const ImageConfig *)accuracy->signature.user_data)->channel;
    if (channel->value_type == khalf) {
        accuracy->roundings[0] = kRoundUp;
        accuracy->roundings[1] = kRoundDown;
    } else {
        accuracy->exact = channel->is_normalized ? exact_normalized_fill : exact_integer_fill;
    }
    return true;
}

static bool allow_approximate_alpha(AccuracySpec *accuracy) {
    accuracy->exact = exact_approximate_write;
    return true;
}

static bool allow_neighboring_values(AccuracySpec *accuracy) {
    accuracy->exact = exact_neighboring_write;
    return true;
}

static bool allow_clamping_to_minus_one(AccuracySpec *accuracy) {
    accuracy->exact = exact_clamped_write;
    accuracy->reference = &ref_write_clamped_channel;
    return true;
}

static const Waiver fill_conversion = {
    "clEnqueueFillImage converts its color \"to the appropriate image channel format\" and cites "
    "no rules, such as OpenCL C 8.3; the Khronos CTS fills only with colors that the format "
    "represents",
    .widen = allow_any_fill_conversion};

static const Waiver approximate_alpha = {
    "OpenCL C 8.3.1 allows an error of 0.6 in the channel value, but the Khronos CTS requires the "
    "alpha of an sRGB image to be rounded to nearest even",
    .blocks_certification = true, .widen = allow_approximate_alpha};

static const Waiver neighboring_values = {
    "OpenCL C 8.3 specifies no precision for this channel type; the Khronos CTS states a limit of "
    "0.6, but applies it to its own reference, not to the stored channel value",
    .widen = allow_neighboring_values};

static const Waiver clamped_to_minus_one = {
    "OpenCL C 8.3.1 saturates a color below -1 to the minimum channel value, but the minimum + 1 "
    "also reads as -1, and is the Khronos CTS's reference",
    .widen = allow_clamping_to_minus_one};

void add_write_waivers(Operation *operation, const ImageConfig *config) {
    const ChannelType *channel = config->channel;
    if (config->access == ACCESS_FILL) {
        if (channel->value_type != kfloat) {
            add_waiver(operation, &fill_conversion);
        }
    } else if (config->order->is_srgb) {
        add_waiver(operation, &approximate_alpha);
    } else if (lacks_specified_precision(channel)) {
        add_waiver(operation, &neighboring_values);
    } else if (channel->is_normalized && channel->value_type == kint) {
        add_waiver(operation, &clamped_to_minus_one);
    }
}

ExecutorViolation find_mixed_rounding(const Tile *tile, const Results *results, int width_index) {
    static const Waiver mixed_rounding = {
        "OpenCL C 8.3.2 allows rounding a half to nearest even or toward zero, but the Khronos CTS "
        "requires the same mode for every color",
        .blocks_certification = true};
    ExecutorViolation truncated = {.rule = RULE_EXACT,
                                   .width_index = width_index,
                                   .waiver = &mixed_rounding,
                                   .detail = " (this color was truncated and others were not)"};
    bool has_rounded_away = false;
    for (size_t i = 0; i < results->count; i++) {
        const size_t lane = results->first + i;
        const double color = fabs(bits_to_value(kfloat, load_bits(kfloat, tile->planes[0], lane)));
        if (tile->skip_mask[lane] ||
            !(color >= formats[khalf].smallest_normal && color < formats[khalf].largest)) {
            continue;
        }
        const Bits below = value_to_bits(khalf, color);
        const Bits actual =
            get_magnitude_bits(khalf, load_bits(khalf, results->planes[width_index][0], i));
        const double tie = (bits_to_value(khalf, below) + bits_to_value(khalf, below + 1)) / 2;
        const bool nearest_is_above = color > tie || (color == tie && below % 2);
        has_rounded_away |= nearest_is_above && actual == below + 1;
        if (nearest_is_above && actual == below) {
            truncated.offset = truncated.count++ ? truncated.offset : lane;
            truncated.fingerprint += get_next_random(&(Random){lane});
        }
    }
    return has_rounded_away ? truncated : (ExecutorViolation){0};
}
