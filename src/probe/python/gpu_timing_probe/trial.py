"""The work of one process of --tune: it measures the plain code, or times it with and without a cure."""

from __future__ import annotations

import contextlib
import dataclasses
import time
from typing import Any, Callable

from .basics import SEED, drop_unknown_fields, run_optional_part, torch
from .fingerprints import hash_values
from .loading import seed_generators
from .options import Options
from .protocol import Reply, TrialCosts, TrialJob
from .recording import Recorded, record
from .references import find_models
from .schema import Measurement, OutputDifference, TrialFailure
from .traits import find_traits
from .trial_outputs import (
    TrialOutput,
    find_constant_hash,
    find_harm_to_caller,
    find_worst_difference,
    has_stopped_training,
)
from .trial_rules import outputs_differ
from .weights import WeightUpdates, without_dropout
from .workload import Workload, run_before_each_run_hook

# torch.compile's CUDA graphs warm up in the first call, record in the second and replay in the third.
CHECKED_CALLS = 3
WHOLLY_DIFFERENT: OutputDifference = {"sameShape": True, "relative": 1.0}
MAX_ERROR_LENGTH = 500


class HarmfulCure(Exception):
    """The cure gave the right values, and would still break the program around the call."""

    def __init__(self, failure: TrialFailure) -> None:
        self.failure = failure


def call_once(workload: Workload) -> Any:
    with workload.grad_mode():
        run_before_each_run_hook(workload.call)
        output = workload.call()
    torch.cuda.synchronize()
    return output


def collect_outputs(workload: Workload, call_numbers: range) -> list[TrialOutput]:
    """Each call draws its random numbers from a seed of its own, which is the same for both sides."""
    outputs, last_result = [], None
    for number in call_numbers:
        seed_generators(SEED + number)
        # The last result stays alive during the call, as a program would keep it.
        last_result = call_once(workload)
        outputs.append(TrialOutput(last_result))
    return outputs


def measure_idle_bytes() -> int:
    torch.cuda.empty_cache()
    return torch.cuda.memory_reserved()


def measure_call_mebibytes(workload: Workload, idle_bytes: int) -> float:
    """Counts reserved memory, since PyTorch does not count the pool of a CUDA graph as allocated."""
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    call_once(workload)
    return max(0, torch.cuda.max_memory_reserved() - idle_bytes) / 2**20


def apply_lines(workload: Workload, lines: list[str]) -> Workload:
    """Runs a cure's lines as a user would paste them, with the names `call`, `model` and `models` set."""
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


