/* cl_ext_float_atomics. A cell is one atomic object. Each function is tested uncontended, with one
 * cell per work-item, and contended, with one cell per work-group. */
#include "test_common/builtins/math_operations.h"
#include "test_common/builtins/reductions.h"
#include "test_common/exact.h"
#include "test_common/simd/references.h"
#include "test_common/suite/routes.h"
#include "test_conformance/suites.h"

/* Only atomic_double depends on other extensions. */
#define DEPENDENCIES_16 ""
#define DEPENDENCIES_32 ""
#define DEPENDENCIES_64 " cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"
#define FEATURE(bits, space, kind)                                                                 \
    "__opencl_c_ext_fp" #bits "_" #space "_atomic_" #kind DEPENDENCIES_##bits
#define FEATURES(bits)                                                                             \
    {                                                                                              \
        {FEATURE(bits, global, add), FEATURE(bits, global, min_max)}, {                            \
            FEATURE(bits, local, add), FEATURE(bits, local, min_max)                               \
        }                                                                                          \
    }
static const char *const features[kTypeCount][2][2] = {
    [khalf] = FEATURES(16), [kfloat] = FEATURES(32), [kdouble] = FEATURES(64)};

#define ORDER_AND_SCOPE "memory_order_relaxed, memory_scope_work_group"
#define ATOMIC_ACCESS                                                                              \
    "#define STORE_CELL(space, cell, value) atomic_store_explicit(cell, value, " ORDER_AND_SCOPE   \
    ")\n"                                                                                          \
    "#define LOAD_CELL(space, cell) atomic_load_explicit(cell, " ORDER_AND_SCOPE ")\n"

/* Atomic load and store of atomic_half is a separate feature. Without it, the cell is accessed
 * through a character type, the only other type that the aliasing rules allow. */
