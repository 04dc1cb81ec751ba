"""Runs a suite on the installed driver, through the fault layer, and reads its records."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

BUILD = Path(os.environ["PLUMBLINE_BUILD"]) / "test_conformance"
CONVERSIONS = BUILD / "conversions/test_conversions"
HALF = BUILD / "half/test_half"
MATH = BUILD / "math_brute_force/test_bruteforce"
CONTRACTIONS = BUILD / "contractions/test_contractions"
INTEGER_OPS = BUILD / "integer_ops/test_integer_ops"
COMMONFNS = BUILD / "commonfns/test_commonfns"
GEOMETRICS = BUILD / "geometrics/test_geometrics"
RELATIONALS = BUILD / "relationals/test_relationals"
SELECT = BUILD / "select/test_select"
BUILTIN_SUITES = [CONVERSIONS, HALF, MATH, CONTRACTIONS, INTEGER_OPS, COMMONFNS, GEOMETRICS,
                  RELATIONALS,
                  SELECT]
WORKLOADS = BUILD / "workloads/test_workloads"
IMAGES = BUILD / "images/kernel_read_write/test_image_streams"
WORKGROUPS = BUILD / "workgroups/test_workgroups"
SUBGROUPS = BUILD / "subgroups/test_subgroups"
ATOMICS = BUILD / "c11_atomics/test_c11_atomics"
BFLOAT16 = BUILD / "bfloat16/test_bfloat16"
SPIRV = BUILD / "spirv_new/test_spirv_new"
PRINTF = BUILD / "printf/test_printf"
COMPUTEINFO = BUILD / "computeinfo/test_computeinfo"
ALL_SUITES = [*BUILTIN_SUITES, WORKLOADS, IMAGES, WORKGROUPS, SUBGROUPS, ATOMICS, BFLOAT16, SPIRV,
              PRINTF,
              COMPUTEINFO]

# The cl_device_info values of CL/cl.h and CL/cl_ext.h, without the prefix CL_DEVICE_.
DEVICE_TYPE, GPU = 0x1000, 4
MAX_WORK_GROUP_SIZE = 0x1004
MAX_WORK_ITEM_SIZES = 0x1005
MAX_MEM_ALLOC_SIZE = 0x1010
IMAGE2D_MAX_WIDTH, IMAGE2D_MAX_HEIGHT = 0x1011, 0x1012
IMAGE3D_MAX_WIDTH, IMAGE3D_MAX_HEIGHT, IMAGE3D_MAX_DEPTH = 0x1013, 0x1014, 0x1015
IMAGE_SUPPORT = 0x1016
MAX_PARAMETER_SIZE = 0x1017
SINGLE_FP_CONFIG = 0x101B
GLOBAL_MEM_SIZE = 0x101F
MAX_CONSTANT_BUFFER_SIZE = 0x1020
MAX_CONSTANT_ARGS = 0x1021
LOCAL_MEM_SIZE = 0x1023
DEVICE_NAME = 0x102B
DOUBLE_FP_CONFIG = 0x1032
HALF_FP_CONFIG = 0x1033
HOST_UNIFIED_MEMORY = 0x1035
IMAGE_MAX_BUFFER_SIZE = 0x1040
IMAGE_MAX_ARRAY_SIZE = 0x1041
PRINTF_BUFFER_SIZE = 0x1049
IL_VERSION = 0x105B
SINGLE_FP_ATOMIC_CAPABILITIES = 0x4231

# The bits of cl_device_fp_config, without the prefix CL_FP_.
DENORM, INF_NAN, ROUND_TO_NEAREST, ROUND_TO_ZERO, ROUND_TO_INF, FMA = 1, 2, 4, 8, 16, 32
BASIC_FP_CONFIG = ROUND_TO_NEAREST | INF_NAN

# Keyword arguments of make_faults.
NO_DOUBLE = {"numbers": {DOUBLE_FP_CONFIG: 0}, "hide": "cl_khr_fp64"}
FLUSHING = {"numbers": {SINGLE_FP_CONFIG: BASIC_FP_CONFIG}, "options": "-cl-denorms-are-zero"}
TRUNCATING = {"numbers": {SINGLE_FP_CONFIG: ROUND_TO_ZERO}, "profile": "EMBEDDED_PROFILE"}

# The statement that stores the result in a scalar float kernel.
STORE_FLOAT = "((global float *)rs)[i] = r;"


def make_faults(edits=None, numbers=None, **others):
    """Returns the environment that configures layer/fault_layer.c.

    Each keyword argument sets the FAULT_* variable of the same name."""
    return {
        "OPENCL_LAYERS": str(BUILD / "tests/libfault_layer.so"),
        "FAULT_EDITS": "\t".join(f"{old}\t{new}" for old, new in (edits or {}).items()),
        "FAULT_NUMBERS": " ".join(f"{query}={value}" for query, value in (numbers or {}).items()),
        **{f"FAULT_{name.upper()}": value for name, value in others.items()},
    }


def run_suite(suite, arguments, environment=None, shares_records=False):
    """Returns a CompletedProcess with `records` and `cases` (the `end` records by case name).

    With `shares_records`, the layer reads the records to identify each launch's case."""
    with tempfile.NamedTemporaryFile("r") as records:
        shared = {"FAULT_RECORDS": records.name} if shares_records else {}
        result = subprocess.run([suite, "--records", records.name, *arguments.split(),
                                 *(["-t", "1"] if shares_records else [])],
                                env={**os.environ, **(environment or {}), **shared},
                                capture_output=True, text=True)
        result.records = [json.loads(line) for line in records]
    result.cases = {record["case"]: record for record in result.records if record["event"] == "end"}
    return result


def list_case_names(suite, arguments=""):
    return run_suite(suite, f"--list-cases {arguments}").stdout.split()


def list_planned_cases(suite, arguments=""):
    """Returns the --plan record of each selected case."""
    result = run_suite(suite, f"--plan {arguments}")
    assert result.returncode == 0, result.stdout + result.stderr
    return [json.loads(record) for record in result.stdout.split("\x1e")[2:]]


def get_verdicts(result):
    return {name: case["verdict"] for name, case in result.cases.items()}


def get_violated_rules(result):
    return {failure["rule"] for case in result.cases.values() for failure in case["failures"]}


def has_new_failure(faulty, clean):
    """Whether the `faulty` record of a case has a wrong result that its `clean` record lacks.

    Warnings, build failures and API failures do not count."""
    def get_fingerprints(case):
        return {(failure["rule"], failure["fingerprint"]) for failure in case["failures"]
                if failure["rule"] not in ("build", "api")}

    return faulty["verdict"] == "fail" and bool(get_fingerprints(faulty) - get_fingerprints(clean))
