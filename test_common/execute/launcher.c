#include "test_common/execute/launcher.h"

#include <stdlib.h>

#include "test_common/inputs/operand_mode.h"

enum { MAX_CPU_LOCAL_SIZE = 1024 };

/* A CPU device has an overhead for each work-group, so it gets larger ones. The exception is a
 * build option, which can multiply the private variables that a driver keeps on one stack for the
 * entire work-group. */
static size_t get_max_local_size(const Device *device, const KernelSpec *kernel_spec, int width) {
    if (kernel_spec->signature.operand_mode.literals) {
        return GRANULE_GROUP_SIZE / LITERAL_CALLS;
    }
    const size_t calls = GRANULE_LANES / (size_t)get_lanes_per_call(&kernel_spec->signature, width);
    return device->is_cpu && !kernel_spec->build_options
               ? MIN(calls & (0 - calls), (size_t)MAX_CPU_LOCAL_SIZE)
               : GRANULE_GROUP_SIZE;
}

/* All of a kernel's launches use one local size, since some drivers recompile for each size. */
static size_t choose_local_size(const Device *device, const KernelSpec *kernel_spec,
                                KernelEntry entry, int width, size_t item_count) {
    size_t local_size =
        entry.local_size ? entry.local_size : get_max_local_size(device, kernel_spec, width);
    while (local_size > 1 &&
           (local_size > entry.program->work_group_limit ||
            (!entry.local_size && item_count % local_size) ||
            2 * local_size * kernel_spec->local_bytes > device->limits.local_bytes)) {
        local_size /= 2;
    }
    return local_size;
}

/* The output of a device with dedicated memory is read into a staging buffer that stays mapped.
 * Drivers pin such buffers, and can then copy at the full speed of the bus. */
static cl_mem get_host_visible_buffer(const Launcher *launcher) {
    return launcher->fills_on_host ? launcher->output.handle : launcher->staging.handle;
}

static bool unmap_output(Launcher *launcher, StringBuffer *error) {
    void *mapped = launcher->mapped;
    launcher->mapped = NULL;
    launcher->mapped_size = 0;
    return !mapped || CL_CALL(error, clEnqueueUnmapMemObject, launcher->queue,
                              get_host_visible_buffer(launcher), mapped, 0, NULL, NULL);
}

static bool map_output(Launcher *launcher, size_t size, StringBuffer *error) {
    if (launcher->mapped_size >= size) {
        return true;
    }
    if (!unmap_output(launcher, error)) {
        return false;
    }
    cl_int status = CL_SUCCESS;
    void *mapped = clEnqueueMapBuffer(launcher->queue, get_host_visible_buffer(launcher), CL_TRUE,
                                      CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &status);
    if (!check_cl_status(status, "clEnqueueMapBuffer", error)) {
        return false;
    }
    launcher->mapped = mapped;
    launcher->mapped_size = size;
    return true;
}

static bool read_output(Launcher *launcher, size_t size, StringBuffer *error) {
    return map_output(launcher, size, error) &&
           (launcher->fills_on_host ||
            CL_CALL(error, clEnqueueReadBuffer, launcher->queue, launcher->output.handle, CL_TRUE,
                    0, size, launcher->mapped, 0, NULL, NULL));
}

static void release_buffer(Buffer *buffer) {
    if (buffer->handle) {
        CL_CLEAN_UP(clReleaseMemObject, buffer->handle);
    }
    *buffer = (Buffer){0};
}

static bool replace_buffer(const Device *device, Buffer *buffer, cl_mem_flags flags, size_t size,
                           StringBuffer *error) {
    cl_int status = CL_SUCCESS;
    release_buffer(buffer);
    *buffer = (Buffer){clCreateBuffer(device->context, flags, size, NULL, &status), size};
    return check_cl_status(status, "clCreateBuffer", error);
}

bool open_queue(Launcher *launcher, StringBuffer *error) {
    const Device *device = launcher->device;
    cl_int status = CL_SUCCESS;
    if (!launcher->queue) {
        launcher->queue = clCreateCommandQueue(device->context, device->address.id, 0, &status);
    }
    return check_cl_status(status, "clCreateCommandQueue", error);
}

static bool replace_output(Launcher *launcher, size_t size, StringBuffer *error) {
    return unmap_output(launcher, error) &&
           replace_buffer(launcher->device, &launcher->output, CL_MEM_READ_WRITE, size, error) &&
           (launcher->fills_on_host || replace_buffer(launcher->device, &launcher->staging,
                                                      CL_MEM_ALLOC_HOST_PTR, size, error));
}

