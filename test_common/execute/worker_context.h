/* One thread's state for generating a tile's inputs, running them and verifying the results. */
#ifndef PLUMBLINE_WORKER_CONTEXT_H
#define PLUMBLINE_WORKER_CONTEXT_H

#include "test_common/execute/launcher.h"

typedef struct WorkerContext {
    Verifier verifier;
    const Simd *simd;
    Launcher launcher;
    Tile tile;
} WorkerContext;

WorkerContext *open_worker_context(const Device *device, const Options *options);

/* Releases the context's OpenCL objects and the calling thread's MPFR caches. Any thread may then
 * use `worker_context` again. */
void suspend_worker_context(WorkerContext *worker_context);

/* `worker_context` must be suspended, or NULL. */
void free_worker_context(WorkerContext *worker_context);

/* Fills WorkerContext.tile, and returns how many of its inputs have a defined result. */
size_t prepare_tile(WorkerContext *worker_context, const InputSource *source, TileId id);

/* Runs and verifies tile `number`, searches near its worst input, and adds to `statistics`. */
void run_tile(WorkerContext *worker_context, const InputSource *source, KernelEntry entry,
              uint64_t number, CaseStatistics *statistics);

/* Runs the GRANULE_LANES lanes that contain `offset` exactly as run_tile does, but verifies only
 * that input. */
void run_one_input(WorkerContext *worker_context, const InputSource *source, KernelEntry entry,
                   TileId id, size_t offset, CaseStatistics *statistics);

#endif
