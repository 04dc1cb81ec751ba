"""A suite that prints native records without OpenCL, and misbehaves as FAKE_FAULTS says.

FAKE_FAULTS is a JSON list of [point, action, occurrences]. A point is "plan", "open", "teardown", a
case's name, or "*" for any case. `occurrences` lists which of the visits to the point, counted from
1 over all processes, take the action; null means all. Arguments in upper case are the cases.
"""

import json
import os
import signal
import sys
import time

ARGUMENTS = sys.argv[1:]
FAULTS = json.loads(os.getenv("FAKE_FAULTS", "[]"))
TILE_COUNT = 4


def print_record(event, **fields):
    print("\x1e" + json.dumps({"event": event, **fields}), flush=True)


def count_visit(point):
    with open("visits", "a+") as visits:
        visits.write(f"{point}\n")
        visits.seek(0)
        return visits.read().split().count(point)


def run_fault_point(point):
    """Returns the action for the caller to take, if the process survives it."""
    visit_count = count_visit(point)
    action = next((action for fault_point, action, occurrences in FAULTS
                   if (fault_point == point or fault_point == "*" and point.isupper())
                   and (occurrences is None or visit_count in occurrences)), "")
    verb, _, operand = action.partition(" ")
    if verb == "hang":
        time.sleep(600)
    elif verb == "signal":
        os.kill(os.getpid(), signal.Signals[operand])
    elif verb == "exit":
        print(f"driver message at {point}", file=sys.stderr)
        sys.exit(int(operand))
    elif verb == "print":
        print(operand, flush=True)
    return verb


def run_case(name, first_tile, next_tile, stop_cause):
    """Returns the verdict, and the cause for which later cases do not run."""
    print_record("start", case=name, first_tile=first_tile)
    action = stop_cause or run_fault_point(name)
    fields = {"case": name, "first_tile": first_tile, "next_tile": next_tile, "verdict": "pass",
              "inputs": next_tile - first_tile}
    if action == "lose":
        print_record("device_lost", reason="CL_OUT_OF_RESOURCES", cases=[name])
        stop_cause = "device_lost"
    if stop_cause:
        fields.update(verdict="unfinished", cause=stop_cause, next_tile=first_tile, inputs=0)
    elif action == "fail":
        fields.update(verdict="fail", failures=[{"rule": "exact", "count": 1, "reason": "wrong"}])
        stop_cause = "stop_on_failure" if "-s" in ARGUMENTS else None
    elif action == "truncate":
        fields.update(next_tile=next_tile - 1)
    print_record("end", **fields)
    return fields["verdict"], stop_cause


def main():
    if "--plan" in ARGUMENTS:
        run_fault_point("plan")
        print_record("plumbline-plan", overall=None, partial=None)
        for name in (word for word in ARGUMENTS if word.isupper() and "_" not in word):
            print_record("case", case=name, first_tile=0, next_tile=TILE_COUNT)
        return 0
    work = [line.split() for line in iter(input, ".")]
    is_replaced = run_fault_point("open") == "replace"
    print_record("run", device="Other" if is_replaced else "Fake", device_type="CL_DEVICE_TYPE_CPU",
                 driver=os.getenv("FAKE_DRIVER", "1.0"),
                 capabilities=os.getenv("FAKE_CAPABILITIES", "cl_khr_fp64").split())
    verdicts, stop_cause = set(), None
    for name, tiles in work:
        first, last = map(int, tiles.split("-"))
        verdict, stop_cause = run_case(name, first, last + 1, stop_cause)
        verdicts.add(verdict)
    has_failed = bool(verdicts - {"pass"})
    print_record("done", verdict="fail" if has_failed else "pass")
    if work:
        run_fault_point("teardown")
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
