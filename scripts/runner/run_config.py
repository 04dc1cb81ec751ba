"""Decides whether two processes ran on the same device and driver, with the same settings."""

import re
from typing import Iterable, Mapping, Optional

from runner.records import RowPlan, RunConfig
from runner.test_list import DEFAULT_DEVICE_TYPE

GENERIC_TYPES = (DEFAULT_DEVICE_TYPE, "CL_DEVICE_TYPE_ALL")
DEVICE_KEYS = ("device", "vendor", "device_version", "driver", "device_type")
SETTING_KEYS = ("seed", "depth", "widths", "compilation")
UNSUPPORTED_TYPE = re.compile(r"^ +(half|double) +not supported$", re.MULTILINE)
DEVICE_ARGUMENT = re.compile(r"p?id\d+|cpu|gpu|accelerator|custom|default|all|CL_DEVICE_TYPE_\w+")
BANNER_LINE = re.compile(r"^Compute Device Name = .*|^Driver .*(?= \(pid\d+ id\d+\))", re.MULTILINE)

DeviceSelector = tuple[str, ...]


def get_device_selector(plan: RowPlan) -> DeviceSelector:
    """Returns the device type and the arguments that select a device. Rows with equal selectors
    request the same device."""
    arguments = plan["arguments"]
    return plan["device_type"], *(
        argument for previous, argument in zip(["", *arguments], arguments)
        if DEVICE_ARGUMENT.fullmatch(argument) or previous == "--device"
        or argument.startswith("--device="))


def is_of_type(run_config: RunConfig, device_type: str) -> bool:
    return device_type in GENERIC_TYPES or device_type in run_config.get("device_type", device_type)


def compare_keys(old: Mapping[str, object], new: Mapping[str, object],
                 keys: Iterable[str]) -> Optional[str]:
    """Describes the first of `keys` whose values differ. A key that either record lacks is ignored,
    since version 1 has fewer keys."""
    return next((f"the {key} was {old[key]}, and then {new[key]}"
                 for key in keys if key in old and key in new and old[key] != new[key]), None)


def compare_devices(old: RunConfig, new: RunConfig) -> Optional[str]:
    """Describes the first difference between the devices of two `run` records."""
    if change := compare_keys(old, new, DEVICE_KEYS):
        return change
    if "capabilities" in old and "capabilities" in new:
        lost, gained = (set(first["capabilities"]) - set(second["capabilities"])
                        for first, second in ((old, new), (new, old)))
    else:
        # Version 1 has no capabilities, but its output names the unsupported types.
        before, after = (set(UNSUPPORTED_TYPE.findall(config.get("output", "")))
                         for config in (old, new))
        lost, gained = after - before, before - after
    return " and ".join(f"the device {verb} {', '.join(sorted(names))}"
                        for verb, names in (("lost", lost), ("gained", gained)) if names) or None


def compare_run_configs(old: RunConfig, new: RunConfig) -> Optional[str]:
    """Describes the first difference in device or settings between two processes of one row. The
    Plumbline version may differ if the record version does, so that a later release can resume an
    earlier journal."""
    release = ["plumbline"] * (old.get("version") == new.get("version"))
    return compare_devices(old, new) or compare_keys(old, new, [*SETTING_KEYS, *release])


def find_banner(output: str) -> str:
    """Returns the lines of `output` in which an external suite names its device, or ""."""
    return "; ".join(dict.fromkeys(BANNER_LINE.findall(output)))


def compare_banners(old: set[str], new: set[str]) -> Optional[str]:
    """Describes a change of device. An external row may select its own device, so one common banner
    is enough."""
    is_disjoint = old and new and old.isdisjoint(new)
    return f'an external row printed "{min(old)}", and then "{min(new)}"' if is_disjoint else None
