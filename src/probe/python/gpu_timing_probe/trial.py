"""One process of --tune: it measures the code as it is, or a pair of it with and without a cure."""

from __future__ import annotations

import contextlib
import dataclasses
from typing import Any, Callable

from .trial_outputs import TrialOutput, constant_digest, stands_still, unfitness, worst_difference
from .basics import SEED, run_optional_step, now_ms, torch, drop_unknown_fields
from .references import find_models
from .fingerprints import hash_values
from .loading import seed_generators
from .options import Options
from .recording import record
from .traits import find_traits
from .trial_rules import outputs_differ
from .weights import WeightUpdates, without_dropout
from .workload import Workload, run_before_each_run_hook

# torch.compile's CUDA graphs warm up in the first call, record in the second and replay in the third.
CHECKED_CALLS = 3
WHOLLY_DIFFERENT = {"sameShape": True, "relative": 1.0}


class UnfitCure(Exception):
    """The cure ran, and would harm a real program."""


def call_once(workload: Workload) -> Any:
    with workload.grad_mode():
        run_before_each_run_hook(workload.call)
        output = workload.call()
    torch.cuda.synchronize()
    return output


def seeded_answers(workload: Workload, numbers: range) -> list[TrialOutput]:
    answers, kept = [], None
    for number in numbers:
        seed_generators(SEED + number)
        # The last result stays alive during the call, as a program would keep it.
        kept = call_once(workload)
        answers.append(TrialOutput(kept))
    return answers


def idle_bytes() -> int:
    torch.cuda.empty_cache()
    return torch.cuda.memory_reserved()


def call_mebibytes(workload: Workload, held_bytes: int) -> float:
    """Counts reserved memory, since a graph's pool is not counted as allocated."""
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    call_once(workload)
    return max(0, torch.cuda.max_memory_reserved() - held_bytes) / 2**20


def with_lines(workload: Workload, lines: list[str]) -> Workload:
    models = find_models(workload.call)
    names: dict[str, Any] = {"torch": __import__("torch"), "call": workload.call}
    names.update(models=models, model=next(iter(models), None))
    with workload.grad_mode():
        exec(compile("\n".join(lines), "<cure>", "exec"), names)
    hook = getattr(workload.call, "before_each_run", None)
    if hook and names["call"] is not workload.call:
        names["call"].before_each_run = hook
    fingerprint = hash_values(workload.fingerprint, lines)
    return dataclasses.replace(workload, call=names["call"], fingerprint=fingerprint)


class CuredPair:
    """Builds each side anew, so that a cure which changes a model cannot reach the other side's."""

    def __init__(self, make: Callable[[], Workload], job: dict[str, Any]) -> None:
        self.make, self.job = make, job
        self.answers: list[list[TrialOutput]] = []
        self.updates: list[WeightUpdates] = []
        self.constant_digests: list[str | None] = []
        self.notes: dict[str, Any] = {"memoryMiB": {}}

    def checked_side(self, side: str, lines: list[str]) -> Workload:
        """The first call has no cure on either side, which shows whether two copies agree at all."""
        workload = self.make()
        trains = self.job["trains"]
        with without_dropout(workload.call) if trains else contextlib.nullcontext():
            first = seeded_answers(workload, range(1))
            updates = WeightUpdates(workload.call) if trains else None
            held_bytes, started_ms = idle_bytes(), now_ms()
            workload = with_lines(workload, lines) if lines else workload
            self.answers.append(first + seeded_answers(workload, range(1, 1 + CHECKED_CALLS)))
        self.notes["setupSeconds"] = (now_ms() - started_ms) / 1000 if lines else None
        self.updates += [updates.finish()] if updates else []
        self.notes["memoryMiB"][side] = call_mebibytes(workload, held_bytes)
        return workload

    def after(self) -> Workload:
        workload = self.checked_side("after", self.job["lines"])
        plain, cured = self.answers
        has_result = any(it[-1].has_data or not it[-1].is_complete for it in self.answers)
        outputs = worst_difference(plain, cured) if has_result else None
        if self.updates and (outputs or not has_result):
            weights = self.updates[1].apart_from(self.updates[0])
            no_result = {"sameShape": True, "relative": 0.0}
            outputs = None if weights is None else {**(outputs or no_result), "weights": weights}
            outputs = WHOLLY_DIFFERENT if stands_still(plain, cured) else outputs
        elif not (self.job["hasResult"] or outputs_differ(outputs)):
            outputs = None  # A result that does not depend on the GPU's work agrees whatever the cure did.
        reason = None if outputs_differ(outputs) else unfitness(plain, cured)
        if reason:
            raise UnfitCure(reason)
        self.notes["outputs"] = outputs
        self.constant_digests = [constant_digest(it[1:]) for it in self.answers]
        self.answers, self.updates = [], []
        return workload

    def finished(self, before: dict[str, Any], after: dict[str, Any]) -> list[dict[str, Any]]:
        """Checks the outputs again: the timed runs may show a race, an overflow or stale input."""
        was, now = before["output"], after["output"]
        is_erratic = was["check"] == "matches" and now["check"] in ("differs", "unstable")
        has_moved_on = self.constant_digests[0] not in (None, was.get("sha256")) and was["check"] != "close"
        is_stale = has_moved_on and self.constant_digests[1] == now.get("sha256")
        if is_erratic or is_stale or (now.get("notFinite") and not was.get("notFinite")):
            self.notes["outputs"] = WHOLLY_DIFFERENT
        elif was.get("notFinite") == "nan" and not outputs_differ(self.notes.get("outputs")):
            self.notes["outputs"] = None  # Two NaNs agree whatever the cure did.
        shared = {"outputs": self.notes.get("outputs")}
        # The first call's time is dropped: the checked calls came before it, so it was not cold.
        return [
            drop_unknown_fields({**it, "firstCallMs": None, "pair": {**it["pair"], **shared}})
            for it in (before, after)
        ]


def failure_of(error: BaseException) -> dict[str, str]:
    """An error's own text may hold a path or a password, so it goes only to the terminal."""
    if isinstance(error, UnfitCure):
        return {"failure": str(error)}
    is_memory = "out of memory" in str(error)
    failure = "the GPU ran out of memory" if is_memory else f"it raised {type(error).__name__}"
    return {"failure": failure, "details": str(error).strip().partition("\n")[0][:500]}


def run_job(
    make: Callable[[], Workload], options: Options, job: dict[str, Any], reply: Callable[..., None]
) -> None:
    """An empty `job` measures the plain code. Replies once the timings exist, and again if there is more."""
    pair, made = CuredPair(make, job), []

    def plain() -> Workload:
        made.append(make())
        return made[0]

    def tell(
        measurements: list[dict[str, Any]], patience_seconds: float | None = None, *_: Any, **more: Any
    ) -> None:
        results = pair.finished(*measurements) if job else measurements
        reply(results=results, notes=pair.notes, moreWithinSeconds=patience_seconds, **more)

    if job:
        try:
            tell(record([lambda: pair.checked_side("before", []), pair.after], options, tell)[0])
        except (Exception, SystemExit) as error:
            reply(**failure_of(error))
        return
    measurements = record([plain], options, tell)[0]
    tell(measurements, options.trial_seconds)
    with torch.cuda.device(options.device or 0), made[0].grad_mode():
        tell(measurements, traits=run_optional_step("Following the operators", find_traits, made[0].call))
