#include "test_common/builtins/reductions.h"

#include <assert.h>
#include <stdlib.h>

const char *const reduce_op_names[REDUCE_OP_COUNT] = {"add", "min", "max"};
const char *const scan_kind_names[SCAN_KIND_COUNT] = {"reduce", "scan_inclusive", "scan_exclusive"};

#define REDUCE_INTO_CELL(space, address)                                                           \
    "        volatile " space " atomic_$R *cell = (volatile " space " atomic_$R *)(" address       \
    ");\n"                                                                                         \
    "        if (get_local_id(0) == 0) STORE_CELL(" space ", cell, x);\n"                          \
    "        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"                               \
    "        if (get_local_id(0) != 0) $C;\n"                                                      \
    "        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"

static const char *const bodies[SCOPE_COUNT] = {
    "        rs[i] = $C;\n",
    "        rs[i] = $C;\n        ss[i] = get_sub_group_id() << 16 | get_sub_group_local_id();\n",
    REDUCE_INTO_CELL("global",
                     "rs + i - get_local_id(0)") "        if (get_local_id(0) != 0) rs[i] = "
                                                 "LOAD_CELL(global, cell);\n",
    REDUCE_INTO_CELL("local", "scratch") "        rs[i] = LOAD_CELL(local, cell);\n",
};

static ReduceOp get_reduce_op(const Instance *instance) {
    return (ReduceOp)(instance->accuracy->signature.variant % REDUCE_OP_COUNT);
}

/* Odd-numbered instances of a floating-point sum use small integers, which add exactly in any
 * order. A signed sum never overflows, and a floating-point sum is never subnormal. */
static Bits get_random_operand(Instance *instance, Type type) {
    const NumberFormat *format = &formats[type];
    if (get_reduce_op(instance) != REDUCE_ADD) {
        return get_random_value(&instance->random, type, format->min_exponent,
                                format->max_exponent);
    }
    if (format->is_float) {
        return instance->number % 2
                   ? get_random_value(&instance->random, type, -3, 2)
                   : value_to_bits(type, get_random_between(&instance->random, -2, 2));
    }
    const int64_t max_magnitude = (int64_t)(get_bit_mask(type) / 2 / instance->group);
    return format->is_signed ? (Bits)((int64_t)(get_next_random(&instance->random) %
                                                (uint64_t)(2 * max_magnitude + 1)) -
                                      max_magnitude)
                             : get_next_random(&instance->random);
}

enum { OUTPUT_COUNT = 4096 };
static_assert(OUTPUT_COUNT + MAX_WORKLOAD_GROUP_SIZE <= GRANULE_LANES,
              "the last work-group must fit in the arrays");
static_assert(MAX_WORKLOAD_GROUP_SIZE <= 1 << 16, "the kernel packs sub-group IDs into 16 bits");

static void generate_inputs(Instance *instance) {
    static const size_t group_sizes[] = {MAX_WORKLOAD_GROUP_SIZE, 37, 3, 256, 1, 64, 100, 255};
    const Type type = get_workload(instance)->result;
    instance->group = group_sizes[(instance->number + instance->number / COUNT_OF(group_sizes)) %
                                  COUNT_OF(group_sizes)];
    instance->shape[0] = OUTPUT_COUNT;
    for (size_t i = 0; i < (size_t)instance->shape[0] + MAX_WORKLOAD_GROUP_SIZE; i++) {
        store_bits(type, instance->arrays[0], i, get_random_operand(instance, type));
    }
}

typedef struct Accumulator {
    Bits bits;
    size_t count;
    mpfr_t sum;
    mpfr_t sum_of_magnitudes;
    bool are_integers;
} Accumulator;

static void accumulate_value(Accumulator *accumulator, ReduceOp reduce_op, Type type, Bits bits) {
    if (reduce_op != REDUCE_ADD) {
        accumulator->bits = (bits_to_ordinal(type, bits) <
                             bits_to_ordinal(type, accumulator->bits)) == (reduce_op == REDUCE_MIN)
                                ? bits
                                : accumulator->bits;
    } else if (formats[type].is_float) {
        MPFR_DECL_INIT(value, EXACT_PRECISION);
        set_from_bits(value, type, bits);
        accumulator->are_integers &= mpfr_integer_p(value) != 0;
        mpfr_add(accumulator->sum, accumulator->sum, value, MPFR_RNDN);
        mpfr_abs(value, value, MPFR_RNDN);
        mpfr_add(accumulator->sum_of_magnitudes, accumulator->sum_of_magnitudes, value, MPFR_RNDN);
        accumulator->count++;
    } else {
        accumulator->bits += bits;
    }
}

/* If each addition has a relative error of at most u, a sum of n terms in any order has an error of
 * at most (n - 1) * u * sum_of_magnitudes. The Khronos CTS's bound is no smaller. */
