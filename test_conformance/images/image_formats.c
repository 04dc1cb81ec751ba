#include "test_conformance/images/image_formats.h"

const ImageType image_types[IMAGE_TYPE_COUNT] = {
    {"1D", CL_MEM_OBJECT_IMAGE1D, "1d", "at.x"},
    {"2D", CL_MEM_OBJECT_IMAGE2D, "2d", "at.xy"},
    {"3D", CL_MEM_OBJECT_IMAGE3D, "3d", "at"},
    {"1Darray", CL_MEM_OBJECT_IMAGE1D_ARRAY, "1d_array", "at.xy"},
    {"2Darray", CL_MEM_OBJECT_IMAGE2D_ARRAY, "2d_array", "at"},
};

/* clang-format off */
#define LINEAR(name, channels) {#name, CL_##name, channels, false}
#define SRGB(name, channels) {#name, CL_##name, channels, true}
const ChannelOrder channel_orders[CHANNEL_ORDER_COUNT] = {
    LINEAR(R, "r"), LINEAR(Rx, "r"), LINEAR(A, "a"), LINEAR(RG, "rg"), LINEAR(RGx, "rg"),
    LINEAR(RA, "ra"), LINEAR(RGB, "rgb"), LINEAR(RGBx, "rgb"), LINEAR(RGBA, "rgba"),
    LINEAR(BGRA, "bgra"), LINEAR(ARGB, "argb"), LINEAR(ABGR, "abgr"), LINEAR(INTENSITY, "r"),
    LINEAR(LUMINANCE, "r"), LINEAR(DEPTH, "r"), SRGB(sRGB, "rgb"), SRGB(sRGBx, "rgb"),
    SRGB(sRGBA, "rgba"), SRGB(sBGRA, "bgra"),
};

#define UNPACKED(name, value, is_normalized, bits) {#name, CL_##name, value, is_normalized, (bits) / 8, {bits}, {0}}
/* Channel types whose bits occupy the top of a 16-bit word. Older headers lack their names, so
 * `number` is the enumerant's value. */
#define PADDED(name, number, is_normalized, bits) {#name, number, kuint, is_normalized, 2, {bits}, {16 - (bits)}}
/* In the order of the Khronos CTS's tests. */
const ChannelType channel_types[CHANNEL_TYPE_COUNT] = {
    UNPACKED(SNORM_INT8, kint, true, 8), UNPACKED(SNORM_INT16, kint, true, 16),
    UNPACKED(UNORM_INT8, kuint, true, 8), UNPACKED(UNORM_INT16, kuint, true, 16),
    {"UNORM_SHORT_565", CL_UNORM_SHORT_565, kuint, true, 2, {5, 6, 5}, {11, 5, 0}},
    {"UNORM_SHORT_555", CL_UNORM_SHORT_555, kuint, true, 2, {5, 5, 5}, {10, 5, 0}},
    {"UNORM_INT_101010", CL_UNORM_INT_101010, kuint, true, 4, {10, 10, 10}, {20, 10, 0}},
    UNPACKED(SIGNED_INT8, kint, false, 8), UNPACKED(SIGNED_INT16, kint, false, 16),
    UNPACKED(SIGNED_INT32, kint, false, 32), UNPACKED(UNSIGNED_INT8, kuint, false, 8),
    UNPACKED(UNSIGNED_INT16, kuint, false, 16), UNPACKED(UNSIGNED_INT32, kuint, false, 32),
    UNPACKED(HALF_FLOAT, khalf, false, 16), UNPACKED(FLOAT, kfloat, false, 32),
    {"UNORM_INT_101010_2", CL_UNORM_INT_101010_2, kuint, true, 4, {10, 10, 10, 2}, {22, 12, 2, 0}},
    {"UNORM_INT_2_101010_EXT", UNORM_INT_2_101010, kuint, true, 4, {10, 10, 10, 2}, {0, 10, 20, 30}},
    PADDED(UNORM_INT10X6_EXT, 0x10E1, true, 10), PADDED(UNORM_INT12X4_EXT, 0x10E9, true, 12),
    PADDED(UNORM_INT14X2_EXT, 0x10EA, true, 14), PADDED(UNSIGNED_INT10X6_EXT, 0x10E6, false, 10),
    PADDED(UNSIGNED_INT12X4_EXT, 0x10E7, false, 12), PADDED(UNSIGNED_INT14X2_EXT, 0x10E8, false, 14),
    {"UNORM_INT24", UNORM_INT24, kuint, true, 4, {24}, {0}},
};
/* clang-format on */

static bool is_packed(const ChannelType *channel) {
    return channel->bits[1] > 0;
}

bool is_valid_format(const ChannelOrder *order, const ChannelType *channel) {
    if (order->is_srgb) {
        return channel->type == CL_UNORM_INT8;
    }
    if (channel->type == UNORM_INT24) {
        return order->order == CL_DEPTH;
    }
    if (channel->type == UNORM_INT_2_101010 && order->order == CL_ABGR) {
        return true;
    }
    if (is_packed(channel)) {
        return strcmp(order->channels, channel->bits[3] ? "rgba" : "rgb") == 0;
    }
    const bool is_read_as_float = channel->is_normalized || formats[channel->value_type].is_float;
    switch (order->order) {
    case CL_DEPTH:
        return channel->type == CL_UNORM_INT16 || channel->type == CL_FLOAT;
    case CL_INTENSITY:
    case CL_LUMINANCE:
        return is_read_as_float && !channel->shifts[0];
    default:
        return !channel->shifts[0] || order->order == CL_R || order->order == CL_RG ||
               order->order == CL_RGBA;
    }
}

bool lacks_specified_precision(const ChannelType *channel) {
    return channel->type == CL_UNORM_SHORT_565 || channel->type == CL_UNORM_SHORT_555 ||
           channel->type == UNORM_INT_2_101010;
}

BitField get_bit_field(const ImageConfig *config, int component) {
    const ChannelType *channel = config->channel;
    const char *position = strchr(config->order->channels, "rgba"[component]);
    if (!position) {
        return (BitField){0};
    }
    return is_packed(channel)
               ? (BitField){0, channel->shifts[component], channel->bits[component]}
               : (BitField){(size_t)(position - config->order->channels) * channel->size,
                            channel->shifts[0], channel->bits[0]};
}

Bits load_channel_value(const ChannelType *channel, BitField field, const uint8_t *pixel) {
    const Bits word = load_bits(get_integer_type(channel->size, false), pixel + field.offset, 0);
    const Bits limit = (Bits)1 << field.bits;
    const Bits sign = channel->value_type == kint ? limit / 2 : 0;
    return extend_sign(word >> field.shift & (limit - 1), sign) & UINT32_MAX;
}

void pack_channel_value(const ChannelType *channel, BitField field, uint8_t *pixel, Bits value) {
    const Type word = get_integer_type(channel->size, false);
    const Bits masked = value & (((Bits)1 << field.bits) - 1);
    store_bits(word, pixel + field.offset, 0,
               load_bits(word, pixel + field.offset, 0) | masked << field.shift);
}
