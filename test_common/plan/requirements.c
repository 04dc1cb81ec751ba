#include "test_common/plan/requirements.h"

#include <inttypes.h>
#include <stdio.h>

#include "test_common/accuracy/accuracy_spec.h"
#include "test_common/catalog/operation.h"

Requirements make_requirements(const Operation *operation, const Signature *signature) {
    return (Requirements){
        .needs_half = uses_type(signature, khalf) && !signature->half_is_storage,
        .needs_float = uses_type(signature, kfloat),
        .needs_double = uses_type(signature, kdouble),
        .needs_int64 = uses_type(signature, klong) || uses_type(signature, kulong),
        .needs_relaxed_math = (operation->accuracy.flags & IS_RELAXED) != 0,
        .needs_newer_language =
            operation->kernel.uses_default_language && signature->operand_mode.space == GLOBAL,
        .fp_config_type = operation->requirements.fp_config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
                              ? kfloat
                              : signature->results[0],
        .fp_config = operation->requirements.fp_config,
        .features = operation->requirements.features,
        .language_version = operation->requirements.language_version,
    };
}

/* Each append_ function below appends the first unmet requirement of its kind to `reason`, and
 * returns whether there is one. */

typedef struct SkipCondition {
    bool applies;
    const char *reason;
} SkipCondition;

static bool append_first_condition(StringBuffer *reason, const SkipCondition *conditions,
                                   size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (conditions[i].applies) {
            append_format(reason, "%s", conditions[i].reason);
            return true;
        }
    }
    return false;
}

static bool append_missing_type(StringBuffer *reason, const Requirements *requirements,
                                const Capabilities *capabilities) {
    const SkipCondition conditions[] = {
        {requirements->needs_half && !capabilities->has_half,
         "the device lacks cl_khr_fp16: CL_DEVICE_EXTENSIONS does not include it"},
        {requirements->needs_double && !capabilities->has_double,
         "the device lacks double precision: CL_DEVICE_DOUBLE_FP_CONFIG is 0, and "
         "CL_DEVICE_EXTENSIONS does not include cl_khr_fp64"},
        {requirements->needs_int64 && !capabilities->has_int64,
         "the device lacks 64-bit integers: CL_DEVICE_PROFILE is EMBEDDED_PROFILE, and the device "
         "reports neither cles_khr_int64 nor __opencl_c_int64"},
    };
    return append_first_condition(reason, conditions, COUNT_OF(conditions));
}

static bool append_missing_fp_config(StringBuffer *reason, const Requirements *requirements,
                                     const Capabilities *capabilities) {
    const Type type = requirements->fp_config_type;
    const cl_device_fp_config reported = get_reported_fp_config(type, capabilities);
    const cl_device_fp_config missing = requirements->fp_config & ~reported;
    if (missing) {
        const char *precision = type == khalf ? "HALF" : type == kfloat ? "SINGLE" : "DOUBLE";
        append_format(reason,
                      "the device lacks %s: CL_DEVICE_%s_FP_CONFIG (0x%" PRIx64
                      ") does not include it",
                      get_fp_config_bit_name(missing), precision, (uint64_t)reported);
    }
    return missing != 0;
}

static bool append_old_language(StringBuffer *reason, const char *subject, int required_version,
                                const Capabilities *capabilities) {
    const int version = capabilities->language_version;
    if (version < required_version) {
        append_format(reason, "%s OpenCL C %d.%d, but the highest version in %s is %d.%d", subject,
                      required_version / 100, required_version / 10 % 10,
                      capabilities->version >= 300 ? "CL_DEVICE_OPENCL_C_ALL_VERSIONS"
                                                   : "CL_DEVICE_OPENCL_C_VERSION",
                      version / 100, version / 10 % 10);
    }
    return version < required_version;
}

static bool append_disabled_type(StringBuffer *reason, const Requirements *requirements,
                                 const AccuracyOptions *options) {
    const bool is_relaxed = requirements->needs_relaxed_math;
    const SkipCondition conditions[] = {
        {requirements->needs_half && options->skips_half, "the command line disables half"},
        {requirements->needs_double && options->skips_double, "the command line disables double"},
        {requirements->needs_float && !is_relaxed && options->skips_float,
         "the command line disables float"},
        {is_relaxed && options->skips_relaxed, "the command line disables relaxed math"},
    };
    return append_first_condition(reason, conditions, COUNT_OF(conditions));
}

/* The query from which Capabilities.features gets `feature`. */
static const char *get_feature_query(const char *feature, const Capabilities *capabilities) {
    if (!strstr(feature, "__opencl_c_")) {
        return strcmp(feature, SPIRV_MODULES) == 0 ? "CL_DEVICE_IL_VERSION"
                                                   : "CL_DEVICE_EXTENSIONS";
    }
    if (strstr(feature, "_ext_fp")) {
        return "the type's CL_DEVICE_*_FP_ATOMIC_CAPABILITIES_EXT";
    }
    if (strstr(feature, "_integer_dot_product_")) {
        return "CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR";
    }
    return capabilities->language_version >= 300
               ? "CL_DEVICE_OPENCL_C_FEATURES"
               : "the language version in CL_DEVICE_OPENCL_C_VERSION";
}

static bool append_missing_feature(StringBuffer *reason, const char *features,
                                   const Capabilities *capabilities) {
    for (const char *rest = features; rest && *rest; rest += strspn(rest, " ")) {
        char name[128];
        const size_t length = strcspn(rest, " ");
        snprintf(name, sizeof name, "%.*s", (int)length, rest);
        if (!has_feature(capabilities, name)) {
            append_format(reason, "the device lacks %s: %s does not include it", name,
                          get_feature_query(name, capabilities));
            return true;
        }
        rest += length;
    }
    return false;
}

void get_skip_reason(StringBuffer *reason, const Requirements *requirements,
                     const Capabilities *capabilities, const AccuracyOptions *options) {
    if (append_missing_type(reason, requirements, capabilities) ||
        append_missing_fp_config(reason, requirements, capabilities) ||
        append_old_language(reason, "this route differs from the plain one only from",
                            requirements->needs_newer_language ? 200 : 0, capabilities) ||
        append_old_language(reason, "relaxed math has error limits only from",
                            requirements->needs_relaxed_math ? 200 : 0, capabilities) ||
        append_disabled_type(reason, requirements, options) ||
        append_missing_feature(reason, requirements->features, capabilities)) {
        return;
    }
    append_old_language(reason, "the case requires", requirements->language_version, capabilities);
}
