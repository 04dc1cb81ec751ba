#include "test_common/codegen/kernel_source.h"

#include <inttypes.h>
#include <stdio.h>

#include "test_common/inputs/operand_mode.h"

static const char OPERAND_NAMES[] = "xyz";
static const char RESULT_NAMES[] = "rs";

static void write_type(StringBuffer *source, Type type, int width) {
    append_format(source, width > 1 ? "%s%d" : "%s", formats[type].name, width);
}

static int get_result_width(const KernelSpec *kernel_spec, int width) {
    return kernel_spec->signature.vector_lanes ? kernel_spec->signature.result_lanes : width;
}

/* A 3-vector has the size of a 4-vector, so a pointer to one cannot index a packed plane. */
static bool points_into_plane(const KernelSpec *kernel_spec, int width) {
    return kernel_spec->signature.operand_mode.space == GLOBAL && width != 3 &&
           strstr(kernel_spec->call, "$P");
}

static void write_placeholder(StringBuffer *source, char placeholder, const KernelSpec *kernel_spec,
                              int width) {
    const Type first = kernel_spec->signature.operands[0];
    switch (placeholder) {
    case 'N':
        append_format(source, "%.0d", width > 1 ? width : 0);
        break;
    case 'W':
        append_format(source, "%d", width);
        break;
    case 'B':
        append_format(source, "%zu", 8 * formats[first].size);
        break;
    case '-':
        append_format(source, "%s", width > 1 ? "" : "-");
        break;
    case 'P':
        write_template(source,
                       points_into_plane(kernel_spec, width) ? "(global $S *)ss + i" : "pointer",
                       kernel_spec, width);
        break;
    case 'C':
        write_template(source, kernel_spec->call, kernel_spec, width);
        break;
    case 'U':
        write_type(source, get_integer_type(formats[first].size, false), width);
        break;
    case 'E':
    case 'X':
        write_type(source, first, placeholder == 'X' ? width : 1);
        break;
    default:
        write_type(source, kernel_spec->signature.results[placeholder == 'S'],
                   get_result_width(kernel_spec, width));
    }
}

void write_template(StringBuffer *source, const char *text, const KernelSpec *kernel_spec,
                    int width) {
    for (const char *placeholder; (placeholder = strchr(text, '$')); text = placeholder + 2) {
        append_format(source, "%.*s", (int)(placeholder - text), text);
        write_placeholder(source, placeholder[1], kernel_spec, width);
    }
    append_format(source, "%s", text);
}

void describe_call(StringBuffer *text, const Operation *operation, int width) {
    const KernelSpec unadapted = make_unadapted_kernel_spec(operation);
    write_template(text, unadapted.call, &unadapted, width);
}

void write_call(StringBuffer *source, const char *prefix, const Call *call) {
    write_template(source, prefix, call->kernel_spec, call->width);
    write_template(source, call->kernel_spec->call, call->kernel_spec, call->width);
    append_format(source, ";\n");
}

/* Appends `bits` as an OpenCL C literal of `type`. */
static void write_literal(StringBuffer *source, Type type, Bits bits) {
    const NumberFormat *format = &formats[type];
    const char *suffix = format->size == 8 ? "L" : "";
    const bool is_negative = format->is_signed && bits & get_sign_bit(type);
    if (classify_bits(type, bits) == CLASS_NAN) {
        append_format(source, "as_%s((%s)0x%" PRIx64 "U%s)", format->name,
                      formats[get_integer_type(format->size, false)].name, bits, suffix);
    } else if (classify_bits(type, bits) == CLASS_INFINITE) {
        append_format(source, "(%s)%sINFINITY", format->name, is_negative ? "-" : "");
    } else if (format->is_float) {
        append_format(source, "%s%a%s", type == khalf ? "(half)" : "", bits_to_value(type, bits),
                      type == kdouble ? "" : "f");
    } else if (is_negative) {
        append_format(source, "(%s)(-%" PRIu64 "%s - 1)", format->name, ~bits & get_bit_mask(type),
                      suffix);
    } else {
        append_format(source, "(%s)%" PRIu64 "U%s", format->name, bits, suffix);
    }
}

static void write_literal_operand(StringBuffer *source, const Call *call, int k, int width) {
    const Type type = call->kernel_spec->signature.operands[k];
    const int count =
        get_lanes_per_literal(&call->kernel_spec->signature, width) == WIDTH_LCM ? 1 : width;
    append_format(source, "(");
    write_type(source, type, width);
    for (int lane = 0; lane < count; lane++) {
        append_format(source, lane ? ", " : ")(");
        write_literal(source, type, call->literals[lane].operands[k]);
    }
    append_format(source, ")");
}

