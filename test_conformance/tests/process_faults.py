"""Builds the environment that configures modules/process_fault_layer.c."""

from suites import BUILD

OUT_OF_RESOURCES, OUT_OF_HOST_MEMORY, BUILD_PROGRAM_FAILURE, INVALID_VALUE = -5, -6, -11, -30
LAUNCH = "clEnqueueNDRangeKernel"


def make_process_faults(base=None, **settings):
    """Each setting is a PROCESS_FAULT_* variable. `base` is an environment to extend, whose layers
    stay loaded."""
    base = base or {}
    layers = [base.get("OPENCL_LAYERS"), str(BUILD / "tests/libprocess_fault_layer.so")]
    return {**base, "OPENCL_LAYERS": ":".join(filter(None, layers)),
            **{f"PROCESS_FAULT_{name.upper()}": str(value) for name, value in settings.items()}}