static void store_bounds(Instance *instance, const Accumulator *accumulator, size_t lane) {
    const Workload *workload = get_workload(instance);
    const Type type = workload->result;
    Bits bounds[2] = {accumulator->bits, accumulator->bits};
    if (workload->is_bounded) {
        MPFR_DECL_INIT(max_error, EXACT_PRECISION);
        MPFR_DECL_INIT(end, EXACT_PRECISION);
        const bool truncates =
            get_default_rounding(type, instance->accuracy->capabilities) == kRoundTowardZero;
        mpfr_set_ui_2exp(max_error,
                         accumulator->are_integers ? 0 : (unsigned long)accumulator->count - 1,
                         truncates - formats[type].precision, MPFR_RNDU);
        mpfr_mul(max_error, max_error, accumulator->sum_of_magnitudes, MPFR_RNDU);
        for (int side = 0; side < 2; side++) {
            (side ? mpfr_add : mpfr_sub)(end, accumulator->sum, max_error, MPFR_RNDN);
            bounds[side] = round_to_bits(type, end, side ? kRoundDown : kRoundUp);
        }
    }
    store_bits(type, instance->lower_bounds, lane, bounds[0]);
    store_bits(type, instance->upper_bounds, lane, bounds[1]);
}

/* Each element of `work_items` has the sub-group ID in bits 48-63, the sub-group local ID in bits
 * 32-47, and the lane in bits 0-31. */
static void compute_scan_bounds(Instance *instance, const uint64_t *work_items, size_t count) {
    const Type type = get_workload(instance)->result;
    const ReduceOp reduce_op = get_reduce_op(instance);
    const ScanKind scan_kind = (ScanKind)(instance->accuracy->signature.variant / REDUCE_OP_COUNT);
    Accumulator accumulator = {.are_integers = true};
    accumulator.bits =
        reduce_op == REDUCE_ADD
            ? 0
            : ordinal_to_bits(type, reduce_op == REDUCE_MIN ? get_highest_ordinal(type)
                                                            : get_lowest_ordinal(type));
    mpfr_inits2(EXACT_PRECISION, accumulator.sum, accumulator.sum_of_magnitudes, (mpfr_ptr)NULL);
    mpfr_set_zero(accumulator.sum, 1);
    mpfr_set_zero(accumulator.sum_of_magnitudes, 1);
    for (size_t i = 0; i < count; i++) {
        const size_t lane = (uint32_t)work_items[i];
        if (scan_kind == SCAN_EXCLUSIVE) {
            store_bounds(instance, &accumulator, lane);
        }
        accumulate_value(&accumulator, reduce_op, type, load_bits(type, instance->arrays[0], lane));
        if (scan_kind == SCAN_INCLUSIVE) {
            store_bounds(instance, &accumulator, lane);
        }
    }
    for (size_t i = 0; scan_kind == SCAN_NONE && i < count; i++) {
        store_bounds(instance, &accumulator, (uint32_t)work_items[i]);
    }
    mpfr_clears(accumulator.sum, accumulator.sum_of_magnitudes, (mpfr_ptr)NULL);
}

static int compare_work_items(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* The mapping of work-items to sub-groups is implementation-defined, so the kernel reports it in
 * stored_indexes. */
static void compute_bounds(Instance *instance) {
    const size_t group_size = instance->group;
    uint64_t work_items[MAX_WORKLOAD_GROUP_SIZE];
    for (size_t first = 0; first < (size_t)instance->shape[0]; first += group_size) {
        for (size_t i = 0; i < group_size; i++) {
            work_items[i] =
                (uint64_t)(instance->stored_indexes ? instance->stored_indexes[first + i] : 0)
                    << 32 |
                (first + i);
        }
        qsort(work_items, group_size, sizeof work_items[0], compare_work_items);
        for (size_t start = 0, end = 1; end <= group_size; end++) {
            if (end == group_size || work_items[end] >> 48 != work_items[start] >> 48) {
                compute_scan_bounds(instance, work_items + start, end - start);
                start = end;
            }
        }
    }
}

Operation make_reduction(ReduceScope scope, ReduceOp reduce_op, ScanKind scan_kind, Type type) {
    static Workload workloads[SCOPE_COUNT][2][kTypeCount];
    Workload *workload = &workloads[scope][reduce_op == REDUCE_ADD][type];
    *workload = (Workload){.arrays = {type, kuchar},
                           .result = type,
                           .is_bounded = reduce_op == REDUCE_ADD && formats[type].is_float,
                           .stores_indexes = scope == SCOPE_SUB_GROUP,
                           .local_bytes = scope == SCOPE_LOCAL_ATOMIC ? sizeof(double) : 0,
                           .body = bodies[scope],
                           .generate_inputs = generate_inputs,
                           .compute_bounds = compute_bounds};
    Operation operation = make_workload_operation(workload);
    operation.signature.variant = reduce_op + REDUCE_OP_COUNT * scan_kind;
    operation.requirements.language_version = 200;
    return operation;
}
