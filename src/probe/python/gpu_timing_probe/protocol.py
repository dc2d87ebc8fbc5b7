"""The messages between a probe and what started it: the Node runner, or the probe that leads --tune.

A request is one line of JSON on the probe's standard input. Each reply is a marker and one line of JSON on
its standard output. protocol.ts has the fields that the Node runner reads.
"""

from __future__ import annotations

from typing import Any, TypedDict

from .schema import Measurement, TrialFailure
from .traits import Trait


class Launcher(TypedDict):
    """How the Node runner starts the probe. A probe that has no file starts its workers in the same way."""

    arguments: list[str]
    source: str


class TrialJob(TypedDict):
    """Asks a worker to time the workload with and without these lines of a cure."""

    lines: list[str]
    hasResult: bool
    trains: bool


class ProbeRequest(TypedDict, total=False):
    # Starts each line of a reply, which a login banner or the workload's own prints may surround.
    marker: str
    # The fields of `Options`.
    options: dict[str, Any]
    launcher: Launcher | None
    wantsTrace: bool
    # Only a worker of --tune gets this. None asks it to measure the plain code and to find its traits.
    job: TrialJob | None
    # A worker reads from this file descriptor its job, if it has none yet, and then the word to start timing.
    ordersPipe: int | None


class TrialCosts(TypedDict, total=False):
    setupSeconds: float
    memoryMiB: dict[str, float]


class Reply(TypedDict, total=False):
    # One measurement, or the two of a pair.
    results: list[Measurement]
    # Each is gzipped, and then in base64.
    traces: list[str | None]
    # A fuller reply follows within this time. If a later pass crashes or hangs, this one is kept.
    moreWithinSeconds: float | None
    # The results hold the trials so far, and more trials follow.
    isUnfinished: bool

    # The probe failed. This text may hold paths, so it is for the terminal only.
    failure: str
    # The Node runner adds advice by this code.
    cause: str

    # These come from a worker of --tune.
    isReady: bool
    traits: list[Trait] | None
    # When the cure's set-up began and ended, by time.time(). The worker may have been paused in between.
    setupSpan: list[float]
    costs: TrialCosts
    trialFailure: TrialFailure
