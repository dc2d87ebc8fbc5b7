"""What is known of the code before a cure is tried, in the terms that the cures' rules ask for."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Sequence

from .clocks import has_missed_work, usual_ms
from .traits import Trait

# A graph is tried once the GPU idles for this share of a call.
SOME_IDLE_SHARE = 0.05
# From this share on, launches set the pace, and the cures for them are tried first.
MUCH_IDLE_SHARE = 0.3
# A longer pause between two launches, or a slower launch, is the user's own CPU work and not PyTorch's.
PAUSE_US, SLOWEST_LAUNCH_MS = 500, 0.1


@dataclass
class WorkloadFacts:
    facts: dict[str, Any]
    # From survey(), or None where that failed.
    traits: Sequence[Trait] | None
    # The cures that have run so far and kept the output.
    sound: set[str] = field(default_factory=set)

    def fact(self, group: str, key: str) -> Any:
        return self.facts.get(group, {}).get(key)

    def has(self, trait: Trait) -> bool:
        return trait in (self.traits or ())

    def lacks(self, *traits: Trait) -> bool:
        return self.traits is not None and not any(map(self.has, traits))

    def usual(self, clock: str) -> float:
        return usual_ms(self.facts, clock)

    @property
    def call_ms(self) -> float:
        return self.usual("wallMs" if has_missed_work(self.facts) else "eventMs")

    @property
    def busy_ms(self) -> float:
        if self.fact("samples", "gpuMs"):
            return self.usual("gpuMs")
        return self.fact("timeline", "busyUs") / 1000 if "timeline" in self.facts else self.call_ms

    def idles(self, share: float) -> bool:
        """Whether the GPU waits this share of the call for launches."""
        # In a loop, a launch that is much shorter than the GPU's work overlaps the call before it.
        is_launch_brief = self.usual("submitMs") < self.busy_ms / 2
        return not is_launch_brief and self.call_ms - self.busy_ms - self.cpu_work_ms > share * self.call_ms

    @property
    def cpu_work_ms(self) -> float:
        """The long pauses in which the CPU neither launches nor waits."""
        timeline = self.facts.get("timeline")
        if not timeline:
            return 0
        rows = [zip(timeline[it]["startUs"], timeline[it]["durationUs"]) for it in ("launches", "waits")]
        pauses_us = reached = 0
        for start, length in sorted([*rows[0], *rows[1], (timeline["returnUs"], 0)]):
            pauses_us += start - reached if start - reached > PAUSE_US else 0
            reached = max(reached, start + length)
        return min(pauses_us / 1000, self.usual("submitMs"))

    @property
    def only_launches(self) -> bool:
        """Whether a replayed graph would do all that the call does."""
        if "timeline" not in self.facts or self.has("cpu-tensors") or has_missed_work(self.facts):
            return False
        launching_ms = SLOWEST_LAUNCH_MS * (self.fact("kernels", "count") + 1)
        return self.cpu_work_ms <= SOME_IDLE_SHARE * self.busy_ms and self.usual("submitMs") <= launching_ms

    def loses_cpu_work(self, cured_submit_ms: float) -> bool:
        """The compiler may drop CPU work on constants, such as tokenising, that real input would need."""
        return self.cpu_work_ms > max(2 * cured_submit_ms, MUCH_IDLE_SHARE * self.call_ms)

    @property
    def trains(self) -> bool:
        return self.has("trains") or bool(self.fact("autograd", "backward"))

    @property
    def has_result(self) -> bool:
        """Whether the result depends on the GPU's work: it holds tensors, or the call read values back."""
        reads_back = any(it.get("call") != "synchronize" for it in self.facts.get("syncs", []))
        return reads_back or not self.lacks("returns-tensors")

    @property
    def is_before_ampere(self) -> bool:
        return float(self.fact("device", "capability") or 8) < 8
