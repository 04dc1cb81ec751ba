"""The version of Plumbline. CMakeLists.txt reads it from this file."""

PLUMBLINE_VERSION = "0.1.0"
