/* Simulated devices, which are only Capabilities, and lookup of the suites' cases. */
#ifndef PLUMBLINE_TEST_DEVICES_H
#define PLUMBLINE_TEST_DEVICES_H

#include "test_common/accuracy/accuracy_spec.h"
#include "test_common/catalog/operation.h"
#include "test_common/inputs/random.h"
#include "test_conformance/suites.h"

typedef enum TestDevice {
    IEEE_DEVICE,
    FLUSHING_DEVICE,
    MINIMAL_DEVICE, /* embedded: flushes, rounds toward zero, and has no infinities */
    TEST_DEVICE_COUNT
} TestDevice;

AccuracySpec make_test_accuracy_spec(TestDevice device, const Operation *operation);

const Suite *find_suite(const char *directory);

/* Every suite's cases, in one catalog. */
const Catalog *get_all_cases(void);

const Case *find_case(const Catalog *catalog, const char *case_name);
const Operation *find_operation(const char *case_name);

/* Returns `bits` either unchanged or perturbed in a random way, often to just at the limit `ulps`.
 */
Bits perturb_bits(Random *random, Type type, Bits bits, double ulps);

#endif
