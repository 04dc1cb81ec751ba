/* Image types and formats, and the position of each color component in a pixel. */
#ifndef PLUMBLINE_IMAGE_FORMATS_H
#define PLUMBLINE_IMAGE_FORMATS_H

#include "harness/opencl/opencl.h"
#include "test_common/formats/formats.h"

enum {
    COMPONENT_COUNT = 4,
    IMAGE_TYPE_COUNT = 5,
    CHANNEL_ORDER_COUNT = 19,
    CHANNEL_TYPE_COUNT = 24
};

typedef struct ImageType {
    const char *name;
    cl_mem_object_type type;
    const char *type_infix; /* between "image" and "_t" */
    const char *coordinates;
} ImageType;

typedef struct ChannelOrder {
    const char *name;
    cl_channel_order order;
    const char *channels; /* the letters of "rgba", in memory order */
    bool is_srgb;
} ChannelOrder;

typedef struct ChannelType {
    const char *name;
    cl_channel_type type;
    Type value_type; /* int, uint, half or float */
    bool is_normalized;
    size_t size; /* bytes per channel, or per pixel if packed */
    /* Indexed by component for a packed type. Other types use only element 0. */
    int bits[COMPONENT_COUNT];
    int shifts[COMPONENT_COUNT];
} ChannelType;

extern const ImageType image_types[IMAGE_TYPE_COUNT];
extern const ChannelOrder channel_orders[CHANNEL_ORDER_COUNT];
extern const ChannelType channel_types[CHANNEL_TYPE_COUNT];

typedef enum Access { ACCESS_READ, ACCESS_WRITE, ACCESS_FILL, ACCESS_COUNT } Access;

/* The Signature.user_data of an image operation. */
typedef struct ImageConfig {
    const ImageType *image_type;
    const ChannelOrder *order;
    const ChannelType *channel;
    Access access;
} ImageConfig;

/* The position of a color component in a pixel. `offset` is in bytes; `bits` is 0 if the format
 * lacks the component. */
typedef struct BitField {
    size_t offset;
    int shift;
    int bits;
} BitField;

/* Channel types of extensions, which older headers lack. */
enum { UNORM_INT24 = 0x10DF, UNORM_INT_2_101010 = 0x10E5 };

bool is_valid_format(const ChannelOrder *order, const ChannelType *channel);

/* True for the normalized types whose conversions OpenCL C 8.3 does not cover. */
bool lacks_specified_precision(const ChannelType *channel);

BitField get_bit_field(const ImageConfig *config, int component);

/* Sign-extends a signed channel value to 32 bits. */
Bits load_channel_value(const ChannelType *channel, BitField field, const uint8_t *pixel);

/* ORs `value` into `field` of `pixel`, whose bits must be zero. */
void pack_channel_value(const ChannelType *channel, BitField field, uint8_t *pixel, Bits value);

#endif
