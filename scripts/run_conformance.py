#!/usr/bin/env python3
"""Runs the rows of a CSV list. Start it in build/test_conformance."""

import sys

from runner.main import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
