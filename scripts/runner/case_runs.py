"""Each case of a run with the settings that it ran at, for baselines and comparisons."""

from dataclasses import dataclass
from typing import Iterable

from runner.case_results import ROW_CASE_NAME, UNEXPLAINED_RULE, CaseResult, RowResult
from runner.records import RowPlan, RunConfig, SettingValues
from runner.run_state import RunState

# Pairs of a name and a value. Recorded settings apply to a case if they are a subset of its own.
Settings = frozenset[tuple[str, str]]

DEVICE_TYPE_PREFIX = "CL_DEVICE_TYPE_"
# These rules end a case early, so the absence of other violations proves nothing.
ABORTING_RULES = ("api", "crash", "timeout", "no-input", UNEXPLAINED_RULE)


@dataclass(frozen=True, eq=False)
class CaseRun:
    suite: str
    case: CaseResult
    run_settings: Settings  # of the suite's process; a version 1 journal or a crash has no others
    case_settings: Settings
    settings: Settings  # run_settings, case_settings and the tile count
    is_skipped: bool
    has_all_tiles: bool  # false if it is unfinished, or a shard or the row chose a part of it
    is_aborted: bool

    @property
    def key(self) -> tuple[str, str]:
        return self.suite, self.case.name

    @property
    def is_checked(self) -> bool:
        """Whether the case ran all of its tiles and their results were verified."""
        is_test = self.case.name != ROW_CASE_NAME or self.case.verdict == "pass"
        return is_test and self.has_all_tiles and not self.is_skipped and not self.is_aborted


def format_widths(widths: Iterable[int]) -> str:
    """Joins with "+", since a spreadsheet parses 1/2/4 and 1-2-4 as dates."""
    return "+".join(map(str, sorted(widths)))


def make_settings(values: SettingValues) -> Settings:
    return frozenset((name, format_widths(value) if isinstance(value, list) else str(value).lower())
                     for name, value in values.items() if value is not None)


def select_settings(settings: Settings, names: Iterable[str]) -> Settings:
    return frozenset(pair for pair in settings if pair[0] in names)


def format_settings(settings: Iterable[tuple[str, str]]) -> str:
    return " ".join(f"{name}={value}" for name, value in sorted(settings))


def describe_difference(recorded: Settings, actual: Settings, source: str) -> str:
    """Names the settings that differ. `source` introduces the recorded values, for example "the
    baseline allows"."""
    unmet = recorded - actual
    differing = format_settings(select_settings(actual,
                                                dict(unmet))) or "settings that are not recorded"
    return f"it ran at {differing}, and {source} {format_settings(unmet)}"


def get_run_settings(plan: RowPlan, run_config: RunConfig) -> Settings:
    device_type = str(run_config.get("device_type", plan["device_type"]))
    device_type = device_type.removeprefix(DEVICE_TYPE_PREFIX)
    return make_settings({
        "device_type": None if device_type in ("DEFAULT", "ALL") else device_type,
        "run_widths": run_config.get("widths"),
        "seed": run_config.get("seed"), "depth": run_config.get("depth"),
        "compilation": run_config.get("compilation")})


def get_case_runs(run: RunState, rows: list[RowResult]) -> list[CaseRun]:
    case_runs = []
    for state, row in zip(run.rows, rows):
        run_settings = get_run_settings(row.plan, state.run_config or {})
        device_type = select_settings(run_settings, ["device_type"])
        checks_one_input = row.plan["kind"] == "ours" and any(
            argument.partition("=")[0] == "--only" for argument in row.plan["arguments"])
        for case in row.cases:
            case_settings = make_settings(case.settings) | device_type
            has_all_tiles = (case.is_complete and case.verdict != "missing" and not checks_one_input
                             and case.finished_tile_count >= case.tile_count)
            is_aborted = any(failure["rule"] in ABORTING_RULES + ("build",) * (not case.inputs)
                             for failure in case.failures)
            case_runs.append(CaseRun(
                row.plan["suite"], case, run_settings, case_settings,
                run_settings | case_settings | {("tile_count", str(case.tile_count))},
                case.verdict == "skip", has_all_tiles, is_aborted))
    return case_runs


def group_by_case(case_runs: Iterable[CaseRun]) -> dict[tuple[str, str], list[CaseRun]]:
    """Groups by suite and case name, since several rows may run one case."""
    groups: dict[tuple[str, str], list[CaseRun]] = {}
    for case_run in case_runs:
        groups.setdefault(case_run.key, []).append(case_run)
    return groups
