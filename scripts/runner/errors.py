"""The error for bad input, which exits with EXIT_BAD_USAGE."""

from pathlib import Path


class UsageError(Exception):
    """Bad input, with a message for the user."""


def make_existing_results_error(directory: Path) -> UsageError:
    return UsageError(f"{directory} already holds results; continue them with --resume, or choose "
                      "another directory")
