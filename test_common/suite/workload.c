#include "test_common/suite/workload.h"

#include "test_common/simd/references.h"
#include "test_common/suite/routes.h"

static void exact_between(Evaluation *evaluation) {
    mpfr_ptr midpoint = add_answer(evaluation)[0];
    mpfr_add(midpoint, evaluation->x, evaluation->y, MPFR_RNDN);
    mpfr_div_2ui(midpoint, midpoint, 1, MPFR_RNDN);
    mpfr_sub(evaluation->extra_tolerance, evaluation->y, midpoint, MPFR_RNDU);
}

static void exact_either(Evaluation *evaluation) {
    exact_identity(evaluation);
    mpfr_set(add_answer(evaluation)[0], evaluation->y, MPFR_RNDN);
}

Instance generate_instance(const AccuracySpec *accuracy, const Simd *simd, Tile *tile, Tile *data) {
    resize_tile_exactly(data, GRANULE_LANES);
    Instance instance = {.accuracy = accuracy,
                         .simd = simd,
                         .random = tile->random,
                         .number = tile->id.number,
                         .arrays = {data->planes[0], data->planes[1]},
                         .shape = data->planes[2],
                         .group = 64,
                         .lower_bounds = tile->planes[0],
                         .upper_bounds = tile->planes[1]};
    get_workload(&instance)->generate_inputs(&instance);
    return instance;
}

/* Only the output count is kept. The bounds are computed after the launch. */
static void fill_output_indexes(Tile *tile, const AccuracySpec *accuracy) {
    const size_t output_count = (size_t)generate_instance(accuracy, NULL, tile, tile).shape[0];
    resize_tile_exactly(tile, output_count);
    for (size_t i = 0; i < output_count; i++) {
        store_bits(kuint, tile->planes[2], i, i);
    }
}

static void write_body(StringBuffer *source, const Call *call) {
    const Workload *workload = call->kernel_spec->signature.user_data;
    write_template(source, workload->body, call->kernel_spec, call->width);
}

static void adapt_kernel(KernelSpec *kernel_spec) {
    const Workload *workload = kernel_spec->signature.user_data;
    kernel_spec->signature.operands[0] = workload->arrays[0];
    kernel_spec->signature.operands[1] = workload->arrays[1];
    kernel_spec->signature.operands[2] = kint;
    kernel_spec->signature.result_count += workload->stores_indexes;
    kernel_spec->signature.results[1] = kuint;
    kernel_spec->write_body = write_body;
}

static bool launch_instance(Launcher *launcher, const AccuracySpec *accuracy, KernelEntry entry,
                            Tile *tile, Results *results, StringBuffer *error) {

    Instance instance = generate_instance(accuracy, launcher->simd, tile, &launcher->scratch_tile);
    entry.global_size = (size_t)instance.shape[0];
    entry.local_size = instance.group;
    if (!launch_kernels(launcher, entry, &launcher->scratch_tile, results, error)) {
        return false;
    }
    instance.group = launcher->last_config.local_size;
    instance.stored_indexes = results->planes[0][1];
    get_workload(&instance)->compute_bounds(&instance);
    return true;
}

static const Executor workload_executor = {
    .adapt_kernel = adapt_kernel, .has_reproducer = true, .launch = launch_instance};

Operation make_workload_operation(const Workload *workload) {
    static const char *const names[] = {"lowest", "highest", "output"};
    const bool is_float = formats[workload->result].is_float;
    Operation operation = {
        .operand_count = 3,
        .result_count = 1,
        .operands = {workload->result, workload->result, kuint},
        .results = {workload->result},
        .signature.operand_names = names,
        .accuracy.flags = is_float ? IS_ARITHMETIC : 0,
        .widths = SCALAR_ONLY,
        .signature.user_data = workload,
        .kernel.executor = &workload_executor,
        .kernel.max_lanes = GRANULE_LANES,
        .preamble = "#pragma OPENCL FP_CONTRACT OFF\n",
        .kernel.local_bytes = workload->local_bytes,
        .accuracy.reference = is_float               ? &ref_identity
                              : workload->is_bounded ? &ref_either
                                                     : &ref_wrap_integers,
        .exact = workload->is_bounded ? exact_either : exact_identity,
        .inputs.fill = fill_output_indexes,
        .bulk = {.wimpy = 19, .standard = 24},
    };
    if (is_float && workload->is_bounded) {
        operation.accuracy.flags |= IGNORES_ZERO_SIGN;
        operation.tolerance = (Tolerance){
            .ulps = {1, 1}, .computed = "the accumulated error bounds of its operations"};
        operation.accuracy.reference = &ref_between;
        operation.exact = exact_between;
    }
    return operation;
}

void add_workload_routes(Catalog *catalog) {
    add_routes(catalog, (Routing){.excluded_routes =
                                      ~(unsigned)(ROUTE_UNOPTIMIZED | ROUTE_DEFAULT_LANGUAGE |
                                                  ROUTE_DENORMS_ARE_ZERO | ROUTE_NO_SIGNED_ZEROS)});
}
