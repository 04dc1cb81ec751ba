"""Writes journals by hand, and runs the runner on them in this process."""

import contextlib
import io
import json
from types import SimpleNamespace

import runner_helpers  # noqa: F401 (it extends sys.path)
from runner import main
from runner.run_state import load_run

ALL_WIDTHS = [1, 2, 3, 4, 8, 16]
CAPABILITIES = ["cl_khr_fp64", "float:CL_FP_DENORM"]


def make_violation(rule="exact", fingerprint=0x1234, count=10, widths=(1, 4), **fields):
    values = [{"name": "x", "value": "0x1p+0"}]
    return {"rule": rule, "severity": "failure", "count": count, "unconfirmed": 0,
            "fingerprint": f"{fingerprint:016x}", "violating_widths": list(widths), "reason": "why",
            "inputs": values, "got": values, **fields}


def make_warning(rule="prescribed-flushed", **fields):
    return make_violation(rule, **{"severity": "warning", "warning_reason": "clauses conflict",
                                   **fields})


def make_case(name, *violations, error=None, **fields):
    """An `end` record for a case of four tiles."""
    failures, warnings = ([violation for violation in violations
                           if violation.get("severity", "failure") == severity]
                          for severity in ("failure", "warning"))
    return {"event": "end", "case": name, "tiles": 4, "first_tile": 0, "next_tile": 4,
            "end_tile": 4, "inputs": 1000, "failures": failures, "warnings": warnings,
            "verdict": "fail" if failures else "warning" if warnings else "pass",
            "worst": error and {"at_least": error, "unit": "ulp", "inputs": []}, **fields}


def make_skipped_case(name):
    return make_case(name, verdict="skip", inputs=0, reason="the device lacks it")


def make_row(*records, suite="test_math", unfinished=(), device_type="CPU", sample_size=65536,
             seed=0, widths=ALL_WIDTHS, compilation="online", denorms_are_zero=False,
             capabilities=CAPABILITIES, arguments=()):
    """Returns the row's plan and its records. The cases in `unfinished` are planned and not run."""
    names = dict.fromkeys([*(record["case"] for record in records), *unfinished])
    plan = {"label": suite, "command": suite, "suite": suite, "program": suite, "kind": "ours",
            "device_type": f"CL_DEVICE_TYPE_{device_type}", "arguments": list(arguments),
            "trouble": "", "partial": None, "overall": None,
            "cases": [[name, 0, 4] for name in names if name != "(row)"]}
    common_settings = {"seed": seed, "widths": widths, "compilation": compilation}
    identity = {"event": "run", "version": 2, "device": "Device", "driver": "1", "output": "",
                "depth": "wimpy", "device_type": plan["device_type"], "capabilities": capabilities,
                **common_settings}
    settings = {"sample_size": sample_size, "denorms_are_zero": denorms_are_zero,
                "rejects_derived": False, **common_settings}
    return plan, [identity, *({"settings": settings, **record} for record in records)]


def write_journal(directory, *rows, shard=(1, 1)):
    header = {"event": "journal", "version": 1, "list": "list.csv", "started": "", "clock_seed": 0,
              "shard": shard, "settings": {}, "rows": [plan for plan, _ in rows]}
    records = [{**record, "row": index} for index, (_, row_records) in enumerate(rows)
               for record in row_records]
    directory.mkdir(exist_ok=True)
    (directory / "journal.jsonl").write_text(
        "".join(json.dumps(record) + "\n" for record in [header, *records]))
    return directory


def capture_output(function, *arguments):
    output = io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        status = function(*arguments)
    return SimpleNamespace(status=status, text=output.getvalue())


def run_runner(*arguments):
    return capture_output(main.main, list(map(str, arguments)))


def report_rows(directory, rows, *options, shard=(1, 1)):
    """Reports on the rows as the run that made them would. --merge would reject a single shard."""
    journal = write_journal(directory / "out", *rows, shard=shard)
    arguments = [f"log={journal}", "--merge", str(journal), *map(str, options)]
    if shard == (1, 1):
        return run_runner(*arguments)
    reporter = main.Reporter(main.parse_arguments(arguments))
    return capture_output(reporter.write_reports, load_run(journal))
