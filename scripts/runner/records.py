"""The JSON records that the suites print and the journal stores.

The keys are a stored format. A class with total=False has keys that only some records carry, or
that version 1 lacks. Keys that the runner does not read are not declared, but are still journaled.
"""

from typing import Literal, Optional, TypedDict, Union

# A case's name, its first tile, and the tile after its last. JSON stores it as a list.
PlannedTiles = tuple[str, int, int]
# "ours" is a native suite, "other" an external one, and "broken" a native row that failed to plan.
RowKind = Literal["ours", "other", "missing", "broken"]
SettingValues = dict[str, Union[bool, int, str, list[int], None]]


class OptionalRowPlanKeys(TypedDict, total=False):
    tests: dict[str, str]  # each case's test, where that is not the start of the case's name


class RowPlan(OptionalRowPlanKeys):
    label: str
    command: str
    suite: str
    device_type: str
    program: str  # empty, or null in version 1, if it was not found
    arguments: list[str]
    kind: RowKind
    trouble: str  # the error message of a "missing" or "broken" row
    partial: Optional[str]  # which of the Khronos suite's tests it has, if not all
    overall: Optional[str]  # the key for the entire suite in the Khronos JSON
    cases: list[PlannedTiles]


class JournalHeader(TypedDict):
    event: Literal["journal"]
    version: int
    list: str
    started: str
    clock_seed: int  # replaces the argument "randomize"
    shard: tuple[int, int]  # the index, from 1, and the count
    rows: "RowPlans"
    settings: dict[str, str]  # the environment variables that select the device and the inputs


# Inside JournalHeader, the name `list` is the key.
RowPlans = list[RowPlan]


class Value(TypedDict):
    name: str
    value: str


class Violation(TypedDict, total=False):
    """All failures, or all warnings, of one rule in a case."""
    rule: str
    severity: str
    count: int
    unconfirmed: int  # inputs that the fast check flagged and the oracle did not examine
    reason: str
    warning_reason: str
    blocks_certification: bool
    fingerprint: str
    inputs: list[Value]  # the operands of one example
    got: list[Value]  # the example's actual results
    widths: list[int]  # at which the example violates the rule
    violating_widths: list[int]  # at which any input does
    rerun: str
    reproducer: str
    cause: str  # "device_lost" if an `api` failure is a repeated device loss
    candidates: list[str]  # the cases that may have caused an unattributed incident
    # Matching with a baseline adds these, and they are never journaled.
    known: str  # the reason in the accepting entry
    new: str  # why no entry accepts it


class WorstError(TypedDict):
    at_least: Union[float, str]  # JSON has no infinity, so it may be "inf"
    unit: str
    inputs: list[Value]


class RowIndexKey(TypedDict, total=False):
    row: int  # added when the record is journaled


class RunConfig(RowIndexKey, total=False):
    """The device and settings of a native process. As "device", a probe before an external row."""
    event: Literal["run", "device"]
    version: int
    plumbline: str
    device: str
    vendor: str
    device_version: str
    driver: str
    device_type: str
    capabilities: list[str]
    seed: int
    depth: str
    widths: list[int]
    compilation: str
    output: str


class PartialResult(RowIndexKey, total=False):
    """The results of a case's tiles from first_tile up to next_tile, which is excluded."""
    event: Literal["start", "advance", "end"]
    case: str
    khronos_route: bool
    tiles: int  # in the entire case
    first_tile: int
    next_tile: int
    end_tile: int  # the end of the range that the process was given
    verdict: str
    reason: str
    note: str
    cause: str  # why it is unfinished
    settings: SettingValues
    inputs: int
    failed: int
    seconds: float
    limit: str
    worst: Optional[WorstError]
    profile: list[tuple[int, float]]  # the largest error at each input exponent
    failures: list[Violation]
    warnings: list[Violation]
    output: str
    process: str
    awaits_exit: bool  # the row is unfinished until a ProcessExit names `process`


class Incident(RowIndexKey):
    """A crash, timeout, device loss or wrong exit status that is not yet attributed to a case."""
    event: Literal["incident"]
    verdict: str
    reason: str
    suspects: list[str]  # the candidate cases


class ProcessExit(RowIndexKey):
    event: Literal["exit"]
    process: str


class PlanChange(RowIndexKey):
    event: Literal["plan"]
    cases: list[PlannedTiles]


class RowBoundary(RowIndexKey):
    event: Literal["row_start", "row_end"]


class SessionBoundary(TypedDict, total=False):
    event: Literal["resume", "finish"]
    version: int


class PlanStart(TypedDict):
    event: Literal["plumbline-plan"]
    overall: Optional[str]
    partial: Optional[str]


class PlannedCase(TypedDict, total=False):
    event: Literal["case"]
    case: str
    test: str
    first_tile: int
    next_tile: int


class BuildEvent(TypedDict, total=False):
    event: Literal["build", "built"]
    batch: int
    cases: list[str]


class DeviceLoss(TypedDict, total=False):
    event: Literal["device_lost"]
    reason: str
    cases: list[str]
    repeated: bool  # one case lost the device again when it ran in isolation


class SuiteEnd(TypedDict):
    event: Literal["done"]
    verdict: str


SuiteRecord = Union[PlanStart, PlannedCase, RunConfig, BuildEvent, PartialResult, DeviceLoss,
                    SuiteEnd]
RowRecord = Union[RunConfig, PartialResult, Incident, ProcessExit, PlanChange, RowBoundary]
JournalRecord = Union[JournalHeader, RowRecord, SessionBoundary]
