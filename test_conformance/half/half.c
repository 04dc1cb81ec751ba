/* vload_half and vstore_half, in every variant and address space. */
#include <stdio.h>

#include "test_common/accuracy/half_storage.h"
#include "test_common/codegen/kernel_source.h"
#include "test_common/exact.h"
#include "test_common/inputs/edge_cases.h"
#include "test_common/simd/references.h"
#include "test_common/suite/routes.h"
#include "test_conformance/suites.h"

/* Without cl_khr_fp16, a half can be neither a literal nor an operand of arithmetic. */
enum { ROUTES_EXCLUDED_FOR_LOADS = ROUTE_LITERALS | ROUTE_KNOWN_RANGE };

/* In local and private memory, each work-item has three slots: its own, and a guard on each
 * side. */
enum { SLOT_COUNT = 3, MAX_SLOT_BYTES = MAX_WIDTH * sizeof(cl_half) };

static int get_stride(const KernelSpec *kernel_spec, int width) {
    const bool is_padded =
        kernel_spec->operand_layouts[0].pads_triples || kernel_spec->result_layouts[0].pads_triples;
    return width == 3 && is_padded ? 4 : width;
}

/* Declares `halves` and `offset` for the call. Returns true if they address the work-item's slot,
 * and then also declares `own`, a ushort pointer to that slot. */
static bool write_pointer_declarations(StringBuffer *source, const KernelSpec *kernel_spec,
                                       int width, bool is_load) {
    const char *plane = is_load ? "xs" : "rs";
    const int stride = get_stride(kernel_spec, width);
    if (kernel_spec->signature.operand_mode.space == LOCAL) {
        append_format(source,
                      "        local half *halves = (local half *)scratch;\n"
                      "        const size_t offset = %d * get_local_id(0) + 1;\n"
                      "        local ushort *own = (local ushort *)scratch + %d * offset;\n",
                      SLOT_COUNT, stride);
        return true;
    }
    if (kernel_spec->signature.operand_mode.space == PRIVATE) {
        append_format(source,
                      "        ushort slots[%d] __attribute__((aligned(32)));\n"
                      "        private half *halves = (private half *)slots;\n"
                      "        const size_t offset = 1;\n"
                      "        private ushort *own = slots + %d;\n",
                      SLOT_COUNT * stride, stride);
        return true;
    }
    const char *space = kernel_spec->signature.operand_mode.space == GENERIC    ? ""
                        : kernel_spec->signature.operand_mode.space == CONSTANT ? "constant "
                                                                                : "global ";
    append_format(
        source, "        %s%shalf *halves = %s;\n        const size_t offset = i;\n", space,
        is_load && kernel_spec->signature.operand_mode.space != CONSTANT ? "const " : "", plane);
    return false;
}

static void write_load(StringBuffer *source, const Call *call) {
    const KernelSpec *kernel_spec = call->kernel_spec;
    const int width = call->width;
    if (write_pointer_declarations(source, kernel_spec, width, true)) {
        for (int lane = 0; lane < get_stride(kernel_spec, width); lane++) {
            append_format(source, "        own[%d] = ((global const ushort *)xs)[%d * i + %d];\n",
                          lane, get_stride(kernel_spec, width), lane);
        }
    }
    write_call(source, "        const $R r = ", call);
    write_stores(source, call);
}

/* A slot is initialized with the output's poison, so that a missing store is detected. If a guard
 * slot changes, the kernel corrupts the output's guard, which the host reports as an out-of-bounds
 * store. */
static void write_store(StringBuffer *source, const Call *call) {
    const int width = call->width;
    const int stride = get_stride(call->kernel_spec, width);
    if (!write_pointer_declarations(source, call->kernel_spec, width, false)) {
        write_call(source, "        ", call);
        return;
    }
    append_format(source,
                  "        global ushort *bits = (global ushort *)rs + %d * i;\n"
                  "        const ushort poison = bits[0];\n",
                  stride);
    append_format(source, "        own[-1] = own[%d] = own[%d] = poison;\n", stride - 1, stride);
    write_template(source, width > 1 ? "        vstore$N((ushort$N)poison, 0, own);\n" : "",
                   call->kernel_spec, width);
    write_call(source, "        ", call);
    write_template(source,
                   width > 1 ? "        vstore$N(vload$N(0, own), 0, bits);\n"
                             : "        *bits = *own;\n",
                   call->kernel_spec, width);
    append_format(source,
                  "        if (own[-1] != poison || own[%d] != poison)\n"
                  "            ((global ushort *)rs)[-1] = ~poison;\n",
                  stride);
}

static const Waiver flushed_load = {
    "the embedded profile lets vload_half flush a subnormal half, but the Khronos CTS requires its "
    "value",
    .blocks_certification = true, .widen = allow_flushing_half_loads};

static bool allow_either_default_rounding(AccuracySpec *accuracy) {
    const Capabilities *capabilities = accuracy->capabilities;
    if (get_default_rounding(kfloat, capabilities) != kRoundTowardZero &&
        !(capabilities->has_half &&
          get_default_rounding(khalf, capabilities) == kRoundTowardZero)) {
        return false;
    }
    accuracy->rounding_count = 2;
    accuracy->roundings[0] = kRoundToNearestEven;
    accuracy->roundings[1] = kRoundTowardZero;
    return true;
}

static const Waiver other_default_rounding = {
    "OpenCL C 6.15.7 rounds vstore_half to nearest even, and this device's default for float or "
    "half is toward zero; the Khronos CTS requires the default mode of the source type",
    .blocks_certification = true, .widen = allow_either_default_rounding};

