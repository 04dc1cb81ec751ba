/* The Workload definitions of this suite. */
#ifndef PLUMBLINE_WORKLOADS_H
#define PLUMBLINE_WORKLOADS_H

#include "test_conformance/workloads/intervals.h"

/* Skips work-items beyond the output count. A kernel with a barrier cannot use this check. */
#define OUTPUT_BOUNDS_CHECK "        if (i >= zs[0]) break;\n"

extern const Workload convolution, depthwise_convolution, max_pool, average_pool;
extern const Workload float_gemm, double_gemm, u8s8_gemm, u8u8_gemm, s8s8_gemm;
extern const Workload quantize, dequantize, quantized_add;
extern const Workload softmax, log_softmax, logistic, tanh_activation, erf_activation;
extern const Workload float_min_max, integer_min_max;
extern const Workload float_compensated_sum, double_compensated_sum;
extern const Workload float_two_product, double_two_product;

#endif
