/* Where a launch's planes lie in the input and output buffers, and how many lanes fit. */
#ifndef PLUMBLINE_LAUNCH_LAYOUT_H
#define PLUMBLINE_LAUNCH_LAYOUT_H

#include "harness/opencl/device.h"
#include "test_common/codegen/kernel_spec.h"

/* The poisoned bytes on each side of a result plane, which detect out-of-bounds stores. */
enum { GUARD_BYTES = 256 };

/* Byte offsets into the input and output buffers. Each result plane has guard bytes on both sides.
 */
typedef struct LaunchLayout {
    size_t operands[MAX_OPERANDS];
    size_t padded_operand;
    size_t input_size;
    struct {
        size_t start;
        size_t end;
    } results[WIDTH_COUNT][MAX_RESULTS];
    size_t output_size;
} LaunchLayout;

/* The lanes of a launch whose operands are in the input buffer together. */
typedef struct Slice {
    size_t first; /* relative to the launch */
    size_t count;
    LaunchLayout layout;
} Slice;

/* The maximum lane count of one launch on `device`: KernelSpec.max_lanes if set, and otherwise a
 * multiple or a divisor of GRANULE_LANES. */
size_t get_lanes_per_launch(const Device *device, const KernelSpec *kernel_spec);

/* Whether each half3 of the plane occupies four elements. */
bool is_padded(BufferLayout layout, int width);

size_t get_padded_size(size_t lanes);

/* A plane with BufferLayout.is_unaligned starts `shift` elements past an aligned offset. */
LaunchLayout compute_layout(const KernelSpec *kernel_spec, unsigned widths, size_t lanes,
                            size_t shift);

cl_ulong get_max_input_size(const Device *device, const KernelSpec *kernel_spec);

/* The lane count of each Slice. A constant buffer may hold only 1 KB, which is less than the
 * operands of the smallest launch. */
size_t count_slice_lanes(const Device *device, const KernelSpec *kernel_spec, size_t lanes);

/* Every slice stores into the result planes of `launch_layout`. */
void set_slice_result_offsets(Slice *slice, const KernelSpec *kernel_spec,
                              const LaunchLayout *launch_layout);

#endif
