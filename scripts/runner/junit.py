"""JUnit XML: a suite for each row, and a test for each case."""

from pathlib import Path
from xml.etree import ElementTree

from runner.case_results import CaseResult, RowResult, describe_violation
from runner.files import replace_file
from runner.output import sanitize_text

TAGS = {"fail": "failure", "crash": "error", "timeout": "error", "missing": "error",
        "unfinished": "error", "undecided": "error", "skip": "skipped", "known": "skipped"}


def format_message(case: CaseResult) -> str:
    return ", ".join(map(describe_violation, case.failures)) or case.reason or case.verdict


def add_properties(parent: ElementTree.Element, name: str, values: list[str]) -> None:
    if values:
        properties = ElementTree.SubElement(parent, "properties")
        for value in values:
            ElementTree.SubElement(properties, "property", name=name, value=sanitize_text(value))


def write_junit(path: Path, rows: list[RowResult]) -> None:
    root = ElementTree.Element("testsuites")
    for row in rows:
        tags = [TAGS.get(case.verdict) for case in row.cases]
        suite = ElementTree.SubElement(
            root, "testsuite", name=sanitize_text(row.plan["label"]), tests=str(len(tags)),
            failures=str(tags.count("failure")), errors=str(tags.count("error")),
            skipped=str(tags.count("skipped")))
        warning_count = sum(bool(case.warnings) for case in row.cases)
        add_properties(suite, "cases_with_warnings", [str(warning_count)] * bool(warning_count))
        for case, tag in zip(row.cases, tags):
            test = ElementTree.SubElement(suite, "testcase",
                                          classname=sanitize_text(row.plan["suite"]),
                                          name=sanitize_text(case.name), time=f"{case.seconds:.3f}")
            # JUnit has no element for a warning, and viewers show either properties or output.
            warnings = list(map(describe_violation, case.warnings))
            add_properties(test, "warning", warnings)
            if tag:
                child = ElementTree.SubElement(test, tag, type=case.verdict,
                                               message=sanitize_text(format_message(case)))
                child.text = sanitize_text(case.output) if tag != "skipped" else None
            if warnings:
                ElementTree.SubElement(test, "system-out").text = sanitize_text(
                    "\n".join([*warnings, case.output]))
    replace_file(path, ElementTree.tostring(root, encoding="unicode", xml_declaration=True) + "\n")
