"""Asks an installed driver for a program's binary."""

import ctypes
import ctypes.util
import sys
from ctypes import byref, c_char_p, c_size_t, c_uint, c_uint64, c_void_p

CL_DEVICE_TYPE_ALL = 0xFFFFFFFF
CL_DEVICE_NAME = 0x102B
CL_PROGRAM_BINARY_SIZES = 0x1165
CL_PROGRAM_BINARIES = 0x1166
CL_PROGRAM_BUILD_LOG = 0x1183
MAX_HANDLE_COUNT = 64


def find_device(opencl: ctypes.CDLL, device_name: str) -> c_void_p:
    platforms = (c_void_p * MAX_HANDLE_COUNT)()
    opencl.clGetPlatformIDs(MAX_HANDLE_COUNT, platforms, None)
    for platform in [platform for platform in platforms if platform]:
        devices = (c_void_p * MAX_HANDLE_COUNT)()
        opencl.clGetDeviceIDs(c_void_p(platform), c_uint64(CL_DEVICE_TYPE_ALL), MAX_HANDLE_COUNT,
                              devices, None)
        for device in map(c_void_p, filter(None, devices)):
            name = ctypes.create_string_buffer(1024)
            opencl.clGetDeviceInfo(device, CL_DEVICE_NAME, c_size_t(len(name)), name, None)
            if name.value.decode(errors="replace").split() == device_name.split():
                return device
    sys.exit(f"no installed driver has the device {device_name}")


def build_binary(source: bytes, device_name: str, options: list[str]) -> bytes:
    opencl = ctypes.CDLL(ctypes.util.find_library("OpenCL") or "OpenCL")
    opencl.clCreateContext.restype = opencl.clCreateProgramWithSource.restype = c_void_p
    device = find_device(opencl, device_name)
    context = c_void_p(opencl.clCreateContext(None, 1, byref(device), None, None, None))
    program = c_void_p(
        opencl.clCreateProgramWithSource(context, 1, byref(c_char_p(source)), None, None))
    status = opencl.clBuildProgram(program, c_uint(1), byref(device), " ".join(options).encode(),
                                   None, None)
    if status != 0:
        log = ctypes.create_string_buffer(1 << 20)
        opencl.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, c_size_t(len(log)), log,
                                     None)
        sys.exit(f"clBuildProgram returned {status}:\n{log.value.decode(errors='replace')}")
    size = c_size_t()
    value_size = c_size_t(ctypes.sizeof(size))
    opencl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, value_size, byref(size), None)
    binary = ctypes.create_string_buffer(size.value)
    pointer = ctypes.cast(binary, c_void_p)
    if opencl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, value_size, byref(pointer), None) != 0:
        sys.exit(f"clGetProgramInfo(CL_PROGRAM_BINARIES) failed on {device_name}")
    return binary.raw
