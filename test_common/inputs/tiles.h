/* A case's inputs, as a numbered sequence of tiles. Tile 0 holds the directed inputs and the
 * others hold the sweep inputs. A tile depends only on the seed, the test, the type and its
 * number. */
#ifndef PLUMBLINE_TILES_H
#define PLUMBLINE_TILES_H

#include "test_common/inputs/input_spec.h"
#include "test_common/inputs/random.h"
#include "test_common/simd/simd.h"

/* WIDTH_LCM is the least common multiple of the vector widths. GRANULE_LANES is a multiple of
 * BLOCK_LANES, and of the lanes in a work-group at every width. */
enum {
    WIDTH_LCM = 48,
    GRANULE_GROUP_SIZE = 256,
    GRANULE_LANES = WIDTH_LCM * GRANULE_GROUP_SIZE,
    TILE_LANES = 16 * GRANULE_LANES
};

typedef struct InputSource {
    InputSpec spec;
    Random random;
    uint64_t sweep_count;
    bool is_exhaustive;
    Input *literals; /* see choose_literals */
} InputSource;

/* Identifies a tile. A search tile holds GRANULE_LANES inputs near `center`, to find a larger
 * error. */
typedef struct TileId {
    uint64_t number;
    bool is_search;
    Bits center[MAX_OPERANDS];
} TileId;

struct Tile {
    TileId id;
    Random random; /* for InputSpec.fill */
    size_t count;  /* a multiple of GRANULE_LANES */
    /* The lanes [first_checked, end_checked) are counted as inputs. Other lanes that run are
     * also verified, unless they are set in skip_mask. */
    size_t first_checked;
    size_t end_checked;
    void *planes[MAX_OPERANDS];
    uint8_t *skip_mask;       /* lanes with no defined result */
    double *cached_reference; /* see mark_overflowing_lanes */
    size_t capacity;
};

InputSource make_input_source(InputSpec spec, const char *test, const char *type,
                              const InputOptions *options, uint64_t standard_wimpy_factor);
uint64_t count_tiles(const InputSource *source);

void fill_tile(Tile *tile, const Simd *simd, const InputSource *source, TileId id);
void resize_tile(Tile *tile, size_t input_count);
/* Like resize_tile, for an InputSpec.fill: zeroes the planes and sets skip_mask for padding
 * lanes. */
void resize_tile_exactly(Tile *tile, size_t input_count);
void free_tile(Tile *tile);

static inline bool is_directed(TileId id) {
    return id.number == 0 && !id.is_search;
}

void load_input(const Signature *signature, const Tile *tile, size_t lane,
                Bits operands[MAX_OPERANDS]);
void load_vectors(const Signature *signature, const Tile *tile, size_t lane, int width,
                  Vectors *vectors);
void store_input(const Signature *signature, Tile *tile, size_t lane,
                 const Bits operands[MAX_OPERANDS]);
void get_input_planes(const Signature *signature, const Tile *tile, size_t lane,
                      const void *planes[MAX_OPERANDS]);

#endif
