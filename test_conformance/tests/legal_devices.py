"""Emulated devices whose behavior the specification allows, so no case may fail on them.

LegalDevice.plan maps a suite and a case record to a FAULT_PLAN line (see layer/plan.h), or to None
to keep the driver's results.
"""

import re
from dataclasses import dataclass, field
from functools import partial
from typing import Callable

from error_limits import ABSOLUTE_LIMITS, ABSOLUTE_MARGIN, LIMITS, UNBOUNDED, get_model_and_limit
from suites import (ALL_SUITES, BUILTIN_SUITES, COMMONFNS, CONTRACTIONS, CONVERSIONS, DENORM,
                    GEOMETRICS, GLOBAL_MEM_SIZE, HALF, HALF_FP_CONFIG, IMAGE2D_MAX_HEIGHT,
                    IMAGE2D_MAX_WIDTH, IMAGE3D_MAX_DEPTH, IMAGE3D_MAX_HEIGHT, IMAGE3D_MAX_WIDTH,
                    IMAGES, IMAGE_MAX_ARRAY_SIZE, IMAGE_MAX_BUFFER_SIZE, INTEGER_OPS,
                    LOCAL_MEM_SIZE, MATH, MAX_CONSTANT_ARGS, MAX_CONSTANT_BUFFER_SIZE,
                    MAX_MEM_ALLOC_SIZE, MAX_PARAMETER_SIZE, MAX_WORK_GROUP_SIZE,
                    MAX_WORK_ITEM_SIZES, NO_DOUBLE, PRINTF_BUFFER_SIZE, RELATIONALS, ROUND_TO_ZERO,
                    SELECT, SINGLE_FP_CONFIG, SPIRV)


@dataclass
class LegalDevice:
    plan: Callable = lambda suite, case: None
    settings: dict = field(default_factory=dict)  # the arguments of suites.make_faults
    suites: list = field(default_factory=lambda: ALL_SUITES)
    runs_other_routes: bool = True
    routes: tuple = ()  # routes that `settings` affect even if `plan` returns None
    is_emulated: Callable = lambda suite, case: True  # False if the layer cannot emulate the case


def get_function_name(case):
    """Returns the OpenCL C name of the built-in or operator that `case` calls."""
    test, _, *variant = case["case"].split(".")
    if test == "math_edge_cases":
        return variant[0]
    prefixes = r"^(geom|integer|relational)_"
    suffixes = r"(_cr|_scalar_bounds|_signed|_unsigned|(?<=max|min|mix|tep)f)$"
    return "select" if test.startswith("select_") else re.sub(f"{prefixes}|{suffixes}", "", test)


def plan_error_at_limit(suite, case, embedded=False):
    model, limit = get_model_and_limit(suite, case["case"], embedded)
    if not 0 < limit < UNBOUNDED or case["test"] == "math_edge_cases":
        return None
    limit *= 1 - ABSOLUTE_MARGIN * (model in ABSOLUTE_LIMITS)
    model = "cross_by_lane" if model == "cross" else model
    return f"reach_limit {32 if suite == MATH else 4} {model} {limit}"


def plan_toward_zero(suite, case):
    """Emulates the embedded profile's minimum: round toward zero, and the maximum errors."""
    test, type_name, function = case["test"], case["type"], get_function_name(case)
    if suite == CONVERSIONS:
        return "truncate_finite 1 convert 0" if re.fullmatch("(float|half)_[a-z]+", test) else None
    if suite == MATH and test in ("add", "subtract", "multiply") and type_name != "double":
        return f"truncate 1 {test} 0"
    if suite == MATH and function in ("fma", "fdim", "fract") and type_name != "double":
        return f"truncate_finite 1 {function} 0"
    if function == "mix" and type_name == "float":
        return "evaluate 1 mix 0 toward_zero"
    if test == "divide_cr" and type_name == "float":
        return "truncate 1 divide 0"
    return plan_error_at_limit(suite, case, embedded=True)


def is_copy(case):
    """Whether `case` only copies values, which is not arithmetic and must not flush."""
    return re.match(r"assignment\.\w+(?!\w|\.composed)|shuffle|select_|relational_(bit)?select"
                    r"|(half|float|double)(_rt.)?_\1\.|.*_returned|constants|hex_literals",
                    case["case"])


def get_flush_double_option(case):
    return " flush_double" if case["route"] == "denorms_are_zero" else ""


def plan_flush(options, suite, case):
    """Image kernels and SPIR-V modules do not declare their plane types, so the line gives them."""
    if is_copy(case) or suite == INTEGER_OPS:
        return None
    line = f"keep 1 none 0 {options}{get_flush_double_option(case)}"
    if suite == IMAGES:
        access = re.search(r"\.(read|write)_[A-Za-z]+_FLOAT", case["case"])
        return access and f"{line} {'r' if access[1] == 'read' else 'x'}=float"
    if suite == SPIRV:
        return f"{line} x={case['type']} r={case['test'].rpartition('_')[2]}"
    return f"{line} keep_half" if suite == HALF else line


