#include "test_common/schedule/plan_listing.h"

#include "harness/report/record_stream.h"
#include "test_common/schedule/case_records.h"

void print_cases_and_tiles(const Suite *suite, const Options *options, const Catalog *catalog) {
    print_plan_start(suite->overall, suite->partial);
    for (const Case *spec = catalog->cases; spec < catalog->cases + catalog->case_count; spec++) {
        const InputSource source =
            make_input_source(make_input_spec(&spec->operation, NULL), "", "", &options->inputs,
                              suite->dialect.wimpy_factor);
        CaseRecord record = make_case_record(catalog, spec, &source);
        record.next_tile = MAX(MIN(spec->tiles.last, record.tiles - 1), record.first_tile) + 1;
        print_planned_case(&record);
    }
}
