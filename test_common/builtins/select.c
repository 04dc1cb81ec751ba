/* Vector select tests the most significant bit of each mask lane; scalar select tests mask != 0. */
#include "test_common/builtins/select.h"

#include "test_common/accuracy/waiver.h"
#include "test_common/exact.h"
#include "test_common/simd/references.h"
#include "test_common/suite/routes.h"

static void exact_select(Evaluation *evaluation) {
    const Signature *signature = &evaluation->accuracy->signature;
    const Bits condition_bits =
        signature->widths == SCALAR_ONLY ? UINT64_MAX : get_sign_bit(signature->operands[2]);
    mpfr_set(add_answer(evaluation)[0],
             evaluation->operands[2] & condition_bits ? evaluation->y : evaluation->x, MPFR_RNDN);
}

static bool allow_flushed_moves(AccuracySpec *accuracy) {
    AccuracySpec flushing_accuracy = *accuracy;
    flushing_accuracy.flags &= ~(unsigned)KEEPS_SUBNORMALS;
    set_flush_permissions(&flushing_accuracy, false);
    const bool applies = flushing_accuracy.result_may_flush[0] && !accuracy->result_may_flush[0];
    if (applies) {
        memcpy(accuracy->operand_may_flush, flushing_accuracy.operand_may_flush,
               sizeof accuracy->operand_may_flush);
        accuracy->result_may_flush[0] = true;
    }
    return applies;
}

static const Waiver flushed_move_waiver = {
    "OpenCL C 7.5.3 lets a device without CL_FP_DENORM flush this subnormal, but the Khronos CTS "
    "requires its bits unchanged",
    .blocks_certification = true, .widen = allow_flushed_moves};

void require_unflushed_moves(Operation *operation) {
    if (formats[operation->operands[0]].is_float) {
        operation->accuracy.flags |= KEEPS_SUBNORMALS;
        add_waiver(operation, &flushed_move_waiver);
    }
}

void add_select(Catalog *catalog, Type type, bool mask_is_signed) {
    const Routing routing = {.excluded_routes = ROUTE_MAD_ENABLE | ROUTE_SINGLE_CONSTANTS,
                             .composed = "z ? y : x"};
    Operation operation = {
        .operand_count = 3,
        .result_count = 1,
        .operands = {type, type, get_integer_type(formats[type].size, mask_is_signed)},
        .results = {type},
        .widths = ALL_WIDTHS & ~SCALAR_ONLY,
        .call = "select(x, y, z)",
        .accuracy.reference = &ref_integer_select_vector,
        .exact = exact_select,
        .bulk = {.wimpy = 18, .standard = 21},
    };
    require_unflushed_moves(&operation);
    add_case(catalog, type, NULL, &operation);
    add_routes(catalog, routing);
    operation.widths = SCALAR_ONLY;
    operation.accuracy.reference = &ref_integer_select_scalar;
    add_case(catalog, type, "scalar", &operation);
    add_routes(catalog, routing);
}
