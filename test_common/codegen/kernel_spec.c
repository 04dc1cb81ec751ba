#include "test_common/codegen/kernel_spec.h"

#include "test_common/catalog/operation.h"
#include "test_common/inputs/operand_mode.h"

KernelSpec make_unadapted_kernel_spec(const Operation *operation) {
    const KernelTraits *traits = &operation->kernel;
    KernelSpec spec = {
        .signature = make_signature(operation),
        .call = operation->call,
        .preamble = operation->preamble,
        .write_body = traits->write_body,
        .build_options = traits->build_options,
        .uses_default_language = traits->uses_default_language,
        .has_constant_input = traits->has_constant_input,
        .build_cost = traits->build_cost,
        .local_bytes = traits->local_bytes,
        .max_lanes = traits->max_lanes,
        .executor = traits->executor,
        .query_device = traits->query_device,
    };
    memcpy(spec.operand_layouts, traits->operand_layouts, sizeof spec.operand_layouts);
    memcpy(spec.result_layouts, traits->result_layouts, sizeof spec.result_layouts);
    return spec;
}

bool is_costly_to_build(const KernelSpec *kernel_spec) {
    const Signature *signature = &kernel_spec->signature;
    return kernel_spec->build_cost == BUILD_COST_LIBRARY_CALL && signature->operand_mode.literals &&
           !has_only_literals(signature);
}
