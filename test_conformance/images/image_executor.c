#include "test_conformance/images/image_executor.h"

#include <assert.h>
#include <stdlib.h>

#include "test_conformance/images/image_formats.h"
#include "test_conformance/images/write_references.h"

enum {
    WIDTH_4_INDEX = 3,
    MAX_PIXEL_BYTES = COMPONENT_COUNT * sizeof(cl_float),
    ROW_PIXELS = ROW_LANES / COMPONENT_COUNT,
    SHORT_ROW_PIXELS = ROW_PIXELS / 16,
    SLICE_ROWS = 8,
    LOCAL_SIZE = 32
};
static_assert(ROW_PIXELS <= 2048, "the embedded profile guarantees an image width of only 2048");
static_assert(SHORT_ROW_PIXELS % LOCAL_SIZE == 0 && ROW_PIXELS % LOCAL_SIZE == 0,
              "the image width must be a multiple of LOCAL_SIZE");
static_assert(ROW_PIXELS % (SHORT_ROW_PIXELS * SLICE_ROWS) == 0,
              "ROW_PIXELS must fill an integer number of slices");

static cl_image_format get_image_format(const ImageConfig *config) {
    return (cl_image_format){config->order->order, config->channel->type};
}

static cl_mem_flags get_memory_flags(const ImageConfig *config) {
    return config->access == ACCESS_READ ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
}

static const char *get_required_write_extension(cl_mem_object_type image_type,
                                                const Capabilities *capabilities) {
    if (image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY && capabilities->embedded &&
        capabilities->language_version < 200) {
        return "cles_khr_2d_image_array_writes";
    }
    return image_type == CL_MEM_OBJECT_IMAGE3D ? "cl_khr_3d_image_writes" : NULL;
}

static bool query_format(const Device *device, const ImageConfig *config, bool *is_reported,
                         StringBuffer *error) {
    cl_uint count = 0;
    if (!CL_CALL(error, clGetSupportedImageFormats, device->context, get_memory_flags(config),
                 config->image_type->type, 0, NULL, &count)) {
        return false;
    }
    const cl_image_format format = get_image_format(config);
    cl_image_format *reported = allocate_zeroed((size_t)count + 1, sizeof format);
    const bool ok = !count || CL_CALL(error, clGetSupportedImageFormats, device->context,
                                      get_memory_flags(config), config->image_type->type, count,
                                      reported, NULL);
    *is_reported = false;
    for (size_t i = 0; i < count; i++) {
        *is_reported |= memcmp(&reported[i], &format, sizeof format) == 0;
    }
    free(reported);
    return ok;
}

/* Appends to `reason` why the device cannot run `config`, or nothing if it can. Returns false, and
 * sets `error`, if an OpenCL query fails. */
static bool check_support(const Device *device, const ImageConfig *config, StringBuffer *reason,
                          StringBuffer *error) {
    const Capabilities *capabilities = &device->capabilities;
    const bool is_optional_3d = config->image_type->type == CL_MEM_OBJECT_IMAGE3D &&
                                capabilities->embedded && capabilities->version < 200;
    const char *extension = get_required_write_extension(config->image_type->type, capabilities);
    size_t max_depth = 1;
    bool is_reported = false;
    if (!capabilities->has_images) {
        append_format(reason, "CL_DEVICE_IMAGE_SUPPORT is CL_FALSE");
    } else if ((is_optional_3d &&
                !CL_CALL(error, clGetDeviceInfo, device->address.id, CL_DEVICE_IMAGE3D_MAX_DEPTH,
                         sizeof max_depth, &max_depth, NULL)) ||
               (max_depth && !query_format(device, config, &is_reported, error))) {
        return false;
    } else if (!max_depth) {
        append_format(reason, "CL_DEVICE_IMAGE3D_MAX_DEPTH is 0");
    } else if (!is_reported) {
        append_format(reason,
                      "clGetSupportedImageFormats does not list CL_%s with CL_%s for %s %s images",
                      config->order->name, config->channel->name,
                      config->access == ACCESS_READ ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY",
                      config->image_type->name);
    } else if (config->channel->type == UNORM_INT24) {
        append_format(reason, "OpenCL does not specify the memory layout of CL_UNORM_INT24");
    } else if (config->access == ACCESS_WRITE && extension &&
               !has_feature(capabilities, extension)) {
        append_format(reason, "CL_DEVICE_EXTENSIONS does not include %s", extension);
    }
    return true;
}