static const char *const preambles[kTypeCount] = {
    [khalf] =
        "#if defined(__opencl_c_ext_fp16_global_atomic_load_store) && "
        "defined(__opencl_c_ext_fp16_local_atomic_load_store)\n" ATOMIC_ACCESS "#else\n"
        "#define STORE_CELL(space, cell, value) vstore2(as_uchar2(value), 0, (space uchar *)cell)\n"
        "#define LOAD_CELL(space, cell) as_half(vload2(0, (space uchar *)cell))\n"
        "#endif\n",
    [kfloat] = ATOMIC_ACCESS,
    [kdouble] = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n" ATOMIC_ACCESS};

typedef struct AtomicFunction {
    const char *name;
    const char *math_function;
    ReduceOp reduce_op;
    const char *reduction_operand; /* the call's operand in a reduction: x or -x */
} AtomicFunction;

#define UPDATE_OWN_CELL(space, address)                                                            \
    "        volatile " space " atomic_$R *cell = (volatile " space " atomic_$R *)" address ";\n"  \
    "        STORE_CELL(" space ", cell, x);\n"                                                    \
    "        const $R before = $C;\n"

/* A global cell is the work-item's lane of the output. Signature.variant selects the result: 0 for
 * the stored value, 1 for the returned value. */
static void write_body(StringBuffer *source, const Call *call) {
    static const char *const bodies[2][2] = {
        {UPDATE_OWN_CELL("global", "rs + i"),
         UPDATE_OWN_CELL("global", "rs + i") "        STORE_CELL(global, cell, before);\n"},
        {UPDATE_OWN_CELL("local",
                         "scratch + get_local_id(0)") "        rs[i] = LOAD_CELL(local, cell);\n",
         UPDATE_OWN_CELL("local", "scratch + get_local_id(0)") "        rs[i] = before;\n"}};
    const KernelSpec *kernel_spec = call->kernel_spec;
    write_template(
        source,
        bodies[kernel_spec->signature.operand_mode.space == LOCAL][kernel_spec->signature.variant],
        kernel_spec, call->width);
}

/* The extension defines min and max by a comparison, so if both operands are flushed to zero,
 * either may be stored. Signature.user_data is the math function fmin or fmax. */
static void exact_min_max(Evaluation *evaluation) {
    const Signature *signature = &evaluation->accuracy->signature;
    const Type type = signature->results[0];
    ((const Function *)signature->user_data)->exact(evaluation);
    if (evaluation->accuracy->operand_may_flush[0] &&
        get_magnitude_bits(type, evaluation->operands[0] | evaluation->operands[1]) <
            get_smallest_normal_bits(type)) {
        exact_identity(evaluation);
        mpfr_set(add_answer(evaluation)[0], evaluation->y, MPFR_RNDN);
    }
}

static void add_address_space_cases(Catalog *catalog, const AtomicFunction *atomic, Type type,
                                    bool is_local) {
    const char *feature = features[type][is_local][atomic->reduce_op != REDUCE_ADD];
    const Function *function = find_function(atomic->math_function);
    Operation operation = make_math_operation(function, type);
    memset((void *)operation.accuracy.waivers, 0, sizeof operation.accuracy.waivers);
    operation.signature.user_data = function;
    operation.exact = atomic->reduce_op == REDUCE_ADD ? function->exact : exact_min_max;
    operation.widths = SCALAR_ONLY;
    operation.requirements.features = feature;
    operation.requirements.language_version = 200;
    operation.kernel.write_body = write_body;
    operation.preamble = preambles[type];
    operation.signature.operand_mode.space = is_local ? LOCAL : GLOBAL;
    operation.kernel.local_bytes = is_local ? sizeof(double) : 0;
    operation.bulk = (SampleCounts){.wimpy = 18, .standard = 24};
    set_call(&operation, "atomic_fetch_%s_explicit(cell, y, %s)", atomic->name, ORDER_AND_SCOPE);
    add_case(catalog, type, is_local ? "local" : "global", &operation);
    add_routes(catalog, (Routing){.excluded_routes =
                                      ~(unsigned)(ROUTE_UNOPTIMIZED | ROUTE_DENORMS_ARE_ZERO |
                                                  ROUTE_NO_SIGNED_ZEROS | ROUTE_UNSAFE_MATH)});

    operation.signature.variant = true;
    operation.accuracy.reference = &ref_identity;
    operation.exact = exact_identity;
    operation.accuracy.is_prescribed = NULL;
    operation.inputs.has_thresholds = false;
    operation.bulk = (SampleCounts){0};
    add_case(catalog, type, is_local ? "local_returned" : "global_returned", &operation);
    add_routes(catalog, (Routing){.excluded_routes = ~(unsigned)ROUTE_UNOPTIMIZED});

    operation = make_reduction(is_local ? SCOPE_LOCAL_ATOMIC : SCOPE_GLOBAL_ATOMIC,
                               atomic->reduce_op, SCAN_NONE, type);
    operation.requirements.features = feature;
    operation.preamble = preambles[type];
    set_call(&operation, "atomic_fetch_%s_explicit(cell, %s, %s)", atomic->name,
             atomic->reduction_operand, ORDER_AND_SCOPE);
    add_case(catalog, type, is_local ? "local_shared" : "global_shared", &operation);
    add_workload_routes(catalog);
}

static void register_tests(Catalog *catalog) {
    static const AtomicFunction atomics[] = {{"add", "add", REDUCE_ADD, "x"},
                                             {"sub", "subtract", REDUCE_ADD, "-x"},
                                             {"min", "fmin", REDUCE_MIN, "x"},
                                             {"max", "fmax", REDUCE_MAX, "x"}};
    for (size_t i = 0; i < COUNT_OF(atomics); i++) {
        add_test(catalog, "atomic_fetch_%s", atomics[i].name);
        for (size_t t = 0; t < FLOATING_TYPE_COUNT; t++) {
            add_address_space_cases(catalog, &atomics[i], floating_types[t], false);
            add_address_space_cases(catalog, &atomics[i], floating_types[t], true);
        }
    }
}

const Suite c11_atomics_suite = {
    .summary = "Checks the floating-point atomics of cl_ext_float_atomics.",
    .partial = "only floating-point add, sub, min and max",
    .dialect = PLAIN_DIALECT,
    .calls_per_program = 12,
    .fill = register_tests,
};