DEFINED_BY_EXPRESSION = {
    MATH: "fmax fmin maxmag minmag fdim fract modf mad",
    COMMONFNS: "max min fmax fmin clamp step smoothstep mix sign degrees radians",
    GEOMETRICS: "dot cross distance fast_length fast_distance fast_normalize",
    INTEGER_OPS: "max min clamp abs_diff hadd rhadd mul24 mad24 mad_hi upsample",
    RELATIONALS: "select bitselect",
    SELECT: "select",
}
CONTRACTING_ROUTES = ("block_on", "back_on", "mad_enable")


def get_contraction_model(case):
    return f"{'statements' if case['route'] == 'statements' else 'contraction'}_{case['test'][-1]}"


def plan_expression(fuses, flushes, suite, case):
    model = get_function_name(case)
    if suite == CONTRACTIONS:
        model = get_contraction_model(case)
        fuses &= case["route"] in CONTRACTING_ROUTES
    elif model not in DEFINED_BY_EXPRESSION.get(suite, "").split() or case["route"] == "composed":
        return None
    flush_options = f" flush_steps{get_flush_double_option(case)}"
    return f"evaluate 1 {model} 0{' fuse' * fuses}{flush_options * flushes}"


def plan_half_in_float(suite, case):
    """Computes half functions in float. Excludes those with exact results, such as floor, which
    would not change, and fma, which double rounding would make incorrect."""
    model = get_contraction_model(case) if suite == CONTRACTIONS else get_function_name(case)
    rounds = suite in (CONTRACTIONS, GEOMETRICS) or suite in (MATH, COMMONFNS) and model in (
        *LIMITS, *ABSOLUTE_LIMITS, "add", "subtract", "multiply", "mad", "fdim", "fract")
    return f"evaluate 1 {model} 0 in_float" if rounds and case["type"] == "half" else None


NO_DENORMALS = {"fp_mask": str(0xFFFF & ~DENORM)}
IMAGE_SIZES = [IMAGE2D_MAX_WIDTH, IMAGE2D_MAX_HEIGHT, IMAGE3D_MAX_WIDTH, IMAGE3D_MAX_HEIGHT,
               IMAGE3D_MAX_DEPTH, IMAGE_MAX_BUFFER_SIZE]
MINIMUM_LIMITS = {
    MAX_WORK_GROUP_SIZE: 1, MAX_WORK_ITEM_SIZES: 1, MAX_MEM_ALLOC_SIZE: 32 << 20,
    GLOBAL_MEM_SIZE: 32 << 20, MAX_PARAMETER_SIZE: 256, MAX_CONSTANT_BUFFER_SIZE: 1024,
    MAX_CONSTANT_ARGS: 4, LOCAL_MEM_SIZE: 1024, PRINTF_BUFFER_SIZE: 1024, IMAGE_MAX_ARRAY_SIZE: 256,
    **dict.fromkeys(IMAGE_SIZES, 2048)}

LEGAL_DEVICES = {
    "flush-operands": LegalDevice(partial(plan_flush, "flush_operands"), NO_DENORMALS),
    "flush-results": LegalDevice(partial(plan_flush, "flush_results"), NO_DENORMALS),
    "flush-both": LegalDevice(partial(plan_flush, "flush_operands flush_results"), NO_DENORMALS),
    "expressions": LegalDevice(partial(plan_expression, False, False)),
    "expressions-fused": LegalDevice(partial(plan_expression, True, False)),
    "expressions-flushing": LegalDevice(partial(plan_expression, False, True), NO_DENORMALS),
    "expressions-fused-flushing": LegalDevice(partial(plan_expression, True, True), NO_DENORMALS),
    "half-in-float": LegalDevice(plan_half_in_float),
    "minimum-limits": LegalDevice(settings={"numbers": MINIMUM_LIMITS,
                                            "profile": "EMBEDDED_PROFILE"},
                                  routes=("local", "constant")),
    "edge-of-limit": LegalDevice(plan_error_at_limit, suites=BUILTIN_SUITES,
                                 runs_other_routes=False),
    "toward-zero": LegalDevice(
        plan_toward_zero,
        {"numbers": {SINGLE_FP_CONFIG: ROUND_TO_ZERO, HALF_FP_CONFIG: ROUND_TO_ZERO},
         "profile": "EMBEDDED_PROFILE"}, BUILTIN_SUITES, runs_other_routes=False,
        is_emulated=lambda suite, case: suite != CONTRACTIONS or case["type"] == "double"),
    "no-double": LegalDevice(settings=NO_DOUBLE, runs_other_routes=False),
}
