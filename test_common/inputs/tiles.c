#include "test_common/inputs/tiles.h"

#include <stdlib.h>

#include "test_common/inputs/directed.h"
#include "test_common/inputs/operand_mode.h"
#include "test_common/inputs/sweep_inputs.h"

enum { DIRECTED_STREAM = 1, SWEEP_STREAM, SEARCH_STREAM };

static uint64_t get_requested_count(const InputSpec *spec, const InputOptions *options,
                                    uint64_t standard_factor) {
    const SampleCounts *sample_counts = &spec->sample_counts;
    if (!sample_counts->standard) {
        return 0;
    }
    const uint64_t standard = UINT64_C(1) << sample_counts->standard;
    if (options->has_sample_size) {
        const bool stays_reduced = spec->uses_reduced_sample && !options->extends_reduced_samples;
        return stays_reduced ? MIN(options->sample_size, standard) : options->sample_size;
    }
    if (options->is_exhaustive && sample_counts->exhaustive) {
        return UINT64_C(1) << sample_counts->exhaustive;
    }
    const uint64_t wimpy = (standard_factor << sample_counts->wimpy) / options->wimpy_factor;
    return options->is_wimpy ? MIN(wimpy, standard) : standard;
}

InputSource make_input_source(InputSpec spec, const char *test, const char *type,
                              const InputOptions *options, uint64_t standard_wimpy_factor) {
    const uint64_t requested = get_requested_count(&spec, options, standard_wimpy_factor);
    const uint64_t possible = count_possible_inputs(&spec);
    return (InputSource){
        .spec = spec,
        .random = derive_named_stream(derive_named_stream((Random){options->seed}, test), type),
        .sweep_count = MIN(requested, possible),
        .is_exhaustive = requested >= possible,
    };
}

uint64_t count_tiles(const InputSource *source) {
    return 1 + (source->sweep_count + TILE_LANES - 1) / TILE_LANES;
}

void resize_tile(Tile *tile, size_t input_count) {
    tile->first_checked = 0;
    tile->end_checked = input_count;
    tile->count = round_up(input_count, GRANULE_LANES);
    if (tile->count > tile->capacity) {
        tile->capacity = MAX(tile->count, (size_t)TILE_LANES);
        free_tile(tile);
        const size_t plane_size = tile->capacity * sizeof(Bits);
        uint8_t *start = allocate_aligned((MAX_OPERANDS + 1) * plane_size + tile->capacity);
        for (size_t k = 0; k < MAX_OPERANDS; k++) {
            tile->planes[k] = start + k * plane_size;
        }
        tile->cached_reference = (void *)(start + MAX_OPERANDS * plane_size);
        tile->skip_mask = start + (MAX_OPERANDS + 1) * plane_size;
    }
    memset(tile->skip_mask, 0, tile->count);
}

void resize_tile_exactly(Tile *tile, size_t input_count) {
    resize_tile(tile, input_count);
    memset(tile->skip_mask + input_count, 1, tile->count - input_count);
    for (size_t k = 0; k < MAX_OPERANDS; k++) {
        memset(tile->planes[k], 0, tile->count * sizeof(Bits));
    }
}

static void fill_directed_tile(Tile *tile, const InputSource *source) {
    InputList directed = {&source->spec, derive_stream(source->random, DIRECTED_STREAM), NULL, 0};
    list_directed_inputs(&directed, GRANULE_LANES);
    resize_tile(tile, directed.count);
    for (size_t i = 0; i < directed.count; i++) {
        store_input(&source->spec.signature, tile, i, directed.inputs[i].operands);
    }
    free(directed.inputs);
}

static void fill_sweep_tile(Tile *tile, const Simd *simd, const InputSource *source) {
    const Signature *signature = &source->spec.signature;
    const Random stream = derive_stream(source->random, SWEEP_STREAM);
    const uint64_t first = (tile->id.number - 1) * TILE_LANES;
    resize_tile(tile, (size_t)MIN(source->sweep_count - first, (uint64_t)TILE_LANES));
    for (size_t lane = 0; lane < tile->count; lane += FILL_LANES) {
        if (source->is_exhaustive) {
            enumerate_inputs(simd, signature, first + lane, tile->planes, lane);
        } else {
            sample_inputs(simd, &source->spec, derive_stream(stream, first + lane), tile->planes,
                          lane);
        }
    }
}

/* Offsets each floating-point operand of TileId.center by a log-uniform distance of up to a few
 * percent. */
static void fill_search_tile(Tile *tile, const InputSource *source) {
    const Signature *signature = &source->spec.signature;
    Random random = derive_stream(derive_stream(source->random, SEARCH_STREAM), tile->id.number);
    random = derive_stream(random, tile->id.center[0]);
    resize_tile(tile, GRANULE_LANES);
    for (int k = 0; k < signature->operand_count; k++) {
        const Type type = signature->operands[k];
        for (size_t lane = 0; lane < tile->count; lane++) {
            const int scale = get_random_between(&random, 1, formats[type].precision - 4);
            const int64_t steps =
                (int64_t)(get_next_random(&random) >> (63 - scale)) - (INT64_C(1) << scale);
            const Bits center = tile->id.center[k] & get_bit_mask(type);
            store_bits(type, tile->planes[k], lane,
                       formats[type].is_float ? step_bits(type, center, steps) : center);
        }
    }
}

void fill_tile(Tile *tile, const Simd *simd, const InputSource *source, TileId id) {
    tile->id = id;
    const Signature *signature = &source->spec.signature;
    if (source->spec.fill) {
        tile->random = derive_stream(source->random, id.number);
        source->spec.fill(tile, source->spec.accuracy);
    } else if (has_only_literals(signature)) {
        resize_tile(tile, get_literal_period(signature));
    } else if (id.is_search) {
        fill_search_tile(tile, source);
    } else if (id.number == 0) {
        fill_directed_tile(tile, source);
    } else {
        fill_sweep_tile(tile, simd, source);
    }
    apply_operand_mode(signature, source->literals, tile);
}

void free_tile(Tile *tile) {
    free_aligned(tile->planes[0]);
}

void load_input(const Signature *signature, const Tile *tile, size_t lane,
                Bits operands[MAX_OPERANDS]) {
    for (int k = 0; k < MAX_OPERANDS; k++) {
        operands[k] = k < signature->operand_count
                          ? load_bits(signature->operands[k], tile->planes[k], lane)
                          : 0;
    }
}

void load_vectors(const Signature *signature, const Tile *tile, size_t lane, int width,
                  Vectors *vectors) {
    const size_t count = (size_t)get_lanes_per_call(signature, width);
    vectors->lane = (int)(lane % count);
    for (int k = 0; k < signature->operand_count; k++) {
        for (size_t i = 0; i < count; i++) {
            vectors->operands[k][i] =
                load_bits(signature->operands[k], tile->planes[k], lane / count * count + i);
        }
    }
}

void store_input(const Signature *signature, Tile *tile, size_t lane,
                 const Bits operands[MAX_OPERANDS]) {
    for (int k = 0; k < MIN(signature->operand_count, MAX_OPERANDS); k++) {
        store_bits(signature->operands[k], tile->planes[k], lane, operands[k]);
    }
}

void get_input_planes(const Signature *signature, const Tile *tile, size_t lane,
                      const void *planes[MAX_OPERANDS]) {
    for (int k = 0; k < MAX_OPERANDS; k++) {
        planes[k] = k < signature->operand_count
                        ? get_lane_address(signature->operands[k], tile->planes[k], lane)
                        : NULL;
    }
}
