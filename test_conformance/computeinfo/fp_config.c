/* Checks that each CL_DEVICE_*_FP_CONFIG includes the required minimum, and that the device
 * implements every capability that it reports. */
#include <stdio.h>

#include "test_common/accuracy/waiver.h"
#include "test_common/builtins/conversion.h"
#include "test_common/builtins/math_operations.h"
#include "test_common/execute/executor.h"
#include "test_conformance/computeinfo/computeinfo.h"

typedef struct FpCapability {
    unsigned bit;
    const char *name;
    const char *variant_name;
    const char *function; /* that tests `bit`, or NULL for a conversion in `rounding` */
    RoundingMode rounding;
} FpCapability;

#define CAPABILITY(name) CL_FP_##name, "CL_FP_" #name
static const FpCapability fp_capabilities[] = {
    {CAPABILITY(DENORM), "denorm_sum", "subtract", kDefaultRoundingMode},
    {CAPABILITY(DENORM), "denorm_product", "multiply", kDefaultRoundingMode},
    {CAPABILITY(INF_NAN), "inf_nan", "divide", kDefaultRoundingMode},
    {CAPABILITY(ROUND_TO_NEAREST), "round_to_nearest", "add", kDefaultRoundingMode},
    {CAPABILITY(ROUND_TO_ZERO), "round_to_zero", NULL, kRoundTowardZero},
    {CAPABILITY(ROUND_TO_INF), "round_up", NULL, kRoundUp},
    {CAPABILITY(ROUND_TO_INF), "round_down", NULL, kRoundDown},
    {CAPABILITY(FMA), "fma", "fma", kDefaultRoundingMode},
    {CAPABILITY(CORRECTLY_ROUNDED_DIVIDE_SQRT), "rounded_divide", "divide_cr",
     kDefaultRoundingMode},
    {CAPABILITY(CORRECTLY_ROUNDED_DIVIDE_SQRT), "rounded_sqrt", "sqrt_cr", kDefaultRoundingMode},
};

/* For half and in the embedded profile, CL_FP_ROUND_TO_ZERO alone satisfies the minimum. */
static cl_device_fp_config get_specified_minimum(Type type, const Capabilities *capabilities) {
    const cl_device_fp_config basic = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    if (type == kdouble) {
        return basic | CL_FP_FMA | CL_FP_DENORM |
               (capabilities->version < 200 ? CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF : 0);
    }
    if ((type == khalf || capabilities->embedded) &&
        get_reported_fp_config(type, capabilities) & CL_FP_ROUND_TO_ZERO) {
        return CL_FP_ROUND_TO_ZERO;
    }
    return type == kfloat && capabilities->embedded ? CL_FP_ROUND_TO_NEAREST : basic;
}

/* The bits that the Khronos CTS requires, whatever the specification's minimum is. */
static cl_device_fp_config get_certification_minimum(Type type, const Capabilities *capabilities) {
    return type == kdouble                            ? CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF
           : type == khalf && !capabilities->embedded ? CL_FP_ROUND_TO_NEAREST
                                                      : 0;
}

static const Waiver certification_minimum = {
    "the specification does not require these FP config bits, but the Khronos CTS requires "
    "directed rounding for double and, in the full profile, CL_FP_ROUND_TO_NEAREST for half",
    .blocks_certification = true};

static void fill_minimum(Tile *tile, const AccuracySpec *accuracy) {
    resize_tile_exactly(tile, 1);
    store_bits(kuint, tile->planes[0], 0,
               get_specified_minimum((Type)accuracy->signature.variant, accuracy->capabilities));
}

static bool check_fp_config(Launcher *launcher, const AccuracySpec *accuracy, KernelEntry entry,
                            Tile *tile, Results *results, StringBuffer *error) {
    (void)error;
    const Bits minimum = load_bits(kuint, tile->planes[0], 0);
    const Type type = (Type)accuracy->signature.variant;
    const cl_device_fp_config config = get_reported_fp_config(type, accuracy->capabilities);
    const bool has_minimum = !(minimum & ~config);
    const Bits missing_bits =
        (has_minimum ? get_certification_minimum(type, accuracy->capabilities) : minimum) & ~config;
    resize_tile_exactly(&launcher->scratch_tile, results->count);
    store_bits(kuint, launcher->scratch_tile.planes[0], 0, minimum & config);
    results->widths = entry.widths;
    results->planes[0][0] = launcher->scratch_tile.planes[0];
    results->executor_violation =
        (ExecutorViolation){.rule = RULE_MINIMUM,
                            .count = missing_bits != 0,
                            .fingerprint = missing_bits,
                            .waiver = has_minimum ? &certification_minimum : NULL};
    StringBuffer names = {0};
    append_format(&names, "%s", has_minimum ? "less than the Khronos CTS's, which adds" : "");
    for (size_t i = 0; i < COUNT_OF(fp_capabilities); i++) {
        if (missing_bits & fp_capabilities[i].bit &&
            !strstr(get_string(&names), fp_capabilities[i].name)) {
            append_shell_word(&names, fp_capabilities[i].name);
        }
    }
    snprintf(results->executor_violation.detail, DETAIL_BYTES, "%s", get_string(&names));
    free_string(&names);
    return true;
}

/* The kernel is built but never launched, so any valid call is sufficient. */
static void adapt_kernel(KernelSpec *kernel_spec) {
    kernel_spec->call = "x";
}

static void add_minimum_case(Catalog *catalog, Type type) {
    static const Executor query_executor = {.adapt_kernel = adapt_kernel,
                                            .launch = check_fp_config};
    static const char *const names[] = {"minimum"};
    add_case(catalog, type, "minimum",
             &(Operation){.operand_count = 1,
                          .result_count = 1,
                          .operands = {kuint},
                          .results = {kuint},
                          .signature.operand_names = names,
                          .signature.other_types = 1U << type,
                          .widths = SCALAR_ONLY,
                          .signature.variant = type,
                          .call = "the reported FP config & minimum",
                          .kernel.executor = &query_executor,
                          .exact = exact_identity,
                          .inputs.fill = fill_minimum});
}

/* A kernel can select a directed rounding mode only in a conversion. */
void add_fp_config_test(Catalog *catalog) {
    add_test(catalog, "computeinfo");
    for (size_t t = 0; t < FLOATING_TYPE_COUNT; t++) {
        const Type type = floating_types[t];
        add_minimum_case(catalog, type);
        for (const FpCapability *capability = fp_capabilities;
             capability < fp_capabilities + COUNT_OF(fp_capabilities); capability++) {
            if (capability->bit == CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT && type != kfloat) {
                continue;
            }
            Operation operation =
                capability->function
                    ? make_math_operation(find_function(capability->function), type)
                    : make_conversion(type, type == kdouble ? klong : kint, false,
                                      capability->rounding);
            operation.requirements.fp_config |= capability->bit;
            operation.accuracy.flags |= BEYOND_KHRONOS;
            operation.kernel.default_widths = SCALAR_ONLY | 1U << 3;
            operation.bulk = (SampleCounts){.wimpy = 18, .standard = 22};
            add_case(catalog, type, capability->variant_name, &operation);
        }
    }
}
