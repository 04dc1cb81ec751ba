#include "test_common/builtins/math_operations.h"

#include <math.h>

static int parse_types(const char *letters, Type type, Type *types) {
    int count = 0;
    for (; *letters && *letters != '>'; letters++) {
        types[count++] = *letters == 'f'   ? type
                         : *letters == 'i' ? kint
                                           : get_integer_type(formats[type].size, *letters == 'm');
    }
    return count;
}

static void format_call(Operation *operation, const Function *function) {
    static const char *const operand_lists[] = {"", "x", "x, y", "x, y, z"};
    if (function->call) {
        set_call(operation, "%s", function->call);
    } else {
        set_call(operation, "%s(%s%s)", function->name, operand_lists[operation->operand_count],
                 operation->result_count > 1 ? ", $P" : "");
    }
}

static void set_limits(Tolerance *tolerance, const Limits *limits, Type type) {
    tolerance->ulps[0] = type == kfloat  ? limits->f32[0]
                         : type == khalf ? limits->f16[0]
                                         : limits->f64;
    tolerance->ulps[1] = type == kfloat  ? limits->f32[1]
                         : type == khalf ? limits->f16[1]
                                         : limits->f64;
    /* The SPIR-V environment gives embedded double the limits of embedded float, and bounds mad in
     * every type as OpenCL C does in float. */
    tolerance->differs_in_spirv = true;
    tolerance->spirv_ulps[0] =
        limits->f32[0] == 0 && isinf(tolerance->ulps[0]) ? 0 : tolerance->ulps[0];
    tolerance->spirv_ulps[1] =
        type == kdouble ? fmax(limits->f32[1], limits->f64) : tolerance->ulps[1];
}

/* With -w, each type gets 64 MiB of inputs per operand, or 32 MiB with three operands or two
 * results. */
static SampleCounts get_sample_counts(const Operation *operation, Type type) {
    const int log2_input_count = type == khalf ? 25 : type == kfloat ? 24 : 23;
    const bool has_many_planes = operation->operand_count > 2 || operation->result_count > 1;
    return (SampleCounts){
        .wimpy = log2_input_count - has_many_planes, .standard = 32, .exhaustive = 32};
}

Operation make_math_operation(const Function *function, Type type) {
    Operation operation = {
        .accuracy.flags = function->flags,
        .requirements.fp_config = function->required_fp_config,
        .inputs.uses_reduced_sample = function->uses_reduced_sample,
        .kernel.query_device = function->query_device,
        .widths = ALL_WIDTHS,
        .accuracy.reference = function->reference,
        .exact = function->exact,
        .accuracy.is_prescribed = function->is_prescribed,
        .accuracy.is_undefined = function->is_undefined,
        .inputs.add_edge_cases = function->add_edge_cases,
        .accuracy.waivers = {function->waiver},
    };
    operation.operand_count = parse_types(function->signature, type, operation.operands);
    operation.result_count =
        parse_types(strchr(function->signature, '>') + 1, type, operation.results);
    format_call(&operation, function);
    set_limits(&operation.tolerance, &function->limits, type);
    operation.tolerance.get_plausible_error = function->get_plausible_error;
    operation.tolerance.khronos_requires_exact =
        function->khronos_requires_exact_half && type == khalf;
    apply_range_preset(operation.inputs.exponent_ranges, function->range_preset, type);
    operation.bulk = get_sample_counts(&operation, type);
    if (!(function->flags & (IS_ARITHMETIC | EITHER_ROUNDING | USES_DEFAULT_ROUNDING))) {
        operation.accuracy.flags |= IGNORES_ROUNDING;
    }
    if (operation.operand_count < 3 && operation.operands[0] == operation.results[0]) {
        operation.inputs.has_thresholds = true;
    }
    if (function->required_fp_config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) {
        operation.kernel.build_options = "-cl-fp32-correctly-rounded-divide-sqrt";
    }
    if (function->largest_operand > 0) {
        operation.domains[0] =
            domain_between(type, -function->largest_operand, function->largest_operand);
        operation.domains[0].has_specials = true;
    }
    return operation;
}

static Operation make_relaxed_operation(const Function *function) {
    const RelaxedLimits *relaxed = &function->relaxed;
    Operation operation = make_math_operation(function, kfloat);
    operation.accuracy.is_undefined =
        relaxed->is_undefined ? relaxed->is_undefined : operation.accuracy.is_undefined;
    if (relaxed->tolerance.ulps[0] > 0) {
        operation.tolerance = relaxed->tolerance;
    }
    for (int k = 0; relaxed->highest > 0 && k < operation.operand_count; k++) {
        operation.domains[k] = domain_between(kfloat, relaxed->lowest, relaxed->highest);
        operation.domains[k].by_magnitude = relaxed->by_magnitude;
    }
    if (relaxed->highest > 0) {
        limit_exponent_ranges(operation.inputs.exponent_ranges, operation.operand_count,
                              relaxed->highest);
    }
    return operation;
}

void add_function_routes(Catalog *catalog, const Function *function) {
    const Operation relaxed = make_relaxed_operation(function);
    Routing routing = function->routing;
    routing.relaxed = &relaxed;
    routing.relaxed_gets_full_sample = function->relaxed.gets_full_sample;
    add_routes(catalog, routing);
}

size_t get_type_count(const Function *function) {
    return function->only_float ? 1 : FLOATING_TYPE_COUNT;
}

const Function *find_function(const char *name) {
    for (const Function *function = khronos_math_functions; function->name; function++) {
        if (strcmp(function->name, name) == 0) {
            return function;
        }
    }
    fatal("there is no math function named %s", name);
}
