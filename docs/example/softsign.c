/* A vendor's own built-in, x / (1 + |x|), held to 4 ulp. */
#include "test_common/exact.h"
#include "test_common/suite/routes.h"
#include "test_common/suite/suite.h"

static void exact_softsign(Evaluation *evaluation) {
    mpfr_ptr answer = add_answer(evaluation)[0];
    mpfr_abs(answer, evaluation->x, MPFR_RNDN);
    mpfr_add_ui(answer, answer, 1, MPFR_RNDN);
    mpfr_div(answer, evaluation->x, answer, MPFR_RNDN);
}

static void fill(Catalog *catalog) {
    add_test(catalog, "softsign");
    add_case(catalog, kfloat, NULL,
             &(Operation){.operand_count = 1,
                          .operands = {kfloat},
                          .result_count = 1,
                          .results = {kfloat},
                          .widths = ALL_WIDTHS,
                          .call = "acme_softsign(x)",
                          /* Leave this out on a driver that has the built-in. */
                          .preamble = "#define acme_softsign(x) (x / (1 + fabs(x)))\n",
                          .domains = {domain_between(kfloat, -0x1p100, 0x1p100)},
                          .tolerance.ulps = {4, 5},
                          .exact = exact_softsign,
                          .bulk = {.wimpy = 16, .standard = 22}});
    add_routes(catalog, (Routing){0});
}

int main(int argc, char **argv) {
    const Suite suite = {.summary = "Checks Acme's built-ins.",
                         .dialect = PLAIN_DIALECT,
                         .calls_per_program = 100,
                         .fill = fill};
    return run_suite(&suite, argc, argv);
}