/* If a query fails, the case is not skipped, and its launch reports the error. */
static void get_skip_reason(StringBuffer *reason, const KernelSpec *kernel_spec,
                            const Device *device) {
    StringBuffer error = {0};
    (void)check_support(device, kernel_spec->signature.user_data, reason, &error);
    free_string(&error);
}

static void write_kernel(StringBuffer *source, const KernelSpec *kernel_spec,
                         const Device *device) {
    static const char *const extensions[] = {"cl_khr_3d_image_writes", "cl_khr_depth_images"};
    const ImageConfig *config = kernel_spec->signature.user_data;
    const bool is_read = config->access == ACCESS_READ;
    const bool is_depth = config->order->order == CL_DEPTH;
    const char *color_type =
        formats[is_read ? kernel_spec->signature.results[0] : kernel_spec->signature.operands[0]]
            .name;
    const char *suffix = *color_type == 'f' ? "f" : *color_type == 'i' ? "i" : "ui";
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (has_feature(&device->capabilities, extensions[i])) {
            append_format(source, "#pragma OPENCL EXTENSION %s : enable\n", extensions[i]);
        }
    }
    append_format(
        source,
        "constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | "
        "CLK_FILTER_NEAREST;\n"
        "kernel void " KERNEL_NAME_FORMAT "(global %s4 *colours, %s_only image%s%s_t image) {\n"
        "    const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);\n"
        "    const size_t i = at.x + get_global_size(0) * (at.y + get_global_size(1) * at.z);\n",
        COMPONENT_COUNT, color_type, config->access == ACCESS_WRITE ? "write" : "read",
        config->image_type->type_infix, is_depth ? "_depth" : "");
    if (is_read) {
        append_format(source, "    colours[i] = read_image%s(image, nearest, %s);\n", suffix,
                      config->image_type->coordinates);
    } else if (config->access == ACCESS_WRITE) {
        append_format(source, "    write_image%s(image, %s, colours[i]%s);\n", suffix,
                      config->image_type->coordinates, is_depth ? ".x" : "");
    }
    append_format(source, "}\n");
}

/* The parameters and OpenCL objects of one launch. */
typedef struct ImageLaunch {
    Launcher *launcher;
    const ImageConfig *config;
    StringBuffer *error;
    size_t pixel_count;
    size_t extent[3];
    size_t pixel_size;
    cl_mem image;
    cl_mem colors;
    uint8_t *host_pixels;
} ImageLaunch;

