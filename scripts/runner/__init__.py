"""The runner behind run_conformance.py."""
