#include "test_conformance/relationals/shuffles.h"

#include <stdio.h>

#include "test_common/builtins/select.h"
#include "test_common/codegen/kernel_source.h"
#include "test_common/exact.h"
#include "test_common/simd/references.h"
#include "test_common/suite/routes.h"

static const char LANE_NAMES[] = "0123456789abcdef";

/* The mask indexes the concatenated source vectors, modulo their total lane count.
 * Signature.variant is the width of each source. */
static void exact_shuffle(Evaluation *evaluation) {
    const Signature *signature = &evaluation->accuracy->signature;
    const Vectors *vectors = &evaluation->vectors;
    const Bits source_count = (Bits)signature->operand_count - 1;
    const Bits index =
        vectors->operands[source_count][vectors->lane] % (source_count * signature->variant);
    set_from_bits(add_answer(evaluation)[0], signature->results[0],
                  vectors->operands[index / signature->variant][index % signature->variant]);
}

static Operation make_shuffle(Type type, int source_count, int source_width, int result_width) {
    Operation operation = {
        .operand_count = source_count + 1,
        .result_count = 1,
        .operands = {type, type, type},
        .results = {type},
        .signature.variant = (unsigned)source_width,
        .accuracy.reference = &ref_shuffle,
        .exact = exact_shuffle,
        .bulk = {.wimpy = 15, .standard = 18},
    };
    operation.operands[source_count] = get_integer_type(formats[type].size, false);
    mix_lanes(&operation, MAX(source_width, result_width), result_width);
    /* The Khronos CTS's operands include subnormals only in half. */
    if (type == khalf) {
        require_unflushed_moves(&operation);
    }
    return operation;
}

static void add_builtin_shuffle(Catalog *catalog, Type type, int source_count, int source_width,
                                int result_width) {
    Operation operation = make_shuffle(type, source_count, source_width, result_width);
    char source[MAX_WIDTH + 3] = "";
    char mask[MAX_WIDTH + 3] = "";
    if (source_width != result_width) {
        snprintf(source_width < result_width ? source : mask, sizeof mask, ".s%.*s",
                 MIN(source_width, result_width), LANE_NAMES);
    }
    if (source_count == 1) {
        set_call(&operation, "shuffle(x%s, y%s)", source, mask);
    } else {
        set_call(&operation, "shuffle2(x%s, y%s, z%s)", source, source, mask);
    }
    char variant_name[32];
    snprintf(variant_name, sizeof variant_name, "m%d_n%d", source_width, result_width);
    add_case(catalog, type, variant_name, &operation);
    /* Every pair of widths gets the literal-mask route, since a constant mask compiles to a
     * different instruction. The other routes run only where the two widths are equal. */
    if (source_width == result_width) {
        add_routes(catalog, (Routing){.excluded_routes =
                                          FLOATING_OPTIONS | ROUTE_ONE_LITERAL | ROUTE_LITERALS});
    }
    operation.signature.operand_mode.literals = 1U << source_count;
    add_reduced_route(catalog, source_count == 1 ? "literal_y" : "literal_z", operation);
}

/* A swizzle is modeled as a shuffle whose literal mask is written as component names. */
static size_t get_source_lane(const Call *call, int lane) {
    return (size_t)(call->literals[lane].operands[1] % (Bits)call->width);
}

/* Writes an assignment to `count` lanes of r, starting at `first` and `stride` apart. `selector`
 * names those lanes, such as "lo"; if it is NULL, they are listed as in r.s012. */
static void write_swizzle_assignment(StringBuffer *source, const Call *call, const char *selector,
                                     int first, int stride, int count) {
    append_format(source, "        r.%s", selector ? selector : "s");
    for (int i = 0; !selector && i < count; i++) {
        append_format(source, "%.1s", &LANE_NAMES[first + i * stride]);
    }
    write_template(source, call->kernel_spec->preamble ? " = through$N(x.s" : " = (x.s",
                   call->kernel_spec, count);
    for (int i = 0; i < count; i++) {
        append_format(source, "%c", LANE_NAMES[get_source_lane(call, first + i * stride)]);
    }
    append_format(source, ");\n");
}

/* Call.number chooses how r is assembled: from swizzles of one of `sizes`, from .lo and .hi, or
 * from .even and .odd. */