static void write_load(StringBuffer *source, const Call *call, int k, int width) {
    const char name = OPERAND_NAMES[k];
    if (width != call->width) {
        append_format(source, "%cs[%d * i]", name, call->width);
    } else if (get_lanes_per_call(&call->kernel_spec->signature, width) == 3) {
        append_format(source, "vload3(i, %cs)", name);
    } else {
        append_format(source, "((global const ");
        write_type(source, call->kernel_spec->signature.operands[k], width);
        append_format(source, " *)%cs)[i]", name);
    }
}

static void write_load_in_range(StringBuffer *source, const Call *call, int k, int width) {
    const Type type = call->kernel_spec->signature.operands[k];
    const Bits limit = (Bits)1 << count_known_bits(type);
    const bool is_sign_extended =
        call->kernel_spec->signature.operand_mode.range == RANGE_EXTENDED &&
        formats[type].is_signed;
    append_format(source, formats[type].is_float ? "fabs(" : is_sign_extended ? "((" : "(");
    write_load(source, call, k, width);
    if (!formats[type].is_float) {
        append_format(source, " & ");
        write_literal(source, type, limit - 1);
    }
    for (int step = 0; is_sign_extended && !formats[type].is_float && step < 2; step++) {
        append_format(source, step ? ") - " : ") ^ ");
        write_literal(source, type, limit / 2);
    }
    append_format(source, "%s", is_sign_extended && !formats[type].is_float ? "" : ")");
}

static void write_operand(StringBuffer *source, const Call *call, int k) {
    const OperandMode *operand_mode = &call->kernel_spec->signature.operand_mode;
    const int width = operand_mode->scalars >> k & 1 ? 1 : call->width;
    append_format(source, "        const ");
    write_type(source, call->kernel_spec->signature.operands[k], width);
    append_format(source, " %c = ", OPERAND_NAMES[k]);
    if (call->literals && operand_mode->literals >> k & 1) {
        write_literal_operand(source, call, k, width);
    } else if (operand_mode->y_is_x && k == 1) {
        append_format(source, "x");
    } else {
        (operand_mode->range ? write_load_in_range : write_load)(source, call, k, width);
    }
    append_format(source, ";\n");
}

static void write_store(StringBuffer *source, const Call *call, int result) {
    const KernelSpec *kernel_spec = call->kernel_spec;
    const char name = RESULT_NAMES[result];
    const int width = get_result_width(kernel_spec, call->width);
    const int stride = get_lanes_per_call(&kernel_spec->signature, call->width);
    if (width == stride && width != 3) {
        append_format(source, "        ((global ");
        write_type(source, kernel_spec->signature.results[result], width);
        append_format(source, " *)%cs)[i] = %c;\n", name, name);
    } else if (width == 1) {
        append_format(source, "        %cs[%d * i] = %c;\n", name, stride, name);
    } else if (width == stride) {
        append_format(source, "        vstore3(%c, i, %cs);\n", name, name);
    } else {
        append_format(source, "        vstore%d(%c, 0, %cs + %d * i);\n", width, name, name,
                      stride);
    }
}

void write_stores(StringBuffer *source, const Call *call) {
    write_store(source, call, 0);
    if (call->kernel_spec->signature.result_count > 1 &&
        !points_into_plane(call->kernel_spec, call->width)) {
        write_store(source, call, 1);
    }
}

/* `*pointer` is initialized with the output buffer's poison, so that a missing store is detected.
 */
static void write_default_body(StringBuffer *source, const Call *call) {
    static const char *const pointers[] = {
        [GLOBAL] = "private $S *pointer = &own",
        [PRIVATE] = "private $S *pointer = &own",
        [LOCAL] = "local $S *pointer = (local $S *)scratch + get_local_id(0)",
        [GENERIC] = "$S *pointer = at.s7 ? ($S *)ss : &own"};
    const KernelSpec *kernel_spec = call->kernel_spec;
    const bool has_pointer =
        kernel_spec->signature.result_count > 1 && !points_into_plane(kernel_spec, call->width);
    if (has_pointer) {
        write_template(source, "        $S own;\n        ", kernel_spec, call->width);
        write_template(source, pointers[kernel_spec->signature.operand_mode.space], kernel_spec,
                       call->width);
        write_template(source,
                       call->width > 1 ? ";\n        *pointer = vload$W(i, ss);\n"
                                       : ";\n        *pointer = ss[i];\n",
                       kernel_spec, call->width);
    }
    write_call(source, "        const $R r = ", call);
    if (has_pointer) {
        write_template(source, "        const $S s = *pointer;\n", kernel_spec, call->width);
    }
    write_stores(source, call);
}

static const char *get_input_address_space(const KernelSpec *kernel_spec) {
    return kernel_spec->has_constant_input ? "constant" : "global const";
}

static void write_plane(StringBuffer *source, const char *space, Type type, char name, int slot) {
    const char *element = formats[type].name;
    append_format(source, "        %s %s *%cs = (%s %s *)(%s + at.s%d);\n", space, element, name,
                  space, element, slot < FIRST_RESULT_SLOT ? "in" : "out", slot);
}

