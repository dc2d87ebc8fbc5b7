"""Answers what the rules in cures.py ask about a workload, from its measurement and its traits."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Sequence

from .clocks import compute_median_ms, has_missed_work
from .line_work import LEAST_PAUSE_US
from .schema import Measurement, TunedCure
from .traits import Trait

# A CUDA graph is tried once the GPU idles for this share of a call.
SOME_IDLE_SHARE = 0.05
# From this share on, launches are the bottleneck, and the cures for them are tried first.
MUCH_IDLE_SHARE = 0.3
# A graph skips whatever the user's lines do beside launching, so that must be under this share of their time.
MOST_OTHER_SHARE = 0.25
AMPERE_CAPABILITY = 8


@dataclass
class WorkloadFacts:
    measurement: Measurement
    # This is None if finding the traits failed. The workload then neither has nor lacks any.
    traits: Sequence[Trait] | None
    # The cures that have run so far without changing the output or slowing the call.
    harmless_cures: set[TunedCure] = field(default_factory=set)

    def has(self, trait: Trait) -> bool:
        return trait in (self.traits or ())

    def lacks(self, *traits: Trait) -> bool:
        """Whether the workload is known to have none of these traits."""
        return self.traits is not None and not any(map(self.has, traits))

    @property
    def submit_ms(self) -> float:
        return compute_median_ms(self.measurement, "submitMs")

    @property
    def call_ms(self) -> float:
        return compute_median_ms(
            self.measurement, "wallMs" if has_missed_work(self.measurement) else "eventMs"
        )

    @property
    def gpu_busy_ms(self) -> float:
        if self.measurement["samples"].get("gpuMs"):
            return compute_median_ms(self.measurement, "gpuMs")
        timeline = self.measurement.get("timeline")
        return timeline["busyUs"] / 1000 if timeline else self.call_ms

    @property
    def cpu_work_ms(self) -> float:
        """The time of the long pauses in which the CPU neither launches work nor waits for the GPU."""
        timeline = self.measurement.get("timeline")
        if not timeline:
            return 0
        cuda_calls: list[tuple[float, float]] = [(timeline["returnUs"], 0)]
        for table in (timeline["launches"], timeline["waits"]):
            cuda_calls += zip(table["startUs"], table["durationUs"])
        pauses_us = last_end_us = 0.0
        for start_us, duration_us in sorted(cuda_calls):
            if start_us - last_end_us > LEAST_PAUSE_US:
                pauses_us += start_us - last_end_us
            last_end_us = max(last_end_us, start_us + duration_us)
        return min(pauses_us / 1000, self.submit_ms)

    def waits_for_launches(self, share: float) -> bool:
        """Whether the GPU waits for launches during more than this share of the call."""
        # In a loop, launches that take far less time than the GPU's work overlap the call before.
        if self.submit_ms < self.gpu_busy_ms / 2:
            return False
        return self.call_ms - self.gpu_busy_ms - self.cpu_work_ms > share * self.call_ms

    @property
    def only_launches_kernels(self) -> bool:
        """Whether a replayed graph would do all that the call does."""
        if "timeline" not in self.measurement:
            return False
        if self.has("cpu-tensors") or has_missed_work(self.measurement):
            return False
        traced = self.measurement.get("lineCosts", {}).get("usual")
        lines = [*traced["lines"], traced["rest"]] if traced else []
        other_ms, cpu_ms = sum(it.get("otherMs") or 0 for it in lines), sum(it["cpuMs"] for it in lines)
        return (
            self.cpu_work_ms <= SOME_IDLE_SHARE * self.gpu_busy_ms and other_ms <= MOST_OTHER_SHARE * cpu_ms
        )

    def loses_cpu_work(self, cured_submit_ms: float) -> bool:
        """Whether a cure skips CPU work that new input needs. A compiler may tokenise a text only once."""
        return self.cpu_work_ms > max(2 * cured_submit_ms, MUCH_IDLE_SHARE * self.call_ms)

    @property
    def trains(self) -> bool:
        autograd = self.measurement.get("autograd")
        return self.has("trains") or bool(autograd and autograd.get("backward"))

    @property
    def has_result(self) -> bool:
        """Whether the result depends on the GPU's work: it holds tensors, or the call read values back."""
        reads_back = any(sync.get("call") != "synchronize" for sync in self.measurement.get("syncs", []))
        return reads_back or not self.lacks("returns-tensors")

    @property
    def repeats_exactly(self) -> bool:
        """Whether each call runs the same operators on the same inputs, and returns the same bits."""
        output = self.measurement.get("output")
        return self.has("repeats-itself") and bool(output and output["check"] == "matches")

    @property
    def is_compiled(self) -> bool:
        return bool(self.measurement.get("execution", {}).get("compiled"))

    @property
    def is_graphed(self) -> bool:
        return bool(self.measurement.get("execution", {}).get("graphed"))

    @property
    def allows_tf32(self) -> bool:
        return bool(self.measurement.get("software", {}).get("tf32Matmul"))

    @property
    def is_before_ampere(self) -> bool:
        capability = self.measurement["device"].get("capability")
        return bool(capability and float(capability) < AMPERE_CAPABILITY)
