/* A waiver turns some violations into warnings. An AccuracySpec allows only the results that
 * both the specification and the Khronos CTS accept. Its waivers add the results on which clauses
 * of the specification conflict, or on which the specification and the CTS disagree. */
#ifndef PLUMBLINE_WAIVER_H
#define PLUMBLINE_WAIVER_H

#include "test_common/accuracy/accuracy_spec.h"

struct Waiver {
    const char *reason;        /* cites the clauses, and states the Khronos CTS's behavior */
    bool blocks_certification; /* the specification allows the result, and the CTS rejects it */
    /* Modifies a copy of the AccuracySpec to allow more results. Returns false, and modifies
     * nothing, if the waiver does not apply to this operation on this device. */
    bool (*widen)(AccuracySpec *accuracy);
};

/* A copy of an AccuracySpec with the waivers before `next_index` applied. */
typedef struct WaivedSpec {
    AccuracySpec accuracy;
    size_t next_index;
} WaivedSpec;

void init_waived_spec(WaivedSpec *waived, const AccuracySpec *accuracy);

/* Applies the next applicable waiver on top of the earlier ones, and returns it; NULL after the
 * last. The waivers that all operations share come before AccuracySpec.waivers. */
const Waiver *apply_next_waiver(WaivedSpec *waived);

#endif
