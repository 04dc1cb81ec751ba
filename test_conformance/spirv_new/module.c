#include "test_conformance/spirv_new/module.h"

#include <stdio.h>

/* Opcodes and enumerants from the SPIR-V specification. */
/* clang-format off */
enum {
    OP_MEMORY_MODEL = 14, OP_ENTRY_POINT = 15, OP_CAPABILITY = 17, OP_TYPE_VOID = 19,
    OP_TYPE_INT = 21, OP_TYPE_FLOAT = 22, OP_TYPE_VECTOR = 23, OP_TYPE_POINTER = 32,
    OP_TYPE_FUNCTION = 33, OP_CONSTANT = 43, OP_FUNCTION = 54, OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56, OP_VARIABLE = 59, OP_LOAD = 61, OP_STORE = 62, OP_IN_BOUNDS_PTR_ACCESS_CHAIN = 70,
    OP_DECORATE = 71, OP_COMPOSITE_CONSTRUCT = 80, OP_COMPOSITE_EXTRACT = 81, OP_CONVERT_F_TO_U = 109, OP_CONVERT_F_TO_S = 110,
    OP_CONVERT_S_TO_F = 111, OP_CONVERT_U_TO_F = 112, OP_U_CONVERT = 113, OP_S_CONVERT = 114, OP_F_CONVERT = 115,
    OP_BITCAST = 124, OP_I_ADD = 128, OP_I_MUL = 132, OP_LABEL = 248, OP_RETURN = 253
};
enum { ADDRESSES = 4, KERNEL = 6, HAS_VECTOR16 = 7, HAS_FLOAT16 = 9, HAS_FLOAT64 = 10,
       HAS_INT64 = 11, HAS_INT16 = 22, HAS_INT8 = 39 };
enum { BUILT_IN = 11, IS_CONSTANT = 22, SATURATED_CONVERSION = 28, FP_ROUNDING_MODE = 39, GLOBAL_INVOCATION_ID = 28 };
enum { STORAGE_INPUT = 1, STORAGE_CROSS_WORKGROUP = 5, MEMORY_MODEL_OPENCL = 2, MAGIC = 0x07230203, VERSION = 0x10000 };
/* clang-format on */

typedef enum Section {
    CAPABILITIES,
    ENTRY_POINTS,
    DECORATIONS,
    DECLARATIONS,
    CODE,
    SECTION_COUNT
} Section;

typedef struct Module {
    StringBuffer sections[SECTION_COUNT];
    uint32_t last_id;
    /* A type may be declared only once. */
    uint32_t types[kTypeCount][MAX_WIDTH + 1];
    uint32_t pointers[kTypeCount];
} Module;

static void emit_instruction(Module *module, Section section, uint32_t opcode,
                             const uint32_t *words, size_t count) {
    const uint32_t first = (uint32_t)(count + 1) << 16 | opcode;
    append_bytes(&module->sections[section], &first, sizeof first);
    append_bytes(&module->sections[section], words, count * sizeof first);
}

/* Emits the instruction with a new result ID in words[id_index], and returns that ID. */
static uint32_t emit_with_result_id(Module *module, Section section, uint32_t opcode,
                                    size_t id_index, uint32_t *words, size_t count) {
    words[id_index] = ++module->last_id;
    emit_instruction(module, section, opcode, words, count);
    return words[id_index];
}

/* Each argument is evaluated once, because sizeof does not evaluate its operand. */
#define WORDS(...) (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
#define EMIT(section, opcode, ...) emit_instruction(module, section, opcode, WORDS(__VA_ARGS__))
#define DECLARE(opcode, ...)                                                                       \
    emit_with_result_id(module, DECLARATIONS, opcode, 0, WORDS(0, __VA_ARGS__))
#define COMPUTE(opcode, type, ...)                                                                 \
    emit_with_result_id(module, CODE, opcode, 1, WORDS(type, 0, __VA_ARGS__))

/* Under the Kernel capability, OpTypeInt must have signedness 0. */
static Type get_unsigned_type(Type type) {
    return formats[type].is_float ? type : get_integer_type(formats[type].size, false);
}

static uint32_t get_type_id(Module *module, Type type, int width) {
    static const uint32_t capabilities[kTypeCount] = {[kuchar] = HAS_INT8,
                                                      [kushort] = HAS_INT16,
                                                      [kulong] = HAS_INT64,
                                                      [khalf] = HAS_FLOAT16,
                                                      [kdouble] = HAS_FLOAT64};
    const uint32_t bits = 8 * (uint32_t)formats[type].size;
    uint32_t *id = &module->types[get_unsigned_type(type)][width];
    if (!*id && width > 1) {
        *id = DECLARE(OP_TYPE_VECTOR, get_type_id(module, type, 1), (uint32_t)width);
    } else if (!*id) {
        *id = formats[type].is_float ? DECLARE(OP_TYPE_FLOAT, bits) : DECLARE(OP_TYPE_INT, bits, 0);
        if (capabilities[get_unsigned_type(type)]) {
            EMIT(CAPABILITIES, OP_CAPABILITY, capabilities[get_unsigned_type(type)]);
        }
    }
    return *id;
}

