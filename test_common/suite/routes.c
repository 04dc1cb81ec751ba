#include "test_common/suite/routes.h"

#include <stdio.h>

#include "test_common/accuracy/waiver.h"
#include "test_common/execute/executor.h"
#include "test_common/inputs/operand_mode.h"

static const SampleCounts REDUCED_SAMPLE_COUNTS = {.wimpy = 13, .standard = 18};

/* Indexed by OperandMode.scalars. */
static const char *const scalar_routes[] = {NULL,       "scalar_x",  "scalar_y", "scalar_xy",
                                            "scalar_z", "scalar_xz", "scalar_yz"};
static const char *const literal_routes[MAX_OPERANDS] = {"literal_x", "literal_y", "literal_z"};

/* Returns the scalar width and one vector width, chosen by a hash of the case name and `route`. */
static unsigned choose_widths(const Catalog *catalog, const char *route, unsigned widths) {
    Random random = derive_named_stream(
        derive_named_stream((Random){0}, catalog->cases[catalog->latest_plain_index].name), route);
    unsigned vector = 0;
    while (widths > SCALAR_ONLY && !vector) {
        vector = widths & 1U << get_random_between(&random, 1, WIDTH_COUNT - 1);
    }
    return vector | (widths & SCALAR_ONLY);
}

static Operation use_reduced_sample(Operation operation) {
    operation.inputs.uses_reduced_sample = true;
    operation.accuracy.flags |= BEYOND_KHRONOS;
    const Signature signature = make_signature(&operation);
    operation.bulk = has_only_literals(&signature) ? (SampleCounts){0} : REDUCED_SAMPLE_COUNTS;
    return operation;
}

void add_reduced_route(Catalog *catalog, const char *route, Operation operation) {
    operation = use_reduced_sample(operation);
    enum { WIDTHS_UP_TO_4 = 0xf };
    const KernelSpec kernel_spec = make_kernel_spec(&operation);
    operation.kernel.default_widths = choose_widths(
        catalog, route,
        operation.widths & (is_costly_to_build(&kernel_spec) ? WIDTHS_UP_TO_4 : ALL_WIDTHS));
    add_route(catalog, route, &operation);
}

static bool uses_floats(const Operation *operation) {
    return operation_uses_type(operation, khalf) || operation_uses_type(operation, kfloat) ||
           operation_uses_type(operation, kdouble);
}

/* Overloads are often written by hand for each width, so these routes run them all. */
static void add_scalar_overload(Catalog *catalog, Operation operation, unsigned scalars) {
    operation.signature.operand_mode.scalars = scalars;
    operation.widths &= ~(unsigned)SCALAR_ONLY;
    operation = use_reduced_sample(operation);
    add_route(catalog, scalar_routes[scalars], &operation);
}

/* From OpenCL C 2.0, one generic overload may replace those of the named address spaces. */
static void add_pointer_overloads(Catalog *catalog, const Operation *plain) {
    Operation operation = use_reduced_sample(*plain);
    operation.kernel.uses_default_language = true;
    operation.signature.operand_mode.space = PRIVATE;
    add_route(catalog, "private", &operation);
    operation.signature.operand_mode.space = LOCAL;
    operation.kernel.local_bytes = MAX_WIDTH * sizeof(Bits);
    add_route(catalog, "local", &operation);
    operation = use_reduced_sample(*plain);
    operation.signature.operand_mode.space = GENERIC;
    operation.requirements.features = GENERIC_POINTERS;
    add_route(catalog, "generic", &operation);
}

static void add_operand_mode_route(Catalog *catalog, const char *route, Operation operation,
                                   OperandMode operand_mode) {
    operand_mode.scalars = operation.signature.operand_mode.scalars;
    operation.signature.operand_mode = operand_mode;
    if (operand_mode.literals || operand_mode.y_is_x) {
        operation.inputs.has_thresholds = false;
    }
    add_reduced_route(catalog, route, operation);
}

