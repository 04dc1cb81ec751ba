"""For each route, a fault that only that route triggers.

A fault depends on something that the compiler knows: a build option, a constant, a value range or a
type. ROUTE_FAULTS maps a route to (suite, arguments, FAULT_EDITS, FAULT_TRIGGER).
The last argument is the width flag.
"""

from suites import (CONTRACTIONS, CONVERSIONS, HALF, INTEGER_OPS, MATH, STORE_FLOAT,
                    has_new_failure, make_faults, run_suite)


def replace_if(condition, call, replacement):
    """Returns an edit that computes `replacement` instead of `call` if `condition` is true."""
    condition = condition.replace("IS_CONSTANT", "__builtin_constant_p")
    return {f"r = {call};": f"r = {condition} ? {replacement} : {call};"}


def make_marker_edits(text, edits):
    """Defines `is_faulty` for `edits`: 1 in a case whose source contains `text`, otherwise 0."""
    return {"    switch (": "const int is_faulty = 0; switch (",
            text: f"const int is_faulty = 1; {text}", **edits}


def make_option_fault(option, type_name="float"):
    return (MATH, f"add.{type_name} add.{type_name}.* -1",
            replace_if("TRIGGERED && x == 1", "x + y", "x"), option)


DIVISION = "quick_uint_math.uint.divide* -1"
FLOAT_QUOTIENT = "(uint)((float)x * (1.0f / y))"
POINTER_EDITS = {"s = *pointer;": "s = *pointer + is_faulty;"}
HALF_EDITS = {"vload_half(offset, halves);": "vload_half(offset, halves) * (1 + is_faulty);"}

