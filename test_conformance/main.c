/* Compiled once for each suite, with SUITE as its name. */
#include "test_common/suite/suite.h"
#include "test_conformance/suites.h"

int main(int argc, char **argv) {
    return run_suite(&SUITE, argc, argv);
}
