/* Finds a function's thresholds from its exact reference alone, by bisection. */
#include <math.h>

#include "test_common/exact.h"
#include "test_common/inputs/directed.h"

/* A function with poles has an unbounded number of thresholds. */
enum { THRESHOLDS_PER_SIGN = 12 };

/* A search along the operand at index `operand`, with the other operands fixed. */
typedef struct ThresholdSearch {
    InputList *directed;
    Evaluation *evaluation;
    Input input;
    int operand;
    Type type;
    int remaining_count;
} ThresholdSearch;

typedef struct SearchPoint {
    Ordinal ordinal;
    int result_class;
} SearchPoint;

/* Classifies the rounded result. Magnitudes 1 and 2, the asymptotes of functions such as tanh
 * and erfc, form a class of their own. */
static SearchPoint evaluate_point(ThresholdSearch *search, Ordinal ordinal) {
    const AccuracySpec *accuracy = search->directed->spec->accuracy;
    const Type type = accuracy->signature.results[0];
    search->input.operands[search->operand] = ordinal_to_bits(search->type, ordinal);
    evaluate(search->evaluation, accuracy, search->input.operands, (Bits[MAX_RESULTS]){0});
    const Bits result = round_to_bits(type, search->evaluation->answers[0][0], kRoundToNearestEven);
    const double magnitude = fabs(bits_to_value(type, result));
    return (SearchPoint){
        ordinal, magnitude == 1 || magnitude == 2 ? CLASS_COUNT : (int)classify_bits(type, result)};
}

static void bisect_interval(ThresholdSearch *search, SearchPoint from, SearchPoint to) {
    while (from.result_class != to.result_class && search->remaining_count > 0) {
        SearchPoint before = from;
        SearchPoint after = to;
        for (Ordinal gap = after.ordinal - before.ordinal; gap > 1 || gap < -1;
             gap = after.ordinal - before.ordinal) {
            const SearchPoint middle = evaluate_point(search, before.ordinal + gap / 2);
            *(middle.result_class == from.result_class ? &before : &after) = middle;
        }
        search->input.operands[search->operand] = ordinal_to_bits(search->type, after.ordinal);
        if (search->directed->spec->signature.operand_count == 1) {
            add_log_spaced_neighbors(search->directed, search->input, search->operand);
        } else {
            add_neighbors(search->directed, search->input, search->operand, 6);
        }
        search->remaining_count--;
        from = after;
    }
}

/* Scans from the largest magnitude toward zero. The points are sqrt(2) times a power of two, so
 * they are not poles or zeros. */
static void find_thresholds(ThresholdSearch *search, double sign) {
    static const int exponents[] = {1024, 64, 12, 9, 7, 5, 3, 1, 0, -1, -4, -12, -64, -2000};
    SearchPoint previous = {0};
    search->remaining_count = THRESHOLDS_PER_SIGN;
    for (size_t i = 0; i < COUNT_OF(exponents); i++) {
        const double value = sign * ldexp(0x1.6a09e667f3bcdp-1, exponents[i]);
        const SearchPoint point = evaluate_point(
            search, bits_to_ordinal(search->type, value_to_bits(search->type, value)));
        if (i > 0) {
            bisect_interval(search, previous, point);
        }
        previous = point;
    }
}

void add_thresholds(InputList *directed) {
    const Signature *signature = &directed->spec->signature;
    const NumberFormat *format = &formats[signature->operands[0]];
    const double fixed_operands[] = {3,
                                     -7,
                                     0.3,
                                     101,
                                     1 + ldexp(3, -format->precision / 2),
                                     0.8 * format->largest,
                                     5 * format->smallest_normal};
    Evaluation evaluation;
    init_evaluation(&evaluation);
    for (size_t a = 0; a < (signature->operand_count > 1 ? COUNT_OF(fixed_operands) : 1); a++) {
        for (int k = 0; k < signature->operand_count; k++) {
            ThresholdSearch search = {directed, &evaluation, .operand = k,
                                      .type = signature->operands[k]};
            for (int other = 0; other < signature->operand_count; other++) {
                search.input.operands[other] =
                    value_to_bits(signature->operands[other], fixed_operands[a]);
            }
            find_thresholds(&search, 1);
            find_thresholds(&search, -1);
        }
    }
    free_evaluation(&evaluation);
}
