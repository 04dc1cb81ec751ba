"""Two fault-injection campaigns: every fault must be detected, and no legal device may fail.

Each is compared with a clean run (no injection), because the real driver has its own bugs.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from collections import Counter, defaultdict, namedtuple
from pathlib import Path

from error_limits import ABSOLUTE_LIMITS, ABSOLUTE_MARGIN, UNBOUNDED, get_model_and_limit
from executor_faults import BFLOAT16_SETTINGS, SCENARIOS, run_scenario
from legal_devices import LEGAL_DEVICES, MINIMUM_LIMITS
from route_faults import ROUTE_FAULTS, find_failing_routes
from suites import (ALL_SUITES, BFLOAT16, BUILD, BUILTIN_SUITES, CONVERSIONS, GEOMETRICS, HALF,
                    IMAGES, RELATIONALS, SPIRV, has_new_failure, list_planned_cases, make_faults,
                    run_suite)

# These routes have the accuracy requirements of `plain` or `relaxed`, and differ only in the kernel
# source or build options, which do not affect the layer's emulation.
COMPILER_ROUTES = ("literals", "literal_x", "literal_y", "literal_z", "masked", "private",
                   "generic", "unaligned", "opt_disable", "default_std", "single_constants",
                   "unsafe_math")
# In these suites a case has one fixed width, or a different memory layout at each width. The other
# BUILTIN_SUITES run only at widths 1 and 4.
ALL_WIDTH_SUITES = (HALF, GEOMETRICS, RELATIONALS)
INTEGER_TYPES = ["char", "short", "int", "long"]
FAULT_PARTS = ["faults", "routes", "shapes"]
OUTCOMES = ["pass", "warning", "skip", "fail", "excluded", "changed"]

# `cases` maps each name to its `end` record, and `events` maps it to its FAULT_LOG events.
SuiteRun = namedtuple("SuiteRun", "suite is_plain cases events")


def get_directory_name(suite):
    return suite.relative_to(BUILD).parts[0]


def split_by_route(cases):
    """Returns the names of the plain-route cases, and of the other floating-point cases to run."""
    return ([case["case"] for case in cases if case["route"] == "plain"],
            [case["case"] for case in cases if case["route"] not in ("plain", *COMPILER_ROUTES)
             and (case["route"] != "mad_enable" or case["test"].startswith("contractions"))
             and re.search("half|float|double", case["case"])])


def run_cases(suite, is_plain, names, plan=None, **settings):
    """Runs `names` through the layer. `plan` maps a case name to its FAULT_PLAN line.

    Runs with equal `names` build identical programs, so only the first misses the cache."""
    input_option = f"--inputs {2 ** 13 if is_plain else 0}"
    widths = "-1 -4" if suite in (*BUILTIN_SUITES, SPIRV) and suite not in ALL_WIDTH_SUITES else ""
    settings |= BFLOAT16_SETTINGS if suite == BFLOAT16 else {}
    with tempfile.TemporaryDirectory() as directory:
        cases_path, plan_path, log_path = map(Path(directory).joinpath, ("cases", "plan", "log"))
        cases_path.write_text("".join(f"{name}\n" for name in names))
        plan_path.write_text("".join(f"{name} {line}\n" for name, line in (plan or {}).items()))
        log_path.touch()
        result = run_suite(suite, f"{input_option} {widths} --cases {cases_path}",
                           make_faults(plan=str(plan_path), log=str(log_path), no_rebuild="1",
                                       **settings),
                           shares_records=suite in (IMAGES, SPIRV))
        events = defaultdict(set)
        for line in log_path.read_text().splitlines():
            name, _, event = line.partition(" ")
            events[name].add(event)
    assert set(result.cases) == set(names), result.stdout[-2000:] + result.stderr[-2000:]
    return SuiteRun(suite, is_plain, result.cases, events)


def can_wrap(conversion):
    """Whether the case `conversion` narrows an integer type without _sat."""
    types = re.match(r"u?({0})(?:_rt.)?_u?({0})\.".format("|".join(INTEGER_TYPES)), conversion)
    return types and INTEGER_TYPES.index(types[1]) < INTEGER_TYPES.index(types[2])


def make_fault_plan_line(suite, case):
    """Returns a FAULT_PLAN line that corrupts as few of the inputs of `case` as its type allows."""
    type_name = case.split(".")[1]
    sample_period = 16 if "char" in type_name else 128
    if case.startswith("lgamma"):
        return f"nan {sample_period} none 0"
    if suite == CONVERSIONS and can_wrap(case):
        return f"saturate {sample_period} none 0"
    if case.startswith("math_edge_cases"):
        only_nan_is_prescribed = re.search(r"\.(fmax|fmin|m..mag|fdim|fma)$", case)
        never_returns_zero = case.endswith((".cos", ".half_cos"))
        return ("skip_store 4 none 0" if only_nan_is_prescribed else
                "flip_low_bit 1 none 0" if never_returns_zero else "flip_sign 1 none 0")
    model, limit = get_model_and_limit(suite, case)
    if limit == UNBOUNDED:
        return "skip_store 128 none 0"
    if case.startswith(("shuffle", "relational_a", "geom_", "roundTrip", *ABSOLUTE_LIMITS)):
        sample_period = 16
    limit *= 1 + ABSOLUTE_MARGIN * (model in ABSOLUTE_LIMITS)
    return (f"exceed_limit {sample_period} {model} {limit}" if limit else
            f"flip_low_bit {sample_period} none 0")


def inject_faults(clean):
    """Returns the names of the cases with an injected fault, and of those that missed it."""
    plan = {name: make_fault_plan_line(clean.suite, name) for name, case in clean.cases.items()
            if case["inputs"]}
    faulty = run_cases(clean.suite, True, list(clean.cases), plan).cases
    return list(plan), [name for name in plan
                        if not has_new_failure(faulty[name], clean.cases[name])]


def run_legal_device(clean, device_name, **settings):
    """Returns the count of each of OUTCOMES, and the records of the cases that fail.

    A case is excluded if the driver's own failure would show through the emulation. It is changed
    if the layer altered a result or, under the minimum limits, if a launch had another size."""
    device = LEGAL_DEVICES[device_name]
    plan = {name: line for name, case in clean.cases.items()
            if case["inputs"] and (line := device.plan(clean.suite, case))}
    names = list(clean.cases)
    relevant = [name for name in names
                if name in plan or clean.cases[name]["route"] in device.routes]
    # Building new programs for the relevant cases is faster than running all the cases.
    if not clean.is_plain and len(relevant) < len(names) / 2:
        names = relevant
    if not names:
        return Counter(), []
    legal = clean
    if plan or device.settings:
        legal = run_cases(clean.suite, clean.is_plain, names, plan, **device.settings, **settings)
    counts, failing = Counter(), []
    for name, case in legal.cases.items():
        if case.get("reason") == "it has none of the chosen widths":
            continue
        replaces_results = plan.get(name, "").startswith("evaluate")
        if case["verdict"] != "skip" and (
                not device.is_emulated(clean.suite, case)
                or clean.cases[name]["verdict"] == "fail" and not replaces_results):
            counts["excluded"] += 1
            continue
        is_resized = (device.settings.get("numbers") is MINIMUM_LIMITS
                      and case["verdict"] != "skip" and legal.events[name] != clean.events[name])
        counts["changed"] += is_resized or "changed" in legal.events[name]
        if case["verdict"] in ("pass", "warning", "skip"):
            counts[case["verdict"]] += 1
        else:
            counts["fail"] += 1
            failing.append(case)
    return counts, failing


def format_counts(counts, outcomes):
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in outcomes)


def describe_failure(case):
    def format_values(failure, key):
        return ", ".join(value["value"] for value in failure[key])

    return f"{case['case']}: " + "; ".join(
        f"{failure['rule']} " + (failure["reason"].partition("\n")[0] if not failure["inputs"] else
                                 f"({format_values(failure, 'inputs')}) gives "
                                 f"{format_values(failure, 'got')}")
        for failure in case["failures"])


class Totals:
    """Prints each result immediately, and accumulates the counts of each part."""

    def __init__(self):
        self.counts = defaultdict(Counter)
        self.part_start_time = time.monotonic()

    def add(self, part, label, counts, details=()):
        seconds, self.part_start_time = time.monotonic() - self.part_start_time, time.monotonic()
        print(f"{label}: {part}: {self.format_part(part, counts)} ({seconds:.1f} s)", *details,
              sep="\n    ", flush=True)
        self.counts[part].update(counts, seconds=seconds)

    def add_faults(self, part, label, injected, missed):
        counts = Counter(caught=len(injected) - len(missed), missed=len(missed))
        self.add(part, label, counts, missed)

    @staticmethod
    def format_part(part, counts):
        return format_counts(counts, ["caught", "missed"] if part in FAULT_PARTS else
                             OUTCOMES if part in LEGAL_DEVICES else OUTCOMES[:4])


def run_suite_campaigns(suite, patterns, parts, totals):
    plain_names, other_route_names = split_by_route(list_planned_cases(suite, " ".join(patterns)))
    for names, label in (plain_names, "plain"), (other_route_names, "other routes"):
        devices = [name for name, device in LEGAL_DEVICES.items() if name in parts
                   and suite in device.suites
                   and (device.runs_other_routes or names is plain_names)]
        has_faults = "faults" in parts and suite in BUILTIN_SUITES and names is plain_names
        if not names or not (devices or has_faults):
            continue
        label = f"{get_directory_name(suite)}, {label}"
        clean = run_cases(suite, names is plain_names, names)
        totals.add("clean", label, Counter(case["verdict"] for case in clean.cases.values()))
        if has_faults:
            totals.add_faults("faults", label, *inject_faults(clean))
        for device in devices:
            counts, failing = run_legal_device(clean, device)
            if counts:
                totals.add(device, label, counts, map(describe_failure, failing))


def parse_arguments(arguments):
    directories = [get_directory_name(suite) for suite in ALL_SUITES]
    parts = [*FAULT_PARTS, *LEGAL_DEVICES]
    parser = argparse.ArgumentParser(prog="run_campaigns", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SUITE_OR_PART",
                        help=f"suites: {' '.join(directories)}. Parts: {' '.join(parts)}. "
                             "The default is all of each")
    parser.add_argument("--discrete", action="store_true",
                        help="report the device as a GPU without unified host memory")
    parser.add_argument("--cache", type=Path, default=BUILD / "tests/program_cache",
                        help="the directory for program binaries (default: %(default)s)")
    parser.add_argument("--test", action="append", default=[], metavar="PATTERN",
                        help="limit `faults` and the legal devices to the matching tests or cases")
    options = parser.parse_args(arguments)
    if unknown := set(options.names) - {*directories, *parts}:
        parser.error(f"no suite or part is named {', '.join(sorted(unknown))}")
    options.suites = [suite for suite in ALL_SUITES
                      if get_directory_name(suite) in options.names] or ALL_SUITES
    options.parts = [part for part in parts if part in options.names] or parts
    return options


def main(arguments):
    options = parse_arguments(arguments)
    options.cache.mkdir(parents=True, exist_ok=True)
    os.environ.update(make_faults(cache=str(options.cache), discrete="1" * options.discrete))
    totals = Totals()
    for suite in options.suites:
        run_suite_campaigns(suite, options.test, options.parts, totals)
    for route, (suite, *_) in ROUTE_FAULTS.items():
        if "routes" in options.parts and suite in options.suites:
            failing = find_failing_routes(route)
            totals.add_faults("routes", route, [route] if failing is not None else [],
                              [] if failing in (None, {route}) else [f"failing routes: {failing}"])
    for name, scenario in SCENARIOS.items():
        if "shapes" in options.parts and scenario.suite in options.suites:
            injected, missed, verdicts = run_scenario(name)
            totals.add_faults("shapes", name, injected, missed)
            totals.add("shapes, legal", name, Counter(verdicts.values()),
                       [case for case, verdict in verdicts.items() if verdict == "fail"])
    print("\nTotals")
    for part, counts in totals.counts.items():
        print(f"{part}: {totals.format_part(part, counts)} ({counts['seconds']:.0f} s)")
    checked = [counts for part, counts in totals.counts.items() if part != "clean"]
    if not any(counts["caught"] or counts["pass"] or counts["warning"] for counts in checked):
        sys.exit("Nothing was verified: no fault was caught and no case passed.")
    return any(counts["missed"] or counts["fail"] for counts in checked)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