static void add_operand_mode_routes(Catalog *catalog, const Operation *plain,
                                    unsigned enabled_routes) {
    const Type type = plain->operands[0];
    /* Each lane has literals of its own, so a scalar operand can serve only one. */
    Operation folded = *plain;
    folded.widths &= plain->signature.operand_mode.scalars ? SCALAR_ONLY : ALL_WIDTHS;
    folded.signature.operand_mode.scalars = 0;
    if (enabled_routes & ROUTE_LITERALS && folded.widths) {
        add_operand_mode_route(catalog, "literals", folded,
                               (OperandMode){.literals = get_all_operands(plain->operand_count)});
    }
    for (int k = 0; enabled_routes & ROUTE_ONE_LITERAL && plain->operand_count > 1 &&
                    k < MIN(plain->operand_count, MAX_OPERANDS);
         k++) {
        add_operand_mode_route(catalog, literal_routes[k], *plain,
                               (OperandMode){.literals = 1U << k});
    }
    if (enabled_routes & ROUTE_KNOWN_RANGE && !plain->signature.vector_lanes) {
        add_operand_mode_route(catalog, "masked", *plain, (OperandMode){.range = RANGE_MASKED});
        if (formats[type].is_signed && !formats[type].is_float) {
            add_operand_mode_route(catalog, "extended", *plain,
                                   (OperandMode){.range = RANGE_EXTENDED});
        }
    }
    if (enabled_routes & ROUTE_SAME_OPERAND && plain->operand_count > 1 &&
        plain->operands[1] == type &&
        !(plain->signature.operand_mode.scalars & (OPERAND_X | OPERAND_Y))) {
        add_operand_mode_route(catalog, "same_operand", *plain, (OperandMode){.y_is_x = true});
    }
}

/* `call` consists of arithmetic and comparisons, so it gets their accuracy flags. */
static void add_composition(Catalog *catalog, Operation operation, const char *call) {
    set_call(&operation, "%s", call);
    operation.accuracy.is_prescribed = NULL;
    operation.accuracy.flags |=
        formats[operation.operands[0]].is_float ? IS_ARITHMETIC | HAS_INTERMEDIATE_RESULTS : 0;
    add_reduced_route(catalog, "composed", operation);
}

static Operation restrict_to_finite_values(Operation operation, bool has_intermediate_overflow) {
    operation.inputs.replaces_undefined = true;
    for (int k = 0; k < operation.operand_count; k++) {
        const NumberFormat *format = &formats[operation.operands[k]];
        Domain *domain = &operation.domains[k];
        domain->has_specials = false;
        if (format->is_float && !domain->is_bounded) {
            const double max_magnitude = (double)(INT64_C(1) << MIN(format->max_exponent / 3, 40));
            *domain =
                domain_between(operation.operands[k],
                               has_intermediate_overflow ? 1 / max_magnitude : -format->largest,
                               has_intermediate_overflow ? max_magnitude : format->largest);
            domain->by_magnitude = has_intermediate_overflow;
        }
    }
    return operation;
}

static void add_build_option_route(Catalog *catalog, const char *route, Operation operation,
                                   const char *option, unsigned flags) {
    operation.kernel.build_options = option;
    operation.accuracy.flags |= flags;
    add_reduced_route(catalog, route, operation);
}

static bool allow_any_result(AccuracySpec *accuracy) {
    accuracy->accepts_any_result = true;
    return true;
}

static const Waiver finite_math_waiver = {
    "the OpenCL API lets -cl-finite-math-only violate the numerical requirements, but "
    "-cl-fast-relaxed-math includes that option and keeps these; the Khronos CTS does not test it",
    .widen = allow_any_result};