class CureCheck:
    """Builds the workload once for each side, and compares their first results.

    Each side has a copy of its own, so a cure that changes a model cannot reach the other side's.
    """

    def __init__(self, make: Callable[[], Workload], job: TrialJob) -> None:
        self.make, self.job = make, job
        # Each of these lists gets the plain side's entry, and then the cured side's.
        self.outputs: list[list[TrialOutput]] = []
        self.updates: list[WeightUpdates] = []
        self.mebibytes: list[float] = []
        self.constant_hashes: list[str | None] = []
        self.setup_span: list[float] = []
        self.difference: OutputDifference | None = None

    def build_side(self, lines: list[str]) -> Workload:
        workload, trains = self.make(), self.job["trains"]
        with without_dropout(workload.call) if trains else contextlib.nullcontext():
            before_cure = collect_outputs(workload, range(1))
            updates = WeightUpdates(workload.call) if trains else None
            idle_bytes, started_at = measure_idle_bytes(), time.time()
            if lines:
                workload = apply_lines(workload, lines)
            self.outputs.append(before_cure + collect_outputs(workload, range(1, 1 + CHECKED_CALLS)))
        self.setup_span = [started_at, time.time()]
        if updates:
            self.updates.append(updates.finish())
        self.mebibytes.append(measure_call_mebibytes(workload, idle_bytes))
        return workload

    def build_plain_side(self) -> Workload:
        return self.build_side([])

    def build_cured_side(self) -> Workload:
        workload = self.build_side(self.job["lines"])
        plain, cured = self.outputs
        self.difference = self.compare_first_calls(plain, cured)
        harm = None if outputs_differ(self.difference) else find_harm_to_caller(plain, cured)
        if harm:
            raise HarmfulCure(harm)
        self.constant_hashes = [find_constant_hash(outputs[1:]) for outputs in (plain, cured)]
        self.outputs, self.updates = [], []  # The copies may be large, and the timed runs need the memory.
        return workload

    def compare_first_calls(
        self, plain: list[TrialOutput], cured: list[TrialOutput]
    ) -> OutputDifference | None:
        returns_something = any(
            output.has_data or not output.is_complete for output in (plain[-1], cured[-1])
        )
        difference = find_worst_difference(plain, cured) if returns_something else None
        if returns_something and difference is None:
            return None
        if not self.updates:
            # A result that does not depend on the GPU's work agrees whatever the cure did.
            return difference if self.job["hasResult"] or outputs_differ(difference) else None
        if has_stopped_training(plain, cured):
            return WHOLLY_DIFFERENT
        weights_error = self.updates[1].measure_error(self.updates[0])
        if weights_error is None:
            return None
        return {**(difference or {"sameShape": True, "relative": 0.0}), "weights": weights_error}

    def check_timed_runs(self, before: Measurement, after: Measurement) -> None:
        """The timed runs make many more calls, so they may show a race, an overflow or a stale input."""
        plain, cured = before.get("output"), after.get("output")
        if not plain or not cured:
            return
        plain_hash, cured_hash = self.constant_hashes
        is_erratic = plain["check"] == "matches" and cured["check"] in ("differs", "unstable")
        plain_has_changed = plain_hash not in (None, plain.get("sha256")) and plain["check"] != "close"
        is_stale = plain_has_changed and cured_hash == cured.get("sha256")
        if is_erratic or is_stale or (cured.get("notFinite") and not plain.get("notFinite")):
            self.difference = WHOLLY_DIFFERENT
        elif plain.get("notFinite") == "nan" and not outputs_differ(self.difference):
            self.difference = None  # Two NaNs agree whatever the cure did.

    def build_reply(self, measurements: list[Measurement]) -> Reply:
        self.check_timed_runs(*measurements)
        for measurement in measurements:
            # The checked calls came before the first timed one, so that was no cold call.
            measurement.pop("firstCallMs", None)
            if "pair" in measurement:
                measurement["pair"].pop("outputs", None)
                if self.difference:
                    measurement["pair"]["outputs"] = self.difference
        costs: TrialCosts = {
            "memoryMiB": {"before": self.mebibytes[0], "after": self.mebibytes[1]},
        }
        return {
            "results": list(map(drop_unknown_fields, measurements)),
            "costs": costs,
            "setupSpan": self.setup_span,
        }


def explain_trial_error(error: BaseException) -> Reply:
    """An error's own text may hold a path or a password, so only its type goes into the measurement."""
    if isinstance(error, HarmfulCure):
        return {"trialFailure": error.failure}
    first_line = str(error).strip().partition("\n")[0][:MAX_ERROR_LENGTH]
    if "out of memory" in str(error):
        return {"trialFailure": {"code": "out-of-memory"}, "failure": first_line}
    return {"trialFailure": {"code": "raised", "errorType": type(error).__name__}, "failure": first_line}


def run_trial(
    make: Callable[[], Workload],
    options: Options,
    job: TrialJob,
    send: Callable[[Reply], None],
    wait_for_turn: Callable[[], None],
) -> None:
    """Replies as soon as the timings exist, and again after each later pass."""
    check = CureCheck(make, job)

    def send_so_far(recorded: Recorded, patience_seconds: float) -> None:
        send({**check.build_reply(recorded.measurements), "moreWithinSeconds": patience_seconds})

    try:
        measurements, _ = record(
            [check.build_plain_side, check.build_cured_side], options, send_so_far, wait_for_turn
        )
        send(check.build_reply(measurements))
    except (Exception, SystemExit) as error:
        send(explain_trial_error(error))


def measure_plain_code(
    make: Callable[[], Workload],
    options: Options,
    send: Callable[[Reply], None],
    wait_for_turn: Callable[[], None],
) -> None:
    """Measures the workload as it is, and then finds the traits that decide which cures to try."""
    workloads: list[Workload] = []

    def make_and_keep() -> Workload:
        workloads.append(make())
        return workloads[0]

    def send_so_far(recorded: Recorded, patience_seconds: float) -> None:
        send({"results": recorded.measurements, "moreWithinSeconds": patience_seconds})

    recorded = record([make_and_keep], options, send_so_far, wait_for_turn)
    send_so_far(recorded, options.trial_seconds)
    with torch.cuda.device(options.device or 0), workloads[0].grad_mode():
        traits = run_optional_part("Following the operators", find_traits, workloads[0].call)
    send({"results": recorded.measurements, "traits": traits})
