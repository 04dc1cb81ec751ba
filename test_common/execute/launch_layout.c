#include "test_common/execute/launch_layout.h"

#include "test_common/inputs/tiles.h"

/* A CPU device shares the host's caches, so a launch is faster if its buffers fit in them. */
enum { MAX_CPU_LAUNCH_BYTES = 6 << 20 };

/* A multiple of both BLOCK_LANES and the vector width 3. */
enum { MIN_LAUNCH_LANES = 3 * BLOCK_LANES };

bool is_padded(BufferLayout layout, int width) {
    return width == 3 && layout.pads_triples;
}

size_t get_padded_size(size_t lanes) {
    return lanes / 3 * 4 * sizeof(uint16_t);
}

static size_t get_result_size(const KernelSpec *kernel_spec, int result, int width, size_t lanes) {
    return is_padded(kernel_spec->result_layouts[result], width)
               ? get_padded_size(lanes)
               : lanes * formats[kernel_spec->signature.results[result]].size;
}

static size_t get_misalignment(BufferLayout layout, Type type, size_t shift) {
    return layout.is_unaligned ? shift * formats[type].size : 0;
}

LaunchLayout compute_layout(const KernelSpec *kernel_spec, unsigned widths, size_t lanes,
                            size_t shift) {
    LaunchLayout layout = {0};
    for (int k = 0; k < kernel_spec->signature.operand_count; k++) {
        const Type type = kernel_spec->signature.operands[k];
        layout.operands[k] =
            layout.input_size + get_misalignment(kernel_spec->operand_layouts[k], type, shift);
        layout.input_size = round_up(layout.operands[k] + lanes * formats[type].size, GUARD_BYTES);
    }
    if (is_padded(kernel_spec->operand_layouts[0], 3)) {
        layout.padded_operand = layout.input_size;
        layout.input_size += get_padded_size(lanes);
    }
    for (int w = 0; w < WIDTH_COUNT; w++) {
        for (int r = 0; widths >> w & 1 && r < kernel_spec->signature.result_count; r++) {
            const Type type = kernel_spec->signature.results[r];
            const size_t start = layout.output_size + GUARD_BYTES +
                                 get_misalignment(kernel_spec->result_layouts[r], type, shift);
            layout.results[w][r].start = start;
            layout.results[w][r].end = start + get_result_size(kernel_spec, r, get_width(w), lanes);
            layout.output_size = round_up(layout.results[w][r].end + GUARD_BYTES, GUARD_BYTES);
        }
    }
    return layout;
}

static bool has_unaligned_plane(const KernelSpec *kernel_spec) {
    bool found = false;
    for (int k = 0; k < MAX_OPERANDS; k++) {
        found |= kernel_spec->operand_layouts[k].is_unaligned;
    }
    for (int r = 0; r < MAX_RESULTS; r++) {
        found |= kernel_spec->result_layouts[r].is_unaligned;
    }
    return found;
}

cl_ulong get_max_input_size(const Device *device, const KernelSpec *kernel_spec) {
    const DeviceLimits *limits = &device->limits;
    return MIN(limits->allocation_bytes,
               kernel_spec->has_constant_input ? limits->constant_bytes : CL_ULONG_MAX);
}

size_t get_lanes_per_launch(const Device *device, const KernelSpec *kernel_spec) {
    if (kernel_spec->max_lanes) {
        return kernel_spec->max_lanes;
    }
    const cl_ulong cache_limit = device->is_cpu ? MAX_CPU_LAUNCH_BYTES : CL_ULONG_MAX;
    size_t lanes = has_unaligned_plane(kernel_spec) ? GRANULE_LANES : TILE_LANES;
    for (; lanes > MIN_LAUNCH_LANES; lanes /= 2) {
        const LaunchLayout layout =
            compute_layout(kernel_spec, kernel_spec->signature.widths, lanes, MAX_WIDTH);
        if (layout.input_size <= get_max_input_size(device, kernel_spec) &&
            layout.output_size <= device->limits.allocation_bytes &&
            layout.input_size + layout.output_size <=
                MIN(cache_limit, device->limits.global_bytes / 4)) {
            break;
        }
    }
    return lanes;
}

size_t count_slice_lanes(const Device *device, const KernelSpec *kernel_spec, size_t lanes) {
    while (kernel_spec->has_constant_input && lanes / 2 % WIDTH_LCM == 0 &&
           compute_layout(kernel_spec, 0, lanes, MAX_WIDTH).input_size >
               get_max_input_size(device, kernel_spec)) {
        lanes /= 2;
    }
    return lanes;
}

void set_slice_result_offsets(Slice *slice, const KernelSpec *kernel_spec,
                              const LaunchLayout *launch_layout) {
    slice->layout.output_size = launch_layout->output_size;
    for (int w = 0; w < WIDTH_COUNT; w++) {
        for (int r = 0; r < kernel_spec->signature.result_count; r++) {
            slice->layout.results[w][r].start =
                launch_layout->results[w][r].start +
                get_result_size(kernel_spec, r, get_width(w), slice->first);
        }
    }
}
