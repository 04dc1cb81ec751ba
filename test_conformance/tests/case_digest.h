/* Digests of one case's inputs, and of the verdicts on seeded, perturbed results for them. */
#ifndef PLUMBLINE_CASE_DIGEST_H
#define PLUMBLINE_CASE_DIGEST_H

#include "test_common/verify/verifier.h"
#include "test_conformance/tests/devices.h"

typedef struct CaseDigest {
    uint64_t kernel_source;
    uint64_t inputs;
    uint64_t verdicts;
} CaseDigest;

CaseDigest compute_case_digest(Verifier *verifier, const Case *spec, const char *test_name,
                               TestDevice device, Isa isa);

#endif