static bool reserve_buffers(Launcher *launcher, const KernelSpec *kernel_spec, size_t input_size,
                            size_t output_size, StringBuffer *error) {
    const Device *device = launcher->device;
    if (!launcher->vec3_staging && (kernel_spec->operand_layouts[0].pads_triples ||
                                    kernel_spec->result_layouts[0].pads_triples)) {
        launcher->vec3_staging = allocate_aligned(get_padded_size(TILE_LANES));
    }
    const bool input_fits = input_size <= launcher->input.size &&
                            launcher->input.size <= get_max_input_size(device, kernel_spec);
    return open_queue(launcher, error) &&
           (input_fits ||
            replace_buffer(device, &launcher->input, CL_MEM_READ_ONLY, input_size, error)) &&
           (output_size <= launcher->output.size || replace_output(launcher, output_size, error));
}

static bool poison_output(Launcher *launcher, size_t size, uint8_t poison, StringBuffer *error) {
    if (!launcher->fills_on_host) {
        const uint32_t pattern = UINT32_MAX / 255 * poison;
        return launcher->skips_verification ||
               CL_CALL(error, clEnqueueFillBuffer, launcher->queue, launcher->output.handle,
                       &pattern, sizeof pattern, 0, size, 0, NULL, NULL);
    }
    if (!launcher->skips_verification) {
        if (!map_output(launcher, size, error)) {
            return false;
        }
        memset(launcher->mapped, poison, size);
    }
    return unmap_output(launcher, error);
}

/* The verifier reads the host's copy, so a driver that overwrites its inputs cannot hide an error.
 */
static bool upload_inputs(Launcher *launcher, const KernelSpec *kernel_spec, const Slice *slice,
                          const void *const planes[MAX_OPERANDS], StringBuffer *error) {
    const LaunchLayout *layout = &slice->layout;
    const size_t lanes = slice->count;
    bool ok = true;
    for (int k = 0; ok && k < kernel_spec->signature.operand_count; k++) {
        ok = CL_CALL(error, clEnqueueWriteBuffer, launcher->queue, launcher->input.handle, CL_FALSE,
                     layout->operands[k], lanes * formats[kernel_spec->signature.operands[k]].size,
                     planes[k], 0, NULL, NULL);
    }
    if (!ok || !layout->padded_operand) {
        return ok;
    }
    const uint16_t *halves = planes[0];
    uint16_t *vec3_staging = launcher->vec3_staging + slice->first / 3 * 4;
    for (size_t i = 0; i < lanes / 3; i++) {
        memcpy(vec3_staging + 4 * i, halves + 3 * i, 3 * sizeof(uint16_t));
        vec3_staging[4 * i + 3] = (uint16_t)~halves[3 * i + 2];
    }
    return CL_CALL(error, clEnqueueWriteBuffer, launcher->queue, launcher->input.handle, CL_FALSE,
                   layout->padded_operand, get_padded_size(lanes), vec3_staging, 0, NULL, NULL);
}

static LaunchConfig compute_launch_config(const Device *device, const KernelSpec *kernel_spec,
                                          KernelEntry entry, const LaunchLayout *layout, int w,
                                          size_t lanes) {
    cl_uint8 params = {.s = {0}};
    for (int k = 0; k < MAX_OPERANDS; k++) {
        params.s[k] = (cl_uint)layout->operands[k];
    }
    if (is_padded(kernel_spec->operand_layouts[0], get_width(w))) {
        params.s[0] = (cl_uint)layout->padded_operand;
    }
    for (int r = 0; r < MAX_RESULTS; r++) {
        params.s[FIRST_RESULT_SLOT + r] = (cl_uint)layout->results[w][r].start;
    }
    params.s[ENTRY_INDEX_SLOT] = entry.index;
    memcpy(&params.s[ENTRY_INDEX_SLOT + 1], entry.user_params, sizeof entry.user_params);
    const size_t stride = (size_t)get_lanes_per_call(&kernel_spec->signature, get_width(w));
    const size_t item_count =
        entry.global_size
            ? entry.global_size
            : lanes / stride / get_calls_per_item(&kernel_spec->signature, get_width(w));
    const size_t local_size =
        choose_local_size(device, kernel_spec, entry, get_width(w), item_count);
    return (LaunchConfig){params,
                          round_up(item_count, local_size),
                          local_size,
                          layout->input_size,
                          layout->output_size,
                          stride + is_padded(kernel_spec->operand_layouts[0], get_width(w)),
                          stride + is_padded(kernel_spec->result_layouts[0], get_width(w))};
}

