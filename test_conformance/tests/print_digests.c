/* print_digests SUITE: reads case names from standard input, and prints the digests of each case's
 * inputs and verdicts on every TestDevice. test_pinned.py compares them with the committed ones. */
#include <inttypes.h>
#include <stdio.h>

#include "test_conformance/tests/case_digest.h"

static void print_case_digests(Verifier *verifier, const Catalog *catalog, const char *name) {
    const Case *spec = find_case(catalog, name);
    Random inputs = {0};
    Random verdicts = {0};
    for (TestDevice device = 0; device < TEST_DEVICE_COUNT; device++) {
        const CaseDigest digest = compute_case_digest(
            verifier, spec, get_case_prefix(&catalog->tests[spec->test]), device, get_host_isa());
        inputs = derive_stream(inputs, digest.inputs);
        verdicts = derive_stream(verdicts, digest.verdicts);
    }
    printf("%s %016" PRIx64 " %016" PRIx64 "\n", name, inputs.state, verdicts.state);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fatal("usage: print_digests SUITE < CASE_NAMES");
    }
    Catalog catalog = {0};
    find_suite(argv[1])->fill(&catalog);
    Verifier *verifier = allocate_aligned(sizeof(Verifier));
    init_verifier(verifier);
    for (char name[sizeof catalog.cases->name]; fgets(name, sizeof name, stdin);) {
        name[strcspn(name, "\n")] = '\0';
        print_case_digests(verifier, &catalog, name);
    }
    free_verifier(verifier);
    free_aligned(verifier);
    free_catalog(&catalog);
    return 0;
}
