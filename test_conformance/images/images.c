/* Conversions between the channel values of an image and the colors of a kernel. */
#include <stdio.h>
#include <stdlib.h>

#include "test_common/suite/routes.h"
#include "test_conformance/images/image_operation.h"
#include "test_conformance/suites.h"

static const char *const access_names[ACCESS_COUNT] = {"read", "write", "fill"};

/* All channel orders except CL_DEPTH share one kernel, so the build options are tested only with
 * CL_RGBA and CL_DEPTH. */
static void add_option_routes(Catalog *catalog, const ImageConfig *config) {
    unsigned routes = ROUTE_UNOPTIMIZED;
    if (config->order->order == CL_RGBA && config->image_type->type == CL_MEM_OBJECT_IMAGE2D) {
        routes |= ROUTE_DEFAULT_LANGUAGE | ROUTE_DENORMS_ARE_ZERO;
    }
    if (config->order->order == CL_RGBA || config->order->order == CL_DEPTH) {
        add_routes(catalog, (Routing){.excluded_routes = ~routes});
    }
}

static void add_format(Catalog *catalog, ImageConfig *configs, ImageConfig config) {
    /* clEnqueueFillImage converts its color identically for every image type, so only 2D images
     * have ACCESS_FILL cases. */
    for (int access = 0; access < ACCESS_COUNT - (config.image_type->type != CL_MEM_OBJECT_IMAGE2D);
         access++) {
        char variant_name[64];
        config.access = (Access)access;
        configs[access] = config;
        Operation operation = make_image_operation(&configs[access]);
        snprintf(variant_name, sizeof variant_name, "%s_%s_%s", access_names[access],
                 config.order->name, config.channel->name);
        add_case(catalog, access == ACCESS_READ ? operation.results[0] : operation.operands[0],
                 variant_name, &operation);
        if (access != ACCESS_FILL) {
            add_option_routes(catalog, &config);
        } else {
            /* The Khronos CTS fills only with representable colors. */
            operation.inputs.fill = fill_representable_tile;
            operation.bulk = (SampleCounts){0};
            snprintf(variant_name + strlen(variant_name),
                     sizeof variant_name - strlen(variant_name), "_representable");
            add_case(catalog, operation.operands[0], variant_name, &operation);
        }
    }
}

/* Depth images are 2D or 2D arrays, but the Khronos CTS names a CL_UNORM_INT24 test for every image
 * type. */
static bool has_cases(const ImageConfig *config) {
    return is_valid_format(config->order, config->channel) &&
           (config->order->order != CL_DEPTH || config->image_type->name[0] == '2' ||
            config->channel->type == UNORM_INT24);
}

static void register_tests(Catalog *catalog) {
    static ImageConfig configs[IMAGE_TYPE_COUNT][CHANNEL_TYPE_COUNT][CHANNEL_ORDER_COUNT]
                              [ACCESS_COUNT];
    for (size_t g = 0; g < IMAGE_TYPE_COUNT; g++) {
        for (size_t c = 0; c < CHANNEL_TYPE_COUNT; c++) {
            add_test(catalog, "%s_CL_%s", image_types[g].name, channel_types[c].name)->group =
                image_types[g].name;
            for (size_t o = 0; o < CHANNEL_ORDER_COUNT; o++) {
                const ImageConfig config = {&image_types[g], &channel_orders[o], &channel_types[c],
                                            ACCESS_READ};
                if (has_cases(&config)) {
                    add_format(catalog, configs[g][c][o], config);
                }
            }
        }
    }
}

typedef enum Filter {
    FILTER_ACCESS,
    FILTER_TYPE,
    FILTER_ORDER,
    FILTER_CHANNEL,
    FILTER_COUNT
} Filter;

static bool matches_filter(const Case *spec, Filter filter, const char *argument) {
    const ImageConfig *config = spec->operation.signature.user_data;
    const char *const names[] = {access_names[config->access], spec->type, config->order->name,
                                 config->channel->name};
    return filter < FILTER_ORDER
               ? strcmp(argument, names[filter]) == 0
               : strncmp(argument, "CL_", 3) == 0 && strcmp(argument + 3, names[filter]) == 0;
}

/* True for the Khronos CTS's arguments that select what this suite always does. */
static bool is_ignored_argument(const char *argument) {
    static const char *const ignored_arguments[] = {
        "CL_FILTER_NEAREST", "NEAREST",     "UNNORMALIZED",  "CL_ADDRESS_NONE",
        "no_offsets",        "rounding",    "small_images",  "local_samplers",
        "NO_HOST_PTR",       "debug_trace", "extra_validate"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(ignored_arguments); i++) {
        found |= strcmp(argument, ignored_arguments[i]) == 0;
    }
    return found;
}

/* Removes the filter arguments from `names`, and the cases that they exclude from `catalog`. A case
 * must match at least one argument of every Filter that has any. */
static void parse_suite_arguments(Catalog *catalog, StringList *names) {
    unsigned *matched = allocate_zeroed(catalog->case_count, sizeof(unsigned));
    unsigned active_filters = 0;
    size_t kept_count = 0;
    for (size_t w = 0; w < names->count; w++) {
        unsigned matched_filters = 0;
        for (size_t i = 0; i < catalog->case_count * FILTER_COUNT; i++) {
            const unsigned bit =
                (unsigned)matches_filter(&catalog->cases[i / FILTER_COUNT],
                                         (Filter)(i % FILTER_COUNT), names->items[w])
                << i % FILTER_COUNT;
            matched[i / FILTER_COUNT] |= bit;
            matched_filters |= bit;
        }
        active_filters |= matched_filters;
        if (matched_filters || is_ignored_argument(names->items[w])) {
            free(names->items[w]);
        } else {
            names->items[kept_count++] = names->items[w];
        }
    }
    names->count = kept_count;
    kept_count = 0;
    for (size_t i = 0; i < catalog->case_count; i++) {
        if (matched[i] == active_filters) {
            catalog->cases[kept_count++] = catalog->cases[i];
        }
    }
    catalog->case_count = kept_count;
    free(matched);
}

const Suite images_suite = {
    .summary =
        "Checks reads, writes and fills of every image format that the device reports. The "
        "arguments\n"
        "read, write, fill, int, uint, float and names such as 2D, CL_RGBA and CL_UNORM_INT8\n"
        "select cases.",
    .partial = "only channel conversions, with no filtering, addressing, pitches or mipmaps",
    .parse_suite_arguments = parse_suite_arguments,
    .dialect = PLAIN_DIALECT,
    .calls_per_program = SIZE_MAX,
    .fill = register_tests,
};