static Operation make_half_operation(Type from, Type to, bool is_aligned) {
    return (Operation){
        .operand_count = 1,
        .result_count = 1,
        .operands = {from},
        .results = {to},
        .signature.half_is_storage = true,
        .kernel.operand_layouts = {{.pads_triples = is_aligned && from == khalf}},
        .kernel.result_layouts = {{.pads_triples = is_aligned && to == khalf}},
        .widths = is_aligned ? ALL_WIDTHS & ~SCALAR_ONLY : ALL_WIDTHS,
        .accuracy.reference = &ref_identity,
        .exact = exact_identity,
        .inputs.exponent_ranges = {{.from = -27, .to = 17}},
        .inputs.add_edge_cases = add_conversion_edges,
        .bulk = {.wimpy = 23, .standard = 32, .exhaustive = 32},
    };
}

static void add_address_space_route(Catalog *catalog, const char *route, Operation operation,
                                    AddressSpace space) {
    operation.signature.operand_mode.space = space;
    operation.kernel.local_bytes = space == LOCAL ? SLOT_COUNT * MAX_SLOT_BYTES : 0;
    add_route(catalog, route, &operation);
}

static void add_case_with_routes(Catalog *catalog, Type type, const Operation *base_operation) {
    const bool is_load = base_operation->operands[0] == khalf;
    add_case(catalog, type, NULL, base_operation);
    add_address_space_route(catalog, "local", *base_operation, LOCAL);
    add_address_space_route(catalog, "private", *base_operation, PRIVATE);
    Operation operation = *base_operation;
    if (is_load) {
        operation.kernel.has_constant_input = true;
        add_address_space_route(catalog, "constant", operation, CONSTANT);
    }
    operation = *base_operation;
    operation.inputs.uses_reduced_sample = true;
    operation.accuracy.flags |= BEYOND_KHRONOS;
    operation.bulk = (SampleCounts){.wimpy = 18, .standard = 24};
    operation.requirements.features = GENERIC_POINTERS;
    add_address_space_route(catalog, "generic", operation, GENERIC);
    operation.requirements.features = NULL;
    BufferLayout *layout =
        is_load ? operation.kernel.operand_layouts : operation.kernel.result_layouts;
    if (!layout->pads_triples) {
        layout->is_unaligned = true;
        add_address_space_route(catalog, "unaligned", operation, GLOBAL);
    }
    add_routes(catalog, (Routing){.excluded_routes = is_load ? ROUTES_EXCLUDED_FOR_LOADS : 0});
}

static void add_loads(Catalog *catalog, bool is_aligned) {
    const Test *test = add_test(catalog, "vload%s_half", is_aligned ? "a" : "");
    Operation operation = make_half_operation(khalf, kfloat, is_aligned);
    operation.kernel.write_body = write_load;
    add_waiver(&operation, &flushed_load);
    set_call(&operation, "%s$N(offset, halves)", test->name);
    add_case_with_routes(catalog, khalf, &operation);
}

static void add_stores(Catalog *catalog, bool is_aligned, RoundingMode rounding,
                       const char *suffix) {
    const char *name = is_aligned ? "vstorea_half" : "vstore_half";
    add_test(catalog, "%s%s", name, suffix);
    for (Type type = kfloat; type <= kdouble; type++) {
        Operation operation = make_half_operation(type, khalf, is_aligned);
        if (rounding == kDefaultRoundingMode) {
            add_waiver(&operation, &other_default_rounding);
        }
        operation.signature.rounding = rounding;
        operation.kernel.write_body = write_store;
        set_call(&operation, "%s$N%s(x, offset, halves)", name, suffix);
        add_case_with_routes(catalog, type, &operation);
    }
}

static void write_round_trip(StringBuffer *source, const Call *call) {
    write_call(source, "        ", call);
}

static void add_round_trips(Catalog *catalog) {
    add_test(catalog, "roundTrip");
    Operation operation = make_half_operation(khalf, khalf, false);
    operation.kernel.write_body = write_round_trip;
    set_call(&operation, "vstore_half$N(vload_half$N(i, xs), i, rs)");
    add_case(catalog, kfloat, NULL, &operation);
    add_routes(catalog, (Routing){.excluded_routes = ROUTES_EXCLUDED_FOR_LOADS});
    operation.signature.other_types = 1U << kdouble;
    set_call(&operation, "vstore_half$N(convert_double$N(vload_half$N(i, xs)), i, rs)");
    add_case(catalog, kdouble, NULL, &operation);
}

static void register_tests(Catalog *catalog) {
    add_loads(catalog, false);
    add_loads(catalog, true);
    for (int is_aligned = 0; is_aligned <= 1; is_aligned++) {
        add_stores(catalog, is_aligned, kDefaultRoundingMode, "");
        add_stores(catalog, is_aligned, kRoundToNearestEven, "_rte");
        add_stores(catalog, is_aligned, kRoundTowardZero, "_rtz");
        add_stores(catalog, is_aligned, kRoundUp, "_rtp");
        add_stores(catalog, is_aligned, kRoundDown, "_rtn");
    }
    add_round_trips(catalog);
}

const Suite half_suite = {
    .summary = "Checks vload_half, vstore_half and their aligned forms.",
    .dialect = {.letters = {.skips_double = 'd',
                            .fills_on_host = 'r',
                            .denorms_are_zero = 'z',
                            .is_verbose = 't',
                            .is_exhaustive = 'a'},
                .wimpy_factor = 512},
    .calls_per_program = 240,
    .fill = register_tests,
};