static void write_swizzles(StringBuffer *source, const Call *call) {
    static const int sizes[] = {1, 2, 3, 4, 8, 16};
    const int width = call->width;
    const size_t pattern = call->number % (COUNT_OF(sizes) + 2);
    write_template(source, "        $R r;\n", call->kernel_spec, width);
    if (pattern >= COUNT_OF(sizes) && width != 3) {
        const bool uses_lo_hi = pattern == COUNT_OF(sizes);
        write_swizzle_assignment(source, call, uses_lo_hi ? "lo" : "even", 0, uses_lo_hi ? 1 : 2,
                                 width / 2);
        write_swizzle_assignment(source, call, uses_lo_hi ? "hi" : "odd",
                                 uses_lo_hi ? width / 2 : 1, uses_lo_hi ? 1 : 2, width / 2);
    } else {
        for (int remaining = width, size = 0; remaining > 0; remaining -= size) {
            size = MIN(sizes[pattern % COUNT_OF(sizes)], remaining);
            write_swizzle_assignment(source, call, NULL, remaining - 1, -1, size);
        }
    }
    write_stores(source, call);
}

static void write_array_casts(StringBuffer *source, const Call *call) {
    write_template(source, "        $R r;\n", call->kernel_spec, call->width);
    for (int lane = 0; lane < call->width; lane++) {
        write_template(source, "        (($E *)&r)", call->kernel_spec, call->width);
        append_format(source, "[%d] = ", lane);
        write_template(source, "((const $E *)&x)", call->kernel_spec, call->width);
        append_format(source, "[%zu];\n", get_source_lane(call, lane));
    }
    write_stores(source, call);
}

/* clang-format off */
#define IDENTITY_FUNCTION(type, n) type n " through" n "(" type n " v) { return v; }\n"
#define IDENTITY_FUNCTIONS(type) \
    IDENTITY_FUNCTION(type, "") IDENTITY_FUNCTION(type, "2") IDENTITY_FUNCTION(type, "3") IDENTITY_FUNCTION(type, "4") IDENTITY_FUNCTION(type, "8") \
    IDENTITY_FUNCTION(type, "16")
static const char *const identity_functions[kTypeCount] = {
    IDENTITY_FUNCTIONS("uchar"), IDENTITY_FUNCTIONS("char"), IDENTITY_FUNCTIONS("ushort"),
    IDENTITY_FUNCTIONS("short"), IDENTITY_FUNCTIONS("uint"), IDENTITY_FUNCTIONS("int"), IDENTITY_FUNCTIONS("half"),
    IDENTITY_FUNCTIONS("float"), IDENTITY_FUNCTIONS("double"), IDENTITY_FUNCTIONS("ulong"),
    IDENTITY_FUNCTIONS("long")};
/* clang-format on */

static void add_swizzle_test(Catalog *catalog, const char *name,
                             void (*write_body)(StringBuffer *source, const Call *call),
                             bool calls_function) {
    add_test(catalog, "%s", name);
    for (int type = 0; type < kTypeCount; type++) {
        for (int w = 1; w < WIDTH_COUNT; w++) {
            Operation operation = make_shuffle((Type)type, 1, get_width(w), get_width(w));
            operation.signature.operand_mode.literals = OPERAND_Y;
            operation.kernel.write_body = write_body;
            /* Swizzles are generated lane by lane, and rusticl takes many minutes to build a kernel
             * with dozens of them. */
            operation.kernel.build_cost = BUILD_COST_PER_LANE;
            operation.preamble = calls_function ? identity_functions[type] : NULL;
            set_call(&operation, "lane (y %% $W) of x");
            char variant_name[16];
            snprintf(variant_name, sizeof variant_name, "n%d", get_width(w));
            add_case(catalog, (Type)type, variant_name, &operation);
            add_routes(catalog, (Routing){.excluded_routes = ~(unsigned)ROUTE_UNOPTIMIZED});
        }
    }
}

static void add_builtin_shuffle_test(Catalog *catalog, const char *name, int source_count) {
    add_test(catalog, "%s", name);
    for (int type = 0; type < kTypeCount; type++) {
        for (int source_width = 2; source_width <= MAX_WIDTH; source_width *= 2) {
            for (int result_width = 2; result_width <= MAX_WIDTH; result_width *= 2) {
                add_builtin_shuffle(catalog, (Type)type, source_count, source_width, result_width);
            }
        }
    }
}

void add_shuffle_tests(Catalog *catalog) {
    add_swizzle_test(catalog, "shuffle_copy", write_swizzles, false);
    add_swizzle_test(catalog, "shuffle_function_call", write_swizzles, true);
    add_swizzle_test(catalog, "shuffle_array_cast", write_array_casts, false);
    add_builtin_shuffle_test(catalog, "shuffle_built_in", 1);
    add_builtin_shuffle_test(catalog, "shuffle_built_in_dual_input", 2);
}
