"""Holds the options of one measurement, and refuses values that cannot work."""

from __future__ import annotations

import math
from dataclasses import dataclass

from .schema import CacheState

MAX_SAMPLES = 1_000_000
SAMPLES, PAIRED_SAMPLES = 50, 200
TRIAL_SECONDS = 300
WAIT_SECONDS = 120
NEEDS_FUNCTION = (
    "--tune, --versus, --workload, --size, --cache cold and --nsight need a function, and not a script. "
    "Move the set-up into a make() that returns one step as a function, and give --workload FILE.py:make"
)


@dataclass(frozen=True)
class Options:
    """Each field is a flag of the command line: `warmup_time` is --warmup-time."""

    workload: str = "linear"
    name: str | None = None
    device: int | None = None
    size: int | None = None
    samples: int | None = None
    warmup: int = 10
    warmup_time: float | None = None
    budget: float = 30.0
    nsight: bool = False
    no_source: bool = False
    cache: CacheState = "warm"
    versus: str | None = None
    versus_name: str | None = None
    tune: bool = False
    cures: str | None = None
    trial_time: float | None = None
    jobs: int | None = None
    # The script's path, and then its arguments.
    script: list[str] | None = None
    step: str | None = None
    wait: float | None = None
    # These two are no flags. --tune ends a pair after this many rounds if its result is clear, and a brief
    # pair is never saved, so it needs only its timed runs and its checks.
    rounds_if_clear: int | None = None
    is_brief: bool = False

    def __post_init__(self) -> None:
        rules = [
            (self.name is None or self.name.strip(), "name must not be empty"),
            (self.versus_name is None or self.versus_name.strip(), "the versus name must not be empty"),
            (self.versus_name is None or self.versus, "a versus name needs a workload to compare with"),
            (self.cache in ("warm", "cold"), "cache must be warm or cold"),
            (self.device is None or self.device >= 0, "device must be 0 or more"),
            (self.size is None or self.size >= 1, "size must be 1 or more"),
            (1 <= self.runs <= MAX_SAMPLES, f"samples must be from 1 to {MAX_SAMPLES}"),
            (self.warmup >= 0, "warmup must be 0 or more"),
            (self.warmup_time is None or self.warmup_time >= 0, "the warm-up time must be 0 or more"),
            (0 < self.budget < math.inf, "budget must be a number of seconds above 0"),
            (
                self.tune or (self.cures, self.trial_time, self.jobs) == (None, None, None),
                "cures, jobs and a trial time need --tune",
            ),
            (not (self.tune and (self.versus or self.nsight)), "--tune cannot go with --versus or --nsight"),
            (0 < self.trial_seconds < math.inf, "the trial time must be a number of seconds above 0"),
            (self.jobs is None or self.jobs >= 1, "jobs must be 1 or more"),
            (self.script or (self.step, self.wait) == (None, None), "--step and --wait need a script"),
            (0 < self.wait_seconds < math.inf, "the wait must be a number of seconds above 0"),
            (not (self.script and self.needs_function), NEEDS_FUNCTION),
        ]
        for holds, rule in rules:
            if not holds:
                raise ValueError(rule)

    @property
    def needs_function(self) -> bool:
        is_given = self.workload != Options.workload or self.size is not None or self.cache == "cold"
        return bool(is_given or self.tune or self.versus or self.nsight)

    @property
    def wait_seconds(self) -> float:
        return WAIT_SECONDS if self.wait is None else self.wait

    @property
    def runs(self) -> int:
        if self.samples is not None:
            return self.samples
        return PAIRED_SAMPLES if self.versus else SAMPLES

    @property
    def trial_seconds(self) -> float:
        return TRIAL_SECONDS if self.trial_time is None else self.trial_time

    @property
    def warmup_seconds(self) -> float:
        if self.warmup_time is not None:
            return self.warmup_time
        return 1.0 if self.warmup else 0.0
