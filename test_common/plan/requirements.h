/* What a device must have to run an operation, and the check that skips it otherwise. */
#ifndef PLUMBLINE_REQUIREMENTS_H
#define PLUMBLINE_REQUIREMENTS_H

#include "harness/cli/options.h"
#include "test_common/catalog/traits.h"

typedef struct Requirements {
    bool needs_half;
    bool needs_float;
    bool needs_double;
    bool needs_int64;
    bool needs_relaxed_math;
    bool needs_newer_language; /* the case duplicates the plain route unless -cl-std is at least
                                  CL2.0 */
    Type fp_config_type;
    unsigned fp_config; /* CL_FP_ bits that the device must report for fp_config_type */
    const char *features;
    int language_version;
} Requirements;

/* `signature` is that of the operation's KernelSpec. */
Requirements make_requirements(const Operation *operation, const Signature *signature);

/* Appends to `reason` the first requirement that is not met, or nothing if all are. */
void get_skip_reason(StringBuffer *reason, const Requirements *requirements,
                     const Capabilities *capabilities, const AccuracyOptions *options);

#endif