static bool create_objects(ImageLaunch *image_launch) {
    cl_context context = image_launch->launcher->device->context;
    const cl_mem_object_type type = image_launch->config->image_type->type;
    const bool has_slices = type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    const size_t width = has_slices ? SHORT_ROW_PIXELS
                         : image_launch->pixel_count > ROW_PIXELS || type == CL_MEM_OBJECT_IMAGE1D
                             ? ROW_PIXELS
                             : SHORT_ROW_PIXELS;
    const size_t height = has_slices ? SLICE_ROWS : image_launch->pixel_count / width;
    memcpy(image_launch->extent,
           (size_t[]){width, height, image_launch->pixel_count / width / height},
           sizeof image_launch->extent);
    const cl_image_format format = get_image_format(image_launch->config);
    const cl_image_desc description = {.image_type = type,
                                       .image_width = width,
                                       .image_height = height,
                                       .image_depth = image_launch->extent[2],
                                       .image_array_size =
                                           has_slices ? image_launch->extent[2] : height};
    cl_int status = CL_SUCCESS;
    image_launch->image = clCreateImage(context, get_memory_flags(image_launch->config), &format,
                                        &description, NULL, &status);
    if (!check_cl_status(status, "clCreateImage", image_launch->error)) {
        return false;
    }
    image_launch->colors = clCreateBuffer(
        context, CL_MEM_READ_WRITE, image_launch->pixel_count * MAX_PIXEL_BYTES, NULL, &status);
    const bool ok = check_cl_status(status, "clCreateBuffer", image_launch->error) &&
                    CL_CALL(image_launch->error, clGetImageInfo, image_launch->image,
                            CL_IMAGE_ELEMENT_SIZE, sizeof(size_t), &image_launch->pixel_size, NULL);
    if (ok && image_launch->pixel_size > MAX_PIXEL_BYTES) {
        append_format(image_launch->error, "CL_IMAGE_ELEMENT_SIZE is %zu",
                      image_launch->pixel_size);
    }
    return ok && image_launch->pixel_size <= MAX_PIXEL_BYTES;
}

static const size_t ORIGIN[3];

static bool upload_image_and_colors(const ImageLaunch *image_launch, const void *colors) {
    cl_command_queue queue = image_launch->launcher->queue;
    return CL_CALL(image_launch->error, clEnqueueWriteImage, queue, image_launch->image, CL_TRUE,
                   ORIGIN, image_launch->extent, 0, 0, image_launch->host_pixels, 0, NULL, NULL) &&
           CL_CALL(image_launch->error, clEnqueueWriteBuffer, queue, image_launch->colors, CL_TRUE,
                   0, image_launch->pixel_count * MAX_PIXEL_BYTES, colors, 0, NULL, NULL);
}

static bool run_kernel(const ImageLaunch *image_launch, Program *program) {
    cl_kernel kernel = program->kernels[WIDTH_4_INDEX];
    const size_t local_size[3] = {program->work_group_limit >= LOCAL_SIZE ? LOCAL_SIZE : 1, 1, 1};
    uv_mutex_lock(&program->argument_lock);
    const bool ok =
        CL_CALL(image_launch->error, clSetKernelArg, kernel, 0, sizeof(cl_mem),
                &image_launch->colors) &&
        CL_CALL(image_launch->error, clSetKernelArg, kernel, 1, sizeof(cl_mem),
                &image_launch->image) &&
        CL_CALL(image_launch->error, clEnqueueNDRangeKernel, image_launch->launcher->queue, kernel,
                3, NULL, image_launch->extent, local_size, 0, NULL, NULL);
    uv_mutex_unlock(&program->argument_lock);
    return ok;
}

/* Calls clEnqueueFillImage once for each of the first `count` pixels. */
static bool fill_pixels(const ImageLaunch *image_launch, const uint8_t *colors, size_t count) {
    const size_t *extent = image_launch->extent;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const size_t origin[3] = {i % extent[0], i / extent[0] % extent[1],
                                  i / extent[0] / extent[1]};
        ok = CL_CALL(image_launch->error, clEnqueueFillImage, image_launch->launcher->queue,
                     image_launch->image, colors + i * MAX_PIXEL_BYTES, origin, (size_t[]){1, 1, 1},
                     0, NULL, NULL);
    }
    return ok;
}

static bool read_colors(const ImageLaunch *image_launch, Program *program, const void *values,
                        uint8_t poison, void *colors) {
    const ChannelType *channel = image_launch->config->channel;
    for (int component = 0; component < COMPONENT_COUNT; component++) {
        const BitField field = get_bit_field(image_launch->config, component);
        for (size_t i = 0; field.bits && i < image_launch->pixel_count; i++) {
            pack_channel_value(
                channel, field, image_launch->host_pixels + i * image_launch->pixel_size,
                load_bits(channel->value_type, values, i * COMPONENT_COUNT + (size_t)component));
        }
    }
    return upload_image_and_colors(
               image_launch, memset(colors, poison, image_launch->pixel_count * MAX_PIXEL_BYTES)) &&
           run_kernel(image_launch, program) &&
           CL_CALL(image_launch->error, clEnqueueReadBuffer, image_launch->launcher->queue,
                   image_launch->colors, CL_TRUE, 0, image_launch->pixel_count * MAX_PIXEL_BYTES,
                   colors, 0, NULL, NULL);
}