/* Only float has limits under these options. Integer results must still be exact. */
static void add_unsafe_math(Catalog *catalog, const Operation *plain, const Routing *routing) {
    if (!uses_floats(plain)) {
        add_build_option_route(catalog, "relaxed", *plain, "-cl-fast-relaxed-math", 0);
        return;
    }
    if (operation_uses_type(plain, khalf) || operation_uses_type(plain, kdouble)) {
        return;
    }
    Operation operation = restrict_to_finite_values(routing->relaxed ? *routing->relaxed : *plain,
                                                    routing->has_intermediate_overflow);
    operation.accuracy.flags |= IS_RELAXED;
    operation.accuracy.is_prescribed = NULL;
    operation.kernel.build_options = "-cl-fast-relaxed-math";
    if (routing->relaxed_gets_full_sample) {
        add_route(catalog, "relaxed", &operation);
    } else {
        add_reduced_route(catalog, "relaxed", operation);
    }
    add_build_option_route(catalog, "unsafe_math", operation, "-cl-unsafe-math-optimizations", 0);
    add_waiver(&operation, &finite_math_waiver);
    add_build_option_route(catalog, "finite_math", operation, "-cl-finite-math-only", 0);
}

static void add_fp_option_routes(Catalog *catalog, const Operation *plain, const Routing *routing) {
    const unsigned enabled_routes = ~routing->excluded_routes;
    if (enabled_routes & ROUTE_DENORMS_ARE_ZERO &&
        (operation_uses_type(plain, kfloat) || operation_uses_type(plain, kdouble))) {
        add_build_option_route(catalog, "denorms_are_zero", *plain, "-cl-denorms-are-zero",
                               ALWAYS_MAY_FLUSH);
    }
    if (enabled_routes & ROUTE_MAD_ENABLE) {
        add_build_option_route(catalog, "mad_enable", *plain, "-cl-mad-enable", 0);
    }
    if (enabled_routes & ROUTE_NO_SIGNED_ZEROS) {
        add_build_option_route(catalog, "no_signed_zeros", *plain, "-cl-no-signed-zeros",
                               IGNORES_ZERO_SIGN);
    }
    if (enabled_routes & ROUTE_SINGLE_CONSTANTS && operation_uses_type(plain, kdouble)) {
        add_build_option_route(catalog, "single_constants", *plain, "-cl-single-precision-constant",
                               0);
    }
}

static void add_build_option_routes(Catalog *catalog, const Operation *plain,
                                    const Routing *routing) {
    const unsigned enabled_routes = ~routing->excluded_routes;
    if (enabled_routes & ROUTE_UNSAFE_MATH) {
        add_unsafe_math(catalog, plain, routing);
    }
    if (uses_floats(plain)) {
        add_fp_option_routes(catalog, plain, routing);
    }
    if (enabled_routes & ROUTE_UNOPTIMIZED) {
        add_build_option_route(catalog, "opt_disable", *plain, "-cl-opt-disable", 0);
    }
    if (enabled_routes & ROUTE_DEFAULT_LANGUAGE && plain->requirements.language_version < 200 &&
        !plain->requirements.features) {
        Operation operation = *plain;
        operation.kernel.uses_default_language = true;
        add_reduced_route(catalog, "default_std", operation);
    }
}

void add_routes(Catalog *catalog, Routing routing) {
    const Operation plain = catalog->cases[catalog->latest_plain_index].operation;
    /* Routes are not combined, so a case with its own build options gets no build-option route. */
    if (!plain.kernel.build_options) {
        add_build_option_routes(catalog, &plain, &routing);
    }
    for (size_t i = 0; i < COUNT_OF(routing.scalars); i++) {
        if (routing.scalars[i] && plain.widths != SCALAR_ONLY) {
            add_scalar_overload(catalog, plain, routing.scalars[i]);
        }
    }
    if (~routing.excluded_routes & ROUTE_POINTERS && strstr(plain.call, "$P")) {
        add_pointer_overloads(catalog, &plain);
    }
    if (!plain.signature.operand_mode.literals) {
        add_operand_mode_routes(catalog, &plain, ~routing.excluded_routes);
    }
    if (routing.composed) {
        add_composition(catalog, plain, routing.composed);
    }
}
