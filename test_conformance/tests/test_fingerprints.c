/* Prints the digests of one case in every CASE_STRIDE, and fails if the instruction-set levels
 * disagree. check_platforms compares the output between hosts. */
#include <inttypes.h>
#include <stdio.h>

#include "test_conformance/tests/case_digest.h"

enum { CASE_STRIDE = 131 };

int main(void) {
    const Catalog *catalog = get_all_cases();
    Verifier *verifier = allocate_aligned(sizeof(Verifier));
    init_verifier(verifier);
    bool isas_agree = true;
    for (size_t i = 0; i < catalog->case_count; i += CASE_STRIDE) {
        const Case *spec = &catalog->cases[i];
        const char *test_name = get_case_prefix(&catalog->tests[spec->test]);
        const TestDevice device = (TestDevice)(i % TEST_DEVICE_COUNT);
        const CaseDigest portable =
            compute_case_digest(verifier, spec, test_name, device, ISA_portable);
        printf("%s %016" PRIx64 " %016" PRIx64 " %016" PRIx64 "\n", spec->name,
               portable.kernel_source, portable.inputs, portable.verdicts);
        for (int isa = 1; isa <= (int)get_host_isa(); isa++) {
            const CaseDigest digest =
                compute_case_digest(verifier, spec, test_name, device, (Isa)isa);
            if (memcmp(&digest, &portable, sizeof digest) != 0) {
                printf("%s differs at %s\n", spec->name, isa_names[isa]);
                isas_agree = false;
            }
        }
    }
    free_verifier(verifier);
    free_aligned(verifier);
    return !isas_agree;
}
