/* FPRoundingMode and SaturatedConversion, on each instruction that takes them. */
#include <assert.h>

#include "test_common/builtins/conversion.h"
#include "test_conformance/spirv_new/module.h"
#include "test_conformance/suites.h"

typedef struct TypePair {
    Type from;
    Type to;
} TypePair;

/* The number of leading pairs in each table that the Khronos CTS also tests. */
enum { KHRONOS_ROUNDED_COUNT = 3, KHRONOS_SATURATED_COUNT = 8 };
static const TypePair rounded_pairs[] = {{khalf, kshort},  {kfloat, kint},  {kdouble, klong},
                                         {kfloat, kuint},  {kint, kfloat},  {kulong, kfloat},
                                         {klong, kdouble}, {kfloat, khalf}, {kdouble, kfloat}};
static const TypePair saturated_pairs[] = {{khalf, kchar},   {khalf, kuchar},  {kfloat, kchar},
                                           {kfloat, kuchar}, {kfloat, kshort}, {kfloat, kushort},
                                           {kdouble, kint},  {kdouble, kuint}, {kfloat, kint},
                                           {kfloat, kulong}, {kint, kchar},    {kulong, kushort}};
static_assert(KHRONOS_ROUNDED_COUNT <= COUNT_OF(rounded_pairs) &&
                  KHRONOS_SATURATED_COUNT <= COUNT_OF(saturated_pairs),
              "each table must include the Khronos CTS's pairs");

static const Executor spirv_executor = {.write_program = write_module, .writes_spirv = true};

static void add_decorated_case(Catalog *catalog, TypePair pair, const char *variant_name,
                               bool saturates, RoundingMode mode, bool is_khronos) {
    Operation operation = make_conversion(pair.to, pair.from, saturates, mode);
    operation.kernel.executor = &spirv_executor;
    operation.requirements.features = SPIRV_MODULES;
    operation.signature.variant = saturates;
    operation.accuracy.flags |= is_khronos ? 0 : BEYOND_KHRONOS;
    set_call(&operation, "%s to %s, decorated%s%s", formats[pair.from].name, formats[pair.to].name,
             saturates ? " sat" : " ", rounding_suffixes[mode] + (mode && !saturates));
    add_case(catalog, pair.from, variant_name, &operation);
}

static void register_tests(Catalog *catalog) {
    for (size_t i = 0; i < COUNT_OF(saturated_pairs); i++) {
        const TypePair pair = saturated_pairs[i];
        add_test(catalog, "decorate_saturated_conversion_%s_to_%s", formats[pair.from].name,
                 formats[pair.to].name);
        add_decorated_case(catalog, pair, NULL, true, kDefaultRoundingMode,
                           i < KHRONOS_SATURATED_COUNT);
        if (pair.from == kfloat) {
            add_decorated_case(catalog, pair, "rtp", true, kRoundUp, false);
        }
    }
    for (size_t i = 0; i < COUNT_OF(rounded_pairs); i++) {
        for (int mode = kRoundToNearestEven; mode < kRoundingModeCount; mode++) {
            add_test(catalog, "decorate_fp_rounding_mode%s_%s_%s", rounding_suffixes[mode],
                     formats[rounded_pairs[i].from].name, formats[rounded_pairs[i].to].name);
            add_decorated_case(catalog, rounded_pairs[i], NULL, false, (RoundingMode)mode,
                               i < KHRONOS_ROUNDED_COUNT);
        }
    }
}

const Suite spirv_new_suite = {
    .summary = "Checks SPIR-V's FPRoundingMode and SaturatedConversion decorations.",
    .partial = "only the rounding and saturation decorations",
    .dialect = PLAIN_DIALECT,
    .calls_per_program = 1,
    .fill = register_tests,
};