static void write_body(StringBuffer *source, const Call *call) {
    const KernelSpec *kernel_spec = call->kernel_spec;
    for (int k = 0; k < MIN(kernel_spec->signature.operand_count, MAX_OPERANDS); k++) {
        if (kernel_spec->signature.operands[k] != khalf ||
            !kernel_spec->signature.half_is_storage) {
            write_operand(source, call, k);
        }
    }
    (kernel_spec->write_body ? kernel_spec->write_body : write_default_body)(source, call);
}

/* The calls are sequential. If they were branches, an optimizer could merge them into one call with
 * a variable operand. */
static void write_literal_bodies(StringBuffer *source, const ProgramEntry *program_entry,
                                 size_t entry_index, int width) {
    const size_t calls = get_calls_per_item(&program_entry->kernel_spec->signature, width);
    const size_t lanes_per_literal =
        get_lanes_per_literal(&program_entry->kernel_spec->signature, width);
    const size_t items = lanes_per_literal /
                         (size_t)get_lanes_per_call(&program_entry->kernel_spec->signature, width);
    append_format(source, "        const size_t first = i / %zu * %zu + i %% %zu;\n", items,
                  items * calls, items);
    for (size_t index = 0; index < calls; index++) {
        if (program_entry->selected_call != SIZE_MAX && program_entry->selected_call != index) {
            continue;
        }
        append_format(source, "      { call_%zu_%zu:;\n        const size_t i = first + %zu;\n",
                      entry_index, index, index * items);
        write_body(source, &(Call){program_entry->kernel_spec, width, index,
                                   program_entry->literals + index * lanes_per_literal});
        append_format(source, "      }\n");
    }
}

/* After a label, clang emits no llvm.lifetime.start and llvm.lifetime.end calls for variables.
 * Those would be most of a program's calls, and some drivers compile each one slowly. */
static void write_case(StringBuffer *source, const ProgramEntry *program_entry, size_t index,
                       int width) {
    const KernelSpec *kernel_spec = program_entry->kernel_spec;
    append_format(source, "    case %zu: { /* %s */ body_%zu:;\n", index, program_entry->name,
                  index);
    for (int k = 0; k < MIN(kernel_spec->signature.operand_count, MAX_OPERANDS); k++) {
        write_plane(source, get_input_address_space(kernel_spec),
                    kernel_spec->signature.operands[k], OPERAND_NAMES[k], k);
    }
    for (int r = 0; r < MIN(kernel_spec->signature.result_count, MAX_RESULTS); r++) {
        write_plane(source, "global", kernel_spec->signature.results[r], RESULT_NAMES[r],
                    FIRST_RESULT_SLOT + r);
    }
    if (program_entry->literals) {
        write_literal_bodies(source, program_entry, index, width);
    } else {
        write_body(source, &(Call){.kernel_spec = kernel_spec, .width = width});
    }
    append_format(source, "        break;\n    }\n");
}

void write_program(StringBuffer *source, const ProgramEntry *entries, size_t count) {
    bool needs_half = false;
    bool needs_double = false;
    /* A kernel's pointer is aligned only for the type that it is declared with. */
    Type scratch_type = kuint;
    unsigned widths = 0;
    for (size_t i = 0; i < count; i++) {
        const Signature *signature = &entries[i].kernel_spec->signature;
        if (signature->result_count > 1 &&
            formats[signature->results[1]].size > formats[scratch_type].size) {
            scratch_type = signature->results[1];
        }
        needs_half |= uses_type(signature, khalf) && !signature->half_is_storage;
        needs_double |= uses_type(signature, kdouble);
        widths |= entries[i].widths;
    }
    const KernelSpec *first = entries[0].kernel_spec;
    append_format(source, "%s%s%s",
                  needs_half ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" : "",
                  needs_double ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                  first->preamble ? first->preamble : "");
    for (int w = 0; w < WIDTH_COUNT; w++) {
        if (!(widths >> w & 1)) {
            continue;
        }
        /* Without vec_type_hint, a CPU driver vectorizes each literal call again, which dominates
         * the build time. */
        append_format(
            source, "%s",
            first->signature.operand_mode.literals ? "__attribute__((vec_type_hint(int4)))\n" : "");
        append_format(
            source, "kernel void " KERNEL_NAME_FORMAT "(%s uchar *in, global uchar *out, uint8 at",
            get_width(w), get_input_address_space(first));
        if (first->local_bytes) {
            append_format(source, ", local %s16 *scratch", formats[scratch_type].name);
        }
        append_format(source,
                      ") {\n    const size_t i = get_global_id(0);\n    switch (at.s%d) {\n",
                      ENTRY_INDEX_SLOT);
        for (size_t i = 0; i < count; i++) {
            if (entries[i].widths >> w & 1) {
                write_case(source, &entries[i], i, get_width(w));
            }
        }
        append_format(source, "    }\n}\n");
    }
}
