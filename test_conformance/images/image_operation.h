/* The Operation for one ImageConfig. A channel value is the number stored in a pixel; a color is
 * the number that a kernel reads or writes. The operands are the channel value (for a read) or the
 * color (for a write or fill), the maximum channel value, and whether the channel is sRGB. */
#ifndef PLUMBLINE_IMAGE_OPERATION_H
#define PLUMBLINE_IMAGE_OPERATION_H

#include "test_common/catalog/operation.h"
#include "test_common/exact.h"
#include "test_conformance/images/image_formats.h"

/* `config` must outlive the returned Operation. */
Operation make_image_operation(const ImageConfig *config);

void fill_image_tile(Tile *tile, const AccuracySpec *accuracy);

/* Like fill_image_tile, but generates only colors that the format represents exactly. */
void fill_representable_tile(Tile *tile, const AccuracySpec *accuracy);

/* Sets `normalized` to the linear intensity of the sRGB channel value `value` (0 to 255), which may
 * be fractional. */
void decode_srgb(mpfr_t normalized, double value);

/* Returns the bits of the float nearest to the normalized value of the channel value `value`. */
Bits normalize_channel_value(double value, double max_value, bool is_srgb);

#endif
