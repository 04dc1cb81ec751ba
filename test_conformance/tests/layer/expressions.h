/* Evaluates a built-in by the expression that defines it in the OpenCL C specification.
 *
 * A step is one arithmetic operation of the expression. Each step is rounded to the operand type,
 * or to float with IN_FLOAT. With FLUSH_STEPS, steps and comparisons flush subnormal operands and
 * results; a value that is only selected is not flushed. With FUSE, a product and a sum are one
 * step. The model "contraction_N" is formula N of the contractions suite, and "statements_N" is
 * that formula with the product stored in a variable first. A math function with no defining
 * expression is computed by evaluate_function and rounded once. */
#ifndef PLUMBLINE_EXPRESSIONS_H
#define PLUMBLINE_EXPRESSIONS_H

#include "test_conformance/tests/layer/plan.h"

enum { MAX_CALL_LANES = 4 };

typedef struct StepContext StepContext;

typedef struct Expression {
    const PlanLine *line;
    void (*evaluate_floats)(StepContext *context); /* NULL for integer functions and select */
    int lane_count;                                /* above 1 only for a geometric function */
    bool is_vector;
    uint64_t operands[RESULT_PLANE][MAX_CALL_LANES];
} Expression;

/* Returns the expression that line->model names. `type` is the type of the first operand. */
Expression find_expression(const PlanLine *line, ElementType type);

/* Fills `results` and returns their count. They are the lanes of a vector result, or a result and a
 * second (pointer) result. */
int evaluate_expression(const Expression *expression, const ElementType types[PLANE_COUNT],
                        uint64_t results[MAX_CALL_LANES]);

/* Evaluates an expression whose evaluate_floats is NULL. */
uint64_t evaluate_integer_expression(const Expression *expression,
                                     const ElementType types[PLANE_COUNT]);

#endif