static bool write_colors(const ImageLaunch *image_launch, Program *program, const void *colors,
                         size_t checked_pixel_count, uint8_t poison, void *values) {
    const ChannelType *channel = image_launch->config->channel;
    memset(image_launch->host_pixels, poison, image_launch->pixel_count * image_launch->pixel_size);
    const bool ok = upload_image_and_colors(image_launch, colors) &&
                    (image_launch->config->access == ACCESS_FILL
                         ? fill_pixels(image_launch, colors, checked_pixel_count)
                         : run_kernel(image_launch, program)) &&
                    CL_CALL(image_launch->error, clEnqueueReadImage, image_launch->launcher->queue,
                            image_launch->image, CL_TRUE, ORIGIN, image_launch->extent, 0, 0,
                            image_launch->host_pixels, 0, NULL, NULL);
    memset(values, 0, image_launch->pixel_count * MAX_PIXEL_BYTES);
    for (int component = 0; component < COMPONENT_COUNT; component++) {
        const BitField field = get_bit_field(image_launch->config, component);
        for (size_t i = 0; field.bits && i < image_launch->pixel_count; i++) {
            store_bits(
                channel->value_type, values, i * COMPONENT_COUNT + (size_t)component,
                load_channel_value(channel, field,
                                   image_launch->host_pixels + i * image_launch->pixel_size));
        }
    }
    return ok;
}

static bool launch_image(Launcher *launcher, const AccuracySpec *accuracy, KernelEntry entry,
                         Tile *tile, Results *results, StringBuffer *error) {
    const Signature *signature = &accuracy->signature;
    ImageLaunch image_launch = {.launcher = launcher,
                                .config = signature->user_data,
                                .error = error,
                                .pixel_count = results->count / COMPONENT_COUNT};
    image_launch.host_pixels = allocate_zeroed(image_launch.pixel_count + 1, MAX_PIXEL_BYTES);
    resize_tile(&launcher->scratch_tile, results->count);
    const void *operands =
        get_lane_address(signature->operands[0], tile->planes[0], results->first);
    const size_t checked_pixel_count =
        MIN(image_launch.pixel_count,
            (tile->end_checked - results->first + COMPONENT_COUNT - 1) / COMPONENT_COUNT);
    void *actual = launcher->scratch_tile.planes[0];
    const bool ok =
        check_support(launcher->device, image_launch.config, error, error) && !error->length &&
        open_queue(launcher, error) && create_objects(&image_launch) &&
        (image_launch.config->access == ACCESS_READ
             ? read_colors(&image_launch, entry.program, operands, results->poison, actual)
             : write_colors(&image_launch, entry.program, operands, checked_pixel_count,
                            results->poison, actual));
    if (!ok) {
        release_launcher(launcher);
    }
    if (image_launch.image) {
        CL_CLEAN_UP(clReleaseMemObject, image_launch.image);
    }
    if (image_launch.colors) {
        CL_CLEAN_UP(clReleaseMemObject, image_launch.colors);
    }
    free(image_launch.host_pixels);
    results->widths = entry.widths;
    results->planes[WIDTH_4_INDEX][0] = actual;
    if (ok && image_launch.config->access == ACCESS_WRITE &&
        image_launch.config->channel->value_type == khalf) {
        results->executor_violation = find_mixed_rounding(tile, results, WIDTH_4_INDEX);
    }
    return ok;
}

const Executor image_executor = {
    .get_skip_reason = get_skip_reason, .write_program = write_kernel, .launch = launch_image};