static uint32_t get_pointer_type_id(Module *module, Type type) {
    uint32_t *id = &module->pointers[get_unsigned_type(type)];
    *id =
        *id ? *id : DECLARE(OP_TYPE_POINTER, STORAGE_CROSS_WORKGROUP, get_type_id(module, type, 1));
    return *id;
}

static uint32_t emit_constant(Module *module, int value) {
    return emit_with_result_id(module, DECLARATIONS, OP_CONSTANT, 1,
                               WORDS(get_type_id(module, kuint, 1), 0, (uint32_t)value));
}

/* The types and IDs that the module's kernels share. */
typedef struct KernelInterface {
    const KernelSpec *kernel_spec;
    Type size_type;
    uint32_t global_id;
    uint32_t void_type;
    uint32_t function_type;
} KernelInterface;

/* Returns a pointer to element `first` + `lane` of the plane at byte offset params[slot] in
 * `buffer`. */
static uint32_t emit_lane_pointer(Module *module, Type type, uint32_t buffer, uint32_t params,
                                  uint32_t slot, uint32_t first, int lane) {
    const uint32_t uint_type = get_type_id(module, kuint, 1);
    const uint32_t offset = COMPUTE(OP_COMPOSITE_EXTRACT, uint_type, params, slot);
    const uint32_t bytes =
        COMPUTE(OP_IN_BOUNDS_PTR_ACCESS_CHAIN, get_pointer_type_id(module, kuchar), buffer, offset);
    const uint32_t pointer = get_pointer_type_id(module, type);
    const uint32_t plane = formats[type].size == 1 ? bytes : COMPUTE(OP_BITCAST, pointer, bytes);
    const uint32_t index = COMPUTE(OP_I_ADD, uint_type, first, emit_constant(module, lane));
    return COMPUTE(OP_IN_BOUNDS_PTR_ACCESS_CHAIN, pointer, plane, index);
}

static uint32_t emit_conversion(Module *module, const KernelSpec *kernel_spec, int width,
                                uint32_t value) {
    static const uint32_t modes[] = {
        [kRoundToNearestEven] = 0, [kRoundTowardZero] = 1, [kRoundUp] = 2, [kRoundDown] = 3};
    const NumberFormat *from = &formats[kernel_spec->signature.operands[0]];
    const NumberFormat *to = &formats[kernel_spec->signature.results[0]];
    const uint32_t opcode = from->is_float ? (to->is_float    ? OP_F_CONVERT
                                              : to->is_signed ? OP_CONVERT_F_TO_S
                                                              : OP_CONVERT_F_TO_U)
                            : to->is_float
                                ? (from->is_signed ? OP_CONVERT_S_TO_F : OP_CONVERT_U_TO_F)
                                : (from->is_signed ? OP_S_CONVERT : OP_U_CONVERT);
    const uint32_t result =
        COMPUTE(opcode, get_type_id(module, kernel_spec->signature.results[0], width), value);
    if (kernel_spec->signature.rounding != kDefaultRoundingMode) {
        EMIT(DECORATIONS, OP_DECORATE, result, FP_ROUNDING_MODE,
             modes[kernel_spec->signature.rounding]);
    }
    if (kernel_spec->signature.variant) {
        EMIT(DECORATIONS, OP_DECORATE, result, SATURATED_CONVERSION);
    }
    return result;
}

static void emit_entry_point(Module *module, const KernelInterface *kernel_interface,
                             uint32_t function, int width) {
    char name[12] = "";
    uint32_t words[6] = {KERNEL, function};
    const size_t length = (size_t)snprintf(name, sizeof name, KERNEL_NAME_FORMAT, width);
    for (size_t i = 0; i < length; i++) {
        words[2 + i / 4] |= (uint32_t)name[i] << 8 * (i % 4);
    }
    words[3 + length / 4] = kernel_interface->global_id;
    emit_instruction(module, ENTRY_POINTS, OP_ENTRY_POINT, words, 4 + length / 4);
}

static uint32_t emit_first_lane(Module *module, const KernelInterface *kernel_interface,
                                int width) {
    const uint32_t uint_type = get_type_id(module, kuint, 1);
    const uint32_t ids = COMPUTE(OP_LOAD, get_type_id(module, kernel_interface->size_type, 3),
                                 kernel_interface->global_id);
    const uint32_t id =
        COMPUTE(OP_COMPOSITE_EXTRACT, get_type_id(module, kernel_interface->size_type, 1), ids, 0);
    const uint32_t item =
        kernel_interface->size_type == kuint ? id : COMPUTE(OP_U_CONVERT, uint_type, id);
    return COMPUTE(OP_I_MUL, uint_type, item, emit_constant(module, width));
}

