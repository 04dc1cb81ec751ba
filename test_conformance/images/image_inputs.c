/* Inputs for image operations. In each channel, tile 0 has every channel value (for a read) or the
 * colors around every rounding boundary (for a write). Later tiles are random. */
#include <math.h>

#include "test_common/inputs/specials.h"
#include "test_common/inputs/tiles.h"
#include "test_conformance/images/image_operation.h"

/* Fills and sRGB formats use REDUCED_PIXEL_COUNT: a fill costs one API call per pixel, and sRGB has
 * no fast reference. */
enum { REDUCED_PIXEL_COUNT = 1024, RANDOM_PIXEL_COUNT = GRANULE_LANES, INPUTS_PER_VALUE = 3 };

typedef struct ChannelGenerator {
    const ImageConfig *config;
    Random *random;
    BitField field;
    Bits max_value;
    bool is_srgb;
} ChannelGenerator;

static Bits get_channel_value(const ChannelGenerator *channel, uint64_t index) {
    const Bits limit = (Bits)1 << channel->field.bits;
    const Bits sign = channel->config->channel->value_type == kint ? limit / 2 : 0;
    return extend_sign(index % limit, sign) & UINT32_MAX;
}

/* For `position` 0, 1 and 2, returns the largest color that must convert to `value`, the tie, and
 * the smallest color that must convert to `value` + 1. */
static Bits get_normalized_near_tie(const ChannelGenerator *channel, Bits value, int position) {
    const double scaled =
        bits_to_value(channel->config->channel->value_type, value) + 0.4 + 0.1 * position;
    double normalized = scaled / (double)channel->max_value;
    if (channel->is_srgb) {
        MPFR_DECL_INIT(linear, EXACT_PRECISION);
        decode_srgb(linear, scaled);
        normalized = mpfr_get_d(linear, MPFR_RNDN);
    }
    const float nearest = (float)normalized;
    uint32_t bits = 0;
    memcpy(&bits, &nearest, sizeof bits);
    return step_bits(kfloat, bits, position - 1);
}

/* For `position` 0, returns `half` as a float. For 1 and 2, returns a float within 1 ulp of the tie
 * above `half`, and of `half` itself. */
static Bits get_float_near_half(Bits half, int position) {
    const Bits widened = value_to_bits(kfloat, bits_to_value(khalf, half));
    const double next_half = bits_to_value(khalf, step_bits(khalf, half, 1));
    const Bits tie =
        value_to_bits(kfloat, (bits_to_value(khalf, half) + fmin(next_half, 65536)) / 2);
    return position == 0 || classify_bits(khalf, half) == CLASS_NAN
               ? widened
               : step_bits(kfloat, position == 1 ? tie : widened, (int)(half / 2 % 3) - 1);
}

static Bits get_directed_operand(const ChannelGenerator *channel, uint64_t index) {
    const ChannelType *type = channel->config->channel;
    if (channel->config->access == ACCESS_READ || type->value_type == kfloat) {
        return get_channel_value(channel, index);
    }
    const Bits value = get_channel_value(channel, index / INPUTS_PER_VALUE);
    const int position = (int)(index % INPUTS_PER_VALUE);
    if (type->value_type == khalf) {
        return get_float_near_half(value, position);
    }
    /* An integer that differs from `value` by 2^bits detects wrapping in place of saturation. */
    return type->is_normalized
               ? get_normalized_near_tie(channel, value, position)
               : (value + ((Bits)(position - 1) << channel->field.bits)) & UINT32_MAX;
}

static Bits get_random_operand(const ChannelGenerator *channel, Type type) {
    const ChannelType *channel_type = channel->config->channel;
    if (channel->config->access == ACCESS_READ || get_next_random(channel->random) % 2) {
        return get_directed_operand(channel, get_next_random(channel->random) >> 8);
    }
    return get_random_value(channel->random, type,
                            channel_type->is_normalized ? -18
                            : formats[type].is_float    ? -30
                                                        : 0,
                            channel_type->is_normalized ? 1 : 31);
}

