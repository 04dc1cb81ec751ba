#include "test_common/execute/worker_context.h"

#include "test_common/execute/executor.h"
#include "test_common/verify/input_filter.h"

/* Any one poison is the correct result of some input, so a directed tile runs twice, with the first
 * two, which are complements. */
static const uint8_t poisons[] = {0xa5, 0x5a, 0xc3, 0x3c, 0x96, 0x69};

enum { SEARCHED_FIRST_TILES = 8, SEARCHED_TILE_INTERVAL = 128, SEARCH_ROUNDS = 3 };

WorkerContext *open_worker_context(const Device *device, const Options *options) {
    WorkerContext *worker_context = allocate_aligned(sizeof(WorkerContext));
    init_verifier(&worker_context->verifier);
    worker_context->simd = get_simd(options->execution.isa);
    worker_context->launcher.device = device;
    worker_context->launcher.skips_verification = options->execution.skips_verification;
    worker_context->launcher.simd = worker_context->simd;
    worker_context->launcher.fills_on_host =
        device->fills_on_host || options->execution.fills_on_host;
    return worker_context;
}

void suspend_worker_context(WorkerContext *worker_context) {
    release_launcher(&worker_context->launcher);
    reset_fp_state();
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

void free_worker_context(WorkerContext *worker_context) {
    if (worker_context) {
        free_verifier(&worker_context->verifier);
        free_tile(&worker_context->tile);
        free_tile(&worker_context->launcher.scratch_tile);
        free_aligned(worker_context);
    }
}

size_t prepare_tile(WorkerContext *worker_context, const InputSource *source, TileId id) {
    reset_fp_state();
    set_up_fast_check(&worker_context->verifier.fast_check, worker_context->simd,
                      source->spec.accuracy);
    fill_tile(&worker_context->tile, worker_context->simd, source, id);
    return filter_inputs(&worker_context->verifier.fast_check, source, &worker_context->tile);
}

/* Returns false, and sets statistics->api_error, if an OpenCL call failed. */
static bool run_lanes(WorkerContext *worker_context, const InputSpec *spec, KernelEntry entry,
                      size_t first, size_t end, CaseStatistics *statistics) {

    Tile *tile = &worker_context->tile;
    const size_t max_lanes =
        get_lanes_per_launch(worker_context->launcher.device, entry.kernel_spec);
    const bool verifies = !worker_context->launcher.skips_verification;
    const int passes = verifies && is_directed(tile->id) ? 2 : 1;
    start_verification(&worker_context->verifier, tile, statistics);
    for (; first < end && (!spec->fill || first < tile->end_checked); first += max_lanes) {
        for (int pass = 0; pass < passes; pass++) {
            Results results = {.first = first,
                               .count = MIN(max_lanes, end - first),
                               .poison =
                                   poisons[(tile->id.number + (uint64_t)pass) % COUNT_OF(poisons)]};
            const bool ok = execute_lanes(&worker_context->launcher,
                                          worker_context->verifier.fast_check.accuracy, entry, tile,
                                          &results, &statistics->api_error);
            reset_fp_state();
            if (!ok) {
                append_format(&statistics->api_error, "%s",
                              statistics->api_error.length ? "" : "the launch failed");
                return false;
            }
            const double start_time = get_seconds();
            if (passes > 1) {
                find_missing_stores(&worker_context->verifier, &results, pass > 0);
            }
            if (verifies) {
                verify_results(&worker_context->verifier, &results);
            }
            statistics->host_seconds += get_seconds() - start_time;
        }
    }
    finish_verification(&worker_context->verifier);
    return true;
}

static bool run_entire_tile(WorkerContext *worker_context, const InputSource *source,
                            KernelEntry entry, TileId id, CaseStatistics *statistics) {
    const double start_time = get_seconds();
    const size_t defined_count = prepare_tile(worker_context, source, id);
    statistics->host_seconds += get_seconds() - start_time;
    const bool ok = !defined_count || run_lanes(worker_context, &source->spec, entry, 0,
                                                worker_context->tile.count, statistics);
    statistics->inputs += ok ? defined_count : 0;
    return ok;
}

/* Each search starts from its own tile's worst input, so sharding cannot change what it finds. */
static bool should_search(const InputSource *source, uint64_t number) {
    const InputSpec *spec = &source->spec;
    return !source->is_exhaustive && !spec->accuracy->has_no_limit && !spec->only_prescribed &&
           !spec->uses_reduced_sample && !spec->signature.vector_lanes && !spec->fill &&
           (number < SEARCHED_FIRST_TILES || number % SEARCHED_TILE_INTERVAL == 0);
}

void run_tile(WorkerContext *worker_context, const InputSource *source, KernelEntry entry,
              uint64_t number, CaseStatistics *statistics) {
    bool ok =
        run_entire_tile(worker_context, source, entry, (TileId){.number = number}, statistics);
    double searched_error = -1;
    for (int round = 0; round < SEARCH_ROUNDS; round++) {
        if (!ok || !statistics->has_worst || statistics->failed ||
            statistics->worst_error <= searched_error || !should_search(source, number)) {
            return;
        }
        searched_error = statistics->worst_error;
        TileId search = {.number = number, .is_search = true};
        memcpy(search.center, statistics->worst.operands, sizeof search.center);
        ok = run_entire_tile(worker_context, source, entry, search, statistics);
    }
}

void run_one_input(WorkerContext *worker_context, const InputSource *source, KernelEntry entry,
                   TileId id, size_t offset, CaseStatistics *statistics) {
    Tile *tile = &worker_context->tile;
    if (!prepare_tile(worker_context, source, id) || offset >= tile->count) {
        return;
    }
    const uint8_t is_skipped = tile->skip_mask[offset];
    memset(tile->skip_mask, 1, tile->count);
    tile->skip_mask[offset] = is_skipped;
    tile->first_checked = offset;
    tile->end_checked = offset + 1;
    const size_t first = offset / GRANULE_LANES * GRANULE_LANES;
    statistics->inputs +=
        run_lanes(worker_context, &source->spec, entry, first, first + GRANULE_LANES, statistics) &&
        !is_skipped;
}