static void emit_kernel(Module *module, const KernelInterface *kernel_interface, int width) {
    const Type from = kernel_interface->kernel_spec->signature.operands[0];
    const Type to = kernel_interface->kernel_spec->signature.results[0];
    emit_entry_point(
        module, kernel_interface,
        COMPUTE(OP_FUNCTION, kernel_interface->void_type, 0, kernel_interface->function_type),
        width);
    const uint32_t in = emit_with_result_id(module, CODE, OP_FUNCTION_PARAMETER, 1,
                                            WORDS(get_pointer_type_id(module, kuchar), 0));
    const uint32_t out = emit_with_result_id(module, CODE, OP_FUNCTION_PARAMETER, 1,
                                             WORDS(get_pointer_type_id(module, kuchar), 0));
    const uint32_t params = emit_with_result_id(module, CODE, OP_FUNCTION_PARAMETER, 1,
                                                WORDS(get_type_id(module, kuint, 8), 0));
    emit_with_result_id(module, CODE, OP_LABEL, 0, WORDS(0));
    const uint32_t first = emit_first_lane(module, kernel_interface, width);
    uint32_t operands[2 + MAX_WIDTH] = {get_type_id(module, from, width)};
    for (int lane = 0; lane < width; lane++) {
        const uint32_t source = emit_lane_pointer(module, from, in, params, 0, first, lane);
        operands[2 + lane] = COMPUTE(OP_LOAD, get_type_id(module, from, 1), source);
    }
    const uint32_t operand = width > 1 ? emit_with_result_id(module, CODE, OP_COMPOSITE_CONSTRUCT,
                                                             1, operands, 2 + (size_t)width)
                                       : operands[2];
    const uint32_t result = emit_conversion(module, kernel_interface->kernel_spec, width, operand);
    for (int lane = 0; lane < width; lane++) {
        const uint32_t value = width > 1 ? COMPUTE(OP_COMPOSITE_EXTRACT, get_type_id(module, to, 1),
                                                   result, (uint32_t)lane)
                                         : result;
        EMIT(CODE, OP_STORE,
             emit_lane_pointer(module, to, out, params, FIRST_RESULT_SLOT, first, lane), value);
    }
    emit_instruction(module, CODE, OP_RETURN, operands, 0);
    emit_instruction(module, CODE, OP_FUNCTION_END, operands, 0);
}

void write_module(StringBuffer *text, const KernelSpec *kernel_spec, const Device *device) {
    Module *module = &(Module){0};
    const bool is_64_bit = device->limits.address_bits == 64;
    KernelInterface kernel_interface = {.kernel_spec = kernel_spec,
                                        .size_type = is_64_bit ? kulong : kuint};
    EMIT(CAPABILITIES, OP_CAPABILITY, ADDRESSES);
    EMIT(CAPABILITIES, OP_CAPABILITY, KERNEL);
    EMIT(CAPABILITIES, OP_CAPABILITY, HAS_VECTOR16);
    EMIT(ENTRY_POINTS, OP_MEMORY_MODEL, is_64_bit ? 2 : 1, MEMORY_MODEL_OPENCL);
    const uint32_t bytes = get_pointer_type_id(module, kuchar);
    const uint32_t ids =
        DECLARE(OP_TYPE_POINTER, STORAGE_INPUT, get_type_id(module, kernel_interface.size_type, 3));
    kernel_interface.global_id =
        emit_with_result_id(module, DECLARATIONS, OP_VARIABLE, 1, WORDS(ids, 0, STORAGE_INPUT));
    kernel_interface.void_type =
        emit_with_result_id(module, DECLARATIONS, OP_TYPE_VOID, 0, WORDS(0));
    kernel_interface.function_type = DECLARE(OP_TYPE_FUNCTION, kernel_interface.void_type, bytes,
                                             bytes, get_type_id(module, kuint, 8));
    EMIT(DECORATIONS, OP_DECORATE, kernel_interface.global_id, BUILT_IN, GLOBAL_INVOCATION_ID);
    EMIT(DECORATIONS, OP_DECORATE, kernel_interface.global_id, IS_CONSTANT);
    for (int w = 0; w < WIDTH_COUNT; w++) {
        emit_kernel(module, &kernel_interface, get_width(w));
    }
    const uint32_t header[] = {MAGIC, VERSION, 0, module->last_id + 1, 0};
    append_bytes(text, header, sizeof header);
    for (int section = 0; section < SECTION_COUNT; section++) {
        append_bytes(text, module->sections[section].data, module->sections[section].length);
        free_string(&module->sections[section]);
    }
}
