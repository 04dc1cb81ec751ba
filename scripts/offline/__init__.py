"""The compiler behind cl_offline_compiler."""
