"""Guesses which trials --tune will need, and how many it can prepare at once."""

from __future__ import annotations

import dataclasses
import os
from typing import Sequence

from .basics import WINDOWS
from .cures import CURES, find_reason_to_skip
from .options import Options
from .schema import Measurement, TunedCure
from .workload_facts import WorkloadFacts

MAX_JOBS, CORES_FOR_A_JOB = 6, 2
# A worker holds two copies of the workload and CUDA's own data. A cure may need more than the plain code.
COPIES_OF_PEAK, CONTEXT_MIB = 3, 1024


def count_jobs(options: Options) -> int:
    if WINDOWS:
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return options.jobs or max(1, min(MAX_JOBS, cores // CORES_FOR_A_JOB))


def count_fitting_jobs(measurement: Measurement) -> int:
    memory = measurement.get("memory")
    peak_mib, free_mib = (memory.get("peakMiB") or 0, memory.get("freeMiB") or 0) if memory else (0, 0)
    return max(1, int(free_mib / (COPIES_OF_PEAK * peak_mib + CONTEXT_MIB)))


def predict_trials(cures: Sequence[TunedCure], facts: WorkloadFacts, was_asked_for: bool) -> list[TunedCure]:
    """Lists the cures that will be tried if each turns out harmless."""
    hoped = dataclasses.replace(facts, harmless_cures=set(facts.harmless_cures))
    likely: list[TunedCure] = []
    for cure in cures:
        if not find_reason_to_skip(cure, hoped, was_asked_for):
            likely.append(cure)
            hoped.harmless_cures.add(cure)
    return likely


def predict_combination(likely: list[TunedCure]) -> list[TunedCure]:
    """A compiler is slow to prepare, so its partner is guessed: the lowest precision, or a layout."""
    compilers: list[TunedCure] = [cure for cure in likely if "kernels" in CURES[cure].changes]
    partners: list[TunedCure] = [cure for cure in ("bf16", "fp16", "tf32", "channels-last") if cure in likely]
    return [partners[0], compilers[0]] if partners and compilers else []