static bool enqueue_width(Launcher *launcher, const KernelSpec *kernel_spec, KernelEntry entry,
                          const Slice *slice, int w, StringBuffer *error) {
    const LaunchConfig launch_config = compute_launch_config(launcher->device, kernel_spec, entry,
                                                             &slice->layout, w, slice->count);
    cl_kernel kernel = entry.program->kernels[w];
    uv_mutex_lock(&entry.program->argument_lock);
    const bool ok =
        CL_CALL(error, clSetKernelArg, kernel, 0, sizeof(cl_mem), &launcher->input.handle) &&
        CL_CALL(error, clSetKernelArg, kernel, 1, sizeof(cl_mem), &launcher->output.handle) &&
        CL_CALL(error, clSetKernelArg, kernel, 2, sizeof launch_config.params,
                &launch_config.params) &&
        (!kernel_spec->local_bytes ||
         CL_CALL(error, clSetKernelArg, kernel, 3,
                 launch_config.local_size * kernel_spec->local_bytes, NULL)) &&
        CL_CALL(error, clEnqueueNDRangeKernel, launcher->queue, kernel, 1, NULL,
                &launch_config.global_size, &launch_config.local_size, 0, NULL, NULL);
    uv_mutex_unlock(&entry.program->argument_lock);
    return ok;
}

static void collect_results(Launcher *launcher, const KernelSpec *kernel_spec,
                            const LaunchLayout *layout, int w, Results *results) {
    uint8_t guard[GUARD_BYTES];
    memset(guard, results->poison, sizeof guard);
    for (int r = 0; r < kernel_spec->signature.result_count; r++) {
        const uint8_t *start = launcher->mapped + layout->results[w][r].start;
        const uint8_t *end = launcher->mapped + layout->results[w][r].end;
        if (memcmp(start - GUARD_BYTES, guard, GUARD_BYTES) != 0 ||
            memcmp(end, guard, GUARD_BYTES) != 0) {
            results->guard_violation_widths |= 1U << w;
        }
        results->planes[w][r] = start;
        if (is_padded(kernel_spec->result_layouts[r], get_width(w))) {
            for (size_t i = 0; i < results->count / 3; i++) {
                memcpy(launcher->vec3_staging + 3 * i, start + 8 * i, 4 * sizeof(uint16_t));
            }
            results->planes[w][r] = launcher->vec3_staging;
        }
    }
}

bool launch_kernels(Launcher *launcher, KernelEntry entry, const Tile *tile, Results *results,
                    StringBuffer *error) {
    const KernelSpec *kernel_spec = entry.kernel_spec;
    const unsigned widths = entry.widths;
    const size_t shift =
        1 + (size_t)((results->first / GRANULE_LANES + 7 * tile->id.number) % (MAX_WIDTH - 1));
    const LaunchLayout layout = compute_layout(kernel_spec, widths, results->count, shift);
    Slice slice = {.count = count_slice_lanes(launcher->device, kernel_spec, results->count)};
    slice.layout = compute_layout(kernel_spec, widths, slice.count, shift);
    bool ok = reserve_buffers(launcher, kernel_spec, slice.layout.input_size, layout.output_size,
                              error) &&
              poison_output(launcher, layout.output_size, results->poison, error);
    for (; ok && slice.first < results->count; slice.first += slice.count) {
        const void *planes[MAX_OPERANDS];
        get_input_planes(&kernel_spec->signature, tile, results->first + slice.first, planes);
        set_slice_result_offsets(&slice, kernel_spec, &layout);
        ok = upload_inputs(launcher, kernel_spec, &slice, planes, error);
        for (int w = 0; ok && w < WIDTH_COUNT; w++) {
            ok =
                !(widths >> w & 1) || enqueue_width(launcher, kernel_spec, entry, &slice, w, error);
        }
    }
    ok = ok && read_output(launcher, layout.output_size, error);
    if (!ok) {
        release_launcher(launcher);
    }
    results->widths = widths;
    results->guard_violation_widths = 0;
    for (int w = 0; ok && w < WIDTH_COUNT; w++) {
        if (widths >> w & 1) {
            collect_results(launcher, kernel_spec, &layout, w, results);
            launcher->last_config = compute_launch_config(launcher->device, kernel_spec, entry,
                                                          &layout, w, results->count);
        }
    }
    return ok;
}

void release_launcher(Launcher *launcher) {
    StringBuffer ignored = {0};
    bool is_idle = true;
    if (launcher->queue) {
        unmap_output(launcher, &ignored);
        is_idle = CL_CALL(&ignored, clFinish, launcher->queue);
        CL_CLEAN_UP(clReleaseCommandQueue, launcher->queue);
    }
    release_buffer(&launcher->input);
    release_buffer(&launcher->output);
    release_buffer(&launcher->staging);
    /* If clFinish failed, a pending write may still read vec3_staging. */
    if (is_idle) {
        free_aligned(launcher->vec3_staging);
    }
    free_string(&ignored);
    *launcher = (Launcher){.device = launcher->device,
                           .simd = launcher->simd,
                           .fills_on_host = launcher->fills_on_host,
                           .skips_verification = launcher->skips_verification,
                           .scratch_tile = launcher->scratch_tile};
}