/* Sets the operands to the default that a read returns for a component that the format lacks. */
static void fill_absent_component(Tile *tile, const Signature *signature, int component) {
    const cl_channel_order order = ((const ImageConfig *)signature->user_data)->order->order;
    const bool is_checked =
        ((const ImageConfig *)signature->user_data)->access == ACCESS_READ && order != CL_DEPTH;
    for (size_t lane = (size_t)component; lane < tile->end_checked; lane += COMPONENT_COUNT) {
        Bits operands[MAX_OPERANDS] = {value_to_bits(signature->operands[0], component == 3), 1};
        if (order == CL_INTENSITY || (order == CL_LUMINANCE && component < 3)) {
            load_input(signature, tile, lane - (size_t)component, operands);
        }
        store_input(signature, tile, lane, operands);
        tile->skip_mask[lane] = !is_checked;
    }
}

static void fill_channel(Tile *tile, const Signature *signature, const ChannelGenerator *channel,
                         int component, uint64_t directed_count) {
    const Type type = signature->operands[0];
    Bits specials[MAX_SPECIALS];
    const size_t special_count = list_specials(signature, 0, specials);
    const bool has_specials = tile->id.number == 0 &&
                              (channel->config->access != ACCESS_READ || channel->field.bits == 32);
    for (size_t pixel = 0; pixel < tile->end_checked / COMPONENT_COUNT; pixel++) {
        /* Each component has a different offset, so that swapped channels are detected. */
        const uint64_t index = pixel + 101 * (uint64_t)component;
        const Bits operand = pixel < directed_count
                                 ? get_directed_operand(channel, index % directed_count)
                             : has_specials && pixel < directed_count + special_count
                                 ? specials[index % special_count]
                                 : get_random_operand(channel, type);
        store_input(signature, tile, pixel * COMPONENT_COUNT + (size_t)component,
                    (Bits[]){operand, channel->max_value, channel->is_srgb});
    }
}

void fill_image_tile(Tile *tile, const AccuracySpec *accuracy) {
    const Signature *signature = &accuracy->signature;
    const ImageConfig *config = signature->user_data;
    const int bits = MAX(config->channel->bits[0], config->channel->bits[1]);
    const bool is_reduced = config->access == ACCESS_FILL || config->order->is_srgb;
    const uint64_t exhaustive_count =
        (uint64_t)(config->access == ACCESS_READ ? 1 : INPUTS_PER_VALUE) << bits;
    const uint64_t directed_count = tile->id.number == 0 && bits <= 16 &&
                                            (!is_reduced || exhaustive_count < REDUCED_PIXEL_COUNT)
                                        ? exhaustive_count
                                        : 0;
    resize_tile_exactly(tile,
                        COMPONENT_COUNT * (size_t)(is_reduced       ? REDUCED_PIXEL_COUNT
                                                   : directed_count ? directed_count + MAX_SPECIALS
                                                                    : RANDOM_PIXEL_COUNT));
    for (int component = 0; component < COMPONENT_COUNT; component++) {
        const BitField field = get_bit_field(config, component);
        if (field.bits) {
            const Bits max_value =
                ((Bits)1 << (field.bits - (config->channel->value_type == kint))) - 1;
            fill_channel(tile, signature,
                         &(ChannelGenerator){config, &tile->random, field, max_value,
                                             config->order->is_srgb && component < 3},
                         component, directed_count);
        } else {
            fill_absent_component(tile, signature, component);
        }
    }
}

void fill_representable_tile(Tile *tile, const AccuracySpec *accuracy) {
    const Signature *signature = &accuracy->signature;
    const ImageConfig *config = signature->user_data;
    const ChannelType *type = config->channel;
    fill_image_tile(tile, accuracy);
    for (size_t lane = 0; lane < tile->end_checked; lane++) {
        const ChannelGenerator channel = {
            .config = config, .field = get_bit_field(config, (int)(lane % COMPONENT_COUNT))};
        if (!channel.field.bits) {
            continue;
        }
        /* An odd multiplier visits every channel value of up to 10 bits within REDUCED_PIXEL_COUNT
         * pixels, and spreads evenly over wider channels. */
        const Bits value_bits = get_channel_value(
            &channel, lane / COMPONENT_COUNT * UINT64_C(0x9e3779b1) + lane % COMPONENT_COUNT * 101);
        const double value = bits_to_value(type->value_type, value_bits);
        Bits operands[MAX_OPERANDS];
        load_input(signature, tile, lane, operands);
        operands[0] = type->is_normalized
                          ? normalize_channel_value(value, (double)operands[1], operands[2])
                      : type->value_type == khalf ? value_to_bits(kfloat, value)
                                                  : value_bits;
        store_input(signature, tile, lane, operands);
    }
}