ROUTE_FAULTS = {
    "literals": (MATH, "cbrt.float cbrt.float.* -1", replace_if("IS_CONSTANT(x)", "cbrt(x)", "x"),
                 ""),
    "literal_x": (INTEGER_OPS, "integer_rotate.uint integer_rotate.uint.* -1", replace_if(
        "IS_CONSTANT(x) && !IS_CONSTANT(y) && x == 1 && y % 32 >= 15", "rotate(x, y)", "0"), ""),
    "literal_y": (MATH, "pow.float pow.float.* -1", replace_if(
        "IS_CONSTANT(y) && !IS_CONSTANT(x) && y == 0.5f", "pow(x, y)", "sqrt(x)"), ""),
    "literal_z": (MATH, "fma.float fma.float.* -1", replace_if(
        "IS_CONSTANT(z) && !IS_CONSTANT(x) && z == 0", "fma(x, y, z)", "x * y"), ""),
    "masked": (INTEGER_OPS, DIVISION, replace_if(
        "IS_CONSTANT((x | y) >> 24) && !IS_CONSTANT(x) && !IS_CONSTANT(y) && IS_CONSTANT(x >> 24)",
        "x / y", FLOAT_QUOTIENT), ""),
    "extended": (INTEGER_OPS, "integer_abs.int integer_abs.int.* -1", replace_if(
        "IS_CONSTANT(x < 0x1000000) && !IS_CONSTANT(x < 0)", "abs(x)", "x"), ""),
    "same_operand": (MATH, "subtract.float subtract.float.* -1", replace_if(
        "IS_CONSTANT(as_int(x) ^ as_int(y)) && !IS_CONSTANT(x)", "x - y", "0"), ""),
    "composed": (MATH, "isfinite.float isfinite.float.* -1",
                 {"isinf(x) || isnan(x)": "isinf(x) || isnan(x) || x == 1.5f"}, ""),
    "scalar_x": (INTEGER_OPS, DIVISION.replace("-1", "-4"),
                 replace_if("sizeof x < sizeof y", "x / y", "x / ((uint4)(y)).wzyx"), ""),
    "scalar_y": (MATH, "fmax.float fmax.float.* -8",
                 replace_if("sizeof y < sizeof x", "fmax(x, y)", "(x > y ? x : y)"), ""),
    "scalar_yz": (INTEGER_OPS, "integer_clamp.uint integer_clamp.uint.* -2",
                  replace_if("sizeof y < sizeof x", "clamp(x, y, z)", "max(x, y)"), ""),
    "private": (MATH, "frexp.float frexp.float.* -1",
                make_marker_edits("private int *pointer", POINTER_EDITS), ""),
    "local": (MATH, "frexp.float frexp.float.* -1",
              make_marker_edits("local int *pointer", POINTER_EDITS), ""),
    "generic": (MATH, "frexp.float frexp.float.* -1",
                make_marker_edits("int *pointer = at", POINTER_EDITS), ""),
    "constant": (HALF, "vload_half -1", make_marker_edits("constant half *halves", HALF_EDITS), ""),
    "unaligned": (HALF, "vload_half -1", {"(in + at.s0)": "(in + (at.s0 & ~31))"}, ""),
    "cast": (CONVERSIONS, "int_float -1", {"r = (int)x": "r = (int)rint(x)"}, ""),
    "implicit": (CONVERSIONS, "float_uint -1", {"r = x;": "r = (int)x;"}, ""),
    "relaxed": make_option_fault("-cl-fast-relaxed-math"),
    "unsafe_math": make_option_fault("-cl-unsafe-math-optimizations"),
    # A wrong value under this option is only a warning, so this fault omits a store.
    "finite_math": (MATH, "add.float add.float.* -1",
                    {STORE_FLOAT: f"if (!TRIGGERED || x != 1) {STORE_FLOAT}"},
                    "-cl-finite-math-only"),
    "no_signed_zeros": make_option_fault("-cl-no-signed-zeros"),
    "mad_enable": make_option_fault("-cl-mad-enable"),
    "denorms_are_zero": make_option_fault("-cl-denorms-are-zero"),
    "single_constants": make_option_fault("-cl-single-precision-constant", "double"),
    "opt_disable": make_option_fault("-cl-opt-disable"),
    "default_std": make_option_fault("!-cl-std"),
    "block_off": (CONTRACTIONS, "contractions_float_0 -1", {
        "{\n#pragma OPENCL FP_CONTRACT OFF\n        r = x * y + z": "{ r = fma(x, y, z)"}, ""),
    "block_on": (CONTRACTIONS, "contractions_float_0 -1",
                 {"CONTRACT ON\n        r = x * y + z": "CONTRACT ON\n r = x * (y + z / x)"}, ""),
    "after_block": (CONTRACTIONS, "contractions_float_0 -1",
                    {"r = x;\n        }\n        r = x * y + z": "} r = fma(x, y, z)"}, ""),
    "back_on": (CONTRACTIONS, "contractions_float_0 -1", {
        "CONTRACT OFF\n#pragma OPENCL FP_CONTRACT ON": "CONTRACT ON\n#define BACK_ON",
        "const float r = x * y + z;":
            "float r = x * y + z;\n#if defined BACK_ON && !TRIGGERED\n r += r;\n#endif\n"},
        "-cl-mad"),
    "statements": (CONTRACTIONS, "contractions_float_0 -1", {"product + z": "fma(x, y, z)"}, ""),
}


def find_failing_routes(route):
    """Returns the routes that fail only with the fault of `route`, or None if it is skipped."""
    suite, arguments, edits, trigger = ROUTE_FAULTS[route]
    options = "-w --inputs 2^14"
    faulty = run_suite(suite, f"{options} {arguments}", make_faults(edits, trigger=trigger)).cases
    if all(case["verdict"] == "skip" for case in faulty.values() if case["route"] == route):
        return None
    assert all(failure["rule"] != "build" for case in faulty.values()
               for failure in case["failures"]), route
    # Most routes need a program of their own, so only the failed cases get a clean run.
    failed = {name: case for name, case in faulty.items() if case["verdict"] == "fail"}
    width_flag = arguments.split()[-1]
    clean = run_suite(suite, f"{options} {' '.join(failed)} {width_flag}").cases if failed else {}
    return {case["route"] for name, case in failed.items() if has_new_failure(case, clean[name])}
