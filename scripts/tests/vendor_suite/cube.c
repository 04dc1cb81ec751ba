/* An out-of-tree suite that supplies its own fast reference, for x * x * x within 2 ulp. */
#include "test_common/exact.h"
#include "test_common/simd/fast_reference.h"
#include "test_common/suite/suite.h"

static void exact_cube(Evaluation *evaluation) {
    mpfr_pow_ui(add_answer(evaluation)[0], evaluation->x, 3, MPFR_RNDN);
}

static void compute_cube(const ReferenceArgs *args) {
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        args->values_f64[0][i] = args->x[i] * args->x[i] * args->x[i];
    }
}

static const FastReference ref_cube = {.compute = compute_cube};

static void fill_catalog(Catalog *catalog) {
    add_test(catalog, "cube");
    add_case(catalog, kfloat, NULL,
             &(Operation){.operand_count = 1,
                          .operands = {kfloat},
                          .result_count = 1,
                          .results = {kfloat},
                          .widths = ALL_WIDTHS,
                          .call = "x * x * x",
                          .domains = {domain_between(kfloat, 0x1p-40, 0x1p40)},
                          .tolerance.ulps = {2, 2},
                          .exact = exact_cube,
                          .accuracy.reference = &ref_cube,
                          .bulk = {.wimpy = 16, .standard = 22}});
}

int main(int argc, char **argv) {
    const Suite suite = {.summary = "Checks x * x * x.",
                         .dialect = PLAIN_DIALECT,
                         .calls_per_program = 100,
                         .fill = fill_catalog};
    return run_suite(&suite, argc, argv);
}
