/* Workloads: complete kernels, in which an output depends on many inputs. Each tile is one
 * Instance. The host computes a lower and an upper bound for each output, and the verifier receives
 * those as the operands. */
#ifndef PLUMBLINE_WORKLOAD_H
#define PLUMBLINE_WORKLOAD_H

#include "test_common/catalog/catalog.h"
#include "test_common/catalog/operation.h"
#include "test_common/execute/executor.h"

/* MAX_OUTPUTS leaves space to pad the last work-group. */
enum { MAX_WORKLOAD_GROUP_SIZE = 1024, MAX_OUTPUTS = GRANULE_LANES - MAX_WORKLOAD_GROUP_SIZE };

typedef struct Instance {
    const AccuracySpec *accuracy;
    const Simd *simd;
    Random random;
    uint64_t number;

    /* Set by Workload.generate_inputs: the kernel's xs and ys, of GRANULE_LANES elements each, and
     * its zs (`shape`), whose first element is the output count. */
    void *arrays[2];
    int32_t *shape;
    size_t group; /* work-group size: requested by generate_inputs, actual in compute_bounds */

    const uint32_t *stored_indexes; /* what the kernel stored in ss */
    /* Set by Workload.compute_bounds, in the type Workload.result. */
    void *lower_bounds;
    void *upper_bounds;
} Instance;

typedef struct Workload {
    Type arrays[2];
    Type result;
    bool is_bounded; /* if false, the bounds are equal; integer bounds differ by at most 1 */
    bool stores_indexes;
    size_t local_bytes;
    /* OpenCL C, as for KernelTraits.write_body. $C is the operation's call. */
    const char *body;
    void (*generate_inputs)(Instance *instance);
    void (*compute_bounds)(Instance *instance);
} Workload;

/* `workload` must outlive the result. */
Operation make_workload_operation(const Workload *workload);

static inline const Workload *get_workload(const Instance *instance) {
    return instance->accuracy->signature.user_data;
}

/* Generates the inputs of `tile`'s instance into `data`. */
Instance generate_instance(const AccuracySpec *accuracy, const Simd *simd, Tile *tile, Tile *data);

/* Adds the routes that do not change a workload's bounds. */
void add_workload_routes(Catalog *catalog);

#endif
