/* Complete kernels, typical of machine-learning runtimes. */
#include "test_conformance/workloads/workloads.h"
#include "test_conformance/suites.h"

static const struct {
    const char *name;
    const Workload *variants[2];
} workloads[] = {
    {"convolution", {&convolution}},
    {"depthwise_convolution", {&depthwise_convolution}},
    {"gemm", {&float_gemm, &double_gemm}},
    {"gemm_u8s8", {&u8s8_gemm}},
    {"gemm_u8u8", {&u8u8_gemm}},
    {"gemm_s8s8", {&s8s8_gemm}},
    {"quantize", {&quantize}},
    {"dequantize", {&dequantize}},
    {"quantized_add", {&quantized_add}},
    {"max_pool", {&max_pool}},
    {"average_pool", {&average_pool}},
    {"min_max", {&float_min_max, &integer_min_max}},
    {"softmax", {&softmax}},
    {"log_softmax", {&log_softmax}},
    {"logistic", {&logistic}},
    {"tanh_activation", {&tanh_activation}},
    {"erf_activation", {&erf_activation}},
    {"compensated_sum", {&float_compensated_sum, &double_compensated_sum}},
    {"two_product", {&float_two_product, &double_two_product}},
};

static void register_tests(Catalog *catalog) {
    for (size_t i = 0; i < COUNT_OF(workloads); i++) {
        add_test(catalog, "%s", workloads[i].name);
        for (size_t p = 0; p < 2 && workloads[i].variants[p]; p++) {
            Operation operation = make_workload_operation(workloads[i].variants[p]);
            operation.accuracy.flags |= BEYOND_KHRONOS;
            set_call(&operation, "the %s kernel", workloads[i].name);
            add_case(catalog, operation.results[0], NULL, &operation);
            add_workload_routes(catalog);
        }
    }
}

const Suite workloads_suite = {
    .summary =
        "Checks complete kernels: convolutions, matrix products, quantization and activations.",
    .dialect = PLAIN_DIALECT,
    .calls_per_program = 4,
    .fill = register_tests,
};
