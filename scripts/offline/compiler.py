"""Compiles a kernel to SPIR-V with clang and llvm-spirv, or to a device binary with its driver."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from offline.driver import build_binary

MAX_LLVM_VERSION = 40
MIN_LLVM_VERSION = 14


def read_device_info(path: Path) -> dict[str, str]:
    pairs = (line.partition("=") for line in path.read_text(encoding="utf-8").splitlines())
    return {key: value.strip('"') for key, _, value in pairs}


def find_llvm_tools() -> tuple[str, str]:
    """Returns the paths of the newest clang and llvm-spirv that have the same LLVM version."""
    for suffix in [*(f"-{version}"
                     for version in range(MAX_LLVM_VERSION, MIN_LLVM_VERSION - 1, -1)), ""]:
        clang, translator = shutil.which(f"clang{suffix}"), shutil.which(f"llvm-spirv{suffix}")
        if clang and translator:
            return clang, translator
    sys.exit("SPIR-V needs clang and llvm-spirv of the same version, such as Debian's packages "
             "clang-14 and llvm-spirv-14")


def build_spirv(source: Path, output: Path, device: dict[str, str], options: list[str]) -> int:
    """Compiles at -O0, so that every call reaches the driver as it was written."""
    clang, translator = find_llvm_tools()
    names = f"{device['CL_DEVICE_EXTENSIONS']} {device.get('CL_DEVICE_OPENCL_C_FEATURES', '')}"
    enabled = ",".join(["-all", *(f"+{name}" for name in dict.fromkeys(names.split())
                                  if name.isidentifier())])
    options = [re.sub(r"^-cl-std=CL3\.\d", "-cl-std=CL3.0", option) for option in options]
    target = "spir64" if device["CL_DEVICE_ADDRESS_BITS"] == "64" else "spir"
    max_spirv_version = max(re.findall(r"SPIR-V_(1\.\d)", device.get("CL_DEVICE_IL_VERSION", ""))
                            or ["1.0"])
    bitcode = subprocess.run(
        [clang, "-target", target, "-x", "cl", "-O0", "-emit-llvm", "-c", "-w", "-o", "-",
         "-Xclang", "-finclude-default-header", "-Xclang", f"-cl-ext={enabled}",
         *(f"-D{name}=1" for name in names.split() if name.startswith("cl_khr_")), *options,
         os.path.abspath(source)], stdout=subprocess.PIPE, check=False)
    return bitcode.returncode or subprocess.run(
        [translator, f"--spirv-max-version={min(max_spirv_version, '1.2')}", "-o",
         os.path.abspath(output),
         "-"], input=bitcode.stdout, check=False).returncode


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="cl_offline_compiler", description=__doc__)
    parser.add_argument("--mode", choices=["binary", "spir-v"], required=True)
    for name in "--source", "--output", "--cl-device-info":
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("options", nargs="*", help="after --, the build options")
    parsed = parser.parse_args(arguments)
    device = read_device_info(parsed.cl_device_info)
    if parsed.mode == "spir-v":
        return build_spirv(parsed.source, parsed.output, device, parsed.options)
    parsed.output.write_bytes(
        build_binary(parsed.source.read_bytes(), device["CL_DEVICE_NAME"], parsed.options))
    return 0
