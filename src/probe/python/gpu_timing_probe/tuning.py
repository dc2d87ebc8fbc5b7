"""Leads --tune: measures the code, tries each cure that can apply, and measures the best one again."""

from __future__ import annotations

import dataclasses
import math
from typing import Any, Iterator, Sequence

from .basics import ProbeError, say, drop_unknown_fields
from .clocks import has_missed_work, usual_ms
from .cures import CURES, order_by_promise, build_lines, find_reason_to_skip
from .loading import resolve_workloads
from .options import Options
from .workload_facts import WorkloadFacts
from .trial_rules import rank_candidates, judge_pair, compute_speedup, describe_pair
from .workers import ask_worker

# The sign test needs 8 rounds that agree. With 15 rounds, it allows two that disagree.
TRIAL_ROUNDS = 15
# A round makes four calls, so a budget of this many calls leaves a slow workload enough rounds.
BUDGET_IN_CALLS, LEAST_BUDGET_SECONDS = 60, 2
REPEATS_NOTICE = (
    "--tune builds your workload twice for each trial, and calls it up to thousands of times, also under "
    "cures that turn out wrong. Whatever it writes, such as a checkpoint, is written again each time."
)


def chosen_cures(options: Options) -> list[str]:
    names = list(CURES) if options.cures is None else [it.strip() for it in options.cures.split(",")]
    for name in names:
        if name not in CURES:
            raise ProbeError(f'There is no cure "{name}". Choose from: {", ".join(CURES)}.')
    return names


def new_trial(names: Sequence[str]) -> dict[str, Any]:
    """A trial counts as stopped until it has run, so that a file saved at any moment tells the truth."""
    return {"cures": list(names), "name": " + ".join(CURES[it].title for it in names), "skipped": "stopped"}


def choose_combination(trials: list[dict[str, Any]]) -> list[str]:
    """The best cure and a partner for it. torch.compile counts even if it gained nothing alone."""
    best = [it["cures"][0] for it in rank_candidates(trials)[:1]]
    harmless = sorted((it for it in trials if judge_pair(it) in ("faster", "no-gain")), key=compute_speedup)
    for trial in reversed(harmless if best else []):
        [name] = trial["cures"]
        can_combine = CURES[best[0]].changes.isdisjoint(CURES[name].changes)
        if can_combine and (judge_pair(trial) == "faster" or name == "compile"):
            return [*best, name]
    return []


class Tuning:
    def __init__(self, options: Options, cures: list[str], launcher: Any) -> None:
        self.options, self.launcher = options, launcher
        self.plain = dataclasses.replace(options, tune=False, cures=None, trial_time=None)
        reply = ask_worker(self.request(self.plain, {}), math.inf, in_full=True, quietly=False)
        if "failure" in reply:
            failure = reply["failure"] if "cause" in reply else f"The workload failed: {reply['failure']}."
            raise ProbeError(failure, reply.get("cause", "other"))
        self.measurements: list[dict[str, Any]] = reply["results"]
        self.patient = WorkloadFacts(self.measurements[0], reply.get("traits"))
        self.trials = [new_trial([it]) for it in order_by_promise(cures, self.patient)]

    def request(self, options: Options, job: dict[str, Any]) -> dict[str, Any]:
        return {"launcher": self.launcher, "options": dataclasses.asdict(options), "job": job}

    def results(self) -> list[dict[str, Any]]:
        first, *others = self.measurements
        return [{**first, "trials": drop_unknown_fields(self.trials)}, *others]

    def measure_pair(self, trial: dict[str, Any], in_full: bool) -> tuple[dict[str, Any], dict[str, Any]]:
        """The pair's facts as a trial holds them, and the worker's whole reply."""
        patient, options = self.patient, self.plain
        if not in_full:
            warmup_time, budget = options.warmup_seconds / 3, options.budget / 6
            options = dataclasses.replace(
                options, samples=1, warmup=2, warmup_time=warmup_time, budget=budget
            )
        budget = max(options.budget, LEAST_BUDGET_SECONDS, BUDGET_IN_CALLS * patient.call_ms / 1000)
        options = dataclasses.replace(options, samples=max(options.runs, TRIAL_ROUNDS), budget=budget)
        checked = "steps" if patient.trains else "seeded" if patient.has("draws") else "calls"
        job = {"lines": trial["lines"], "hasResult": patient.has_result, "trains": patient.trains}
        seconds = self.options.trial_seconds + (options.budget if in_full else 0)
        reply = ask_worker(self.request(options, job), seconds, in_full=in_full, quietly=True)
        if "failure" in reply:
            # A failure with a cause came before the trial, and its text is for the terminal only.
            details = reply["failure"] if "cause" in reply else reply.get("details")
            if details:
                say(f"  {details}")
            return {"failed": "it could not start" if "cause" in reply else reply["failure"]}, reply
        if patient.loses_cpu_work(usual_ms(reply["results"][1], "submitMs")):
            return {"failed": "it left out the CPU's own work, which new input would need"}, reply
        clock = "wallMs" if any(map(has_missed_work, reply["results"])) else "eventMs"
        before, after = (it["samples"][clock] for it in reply["results"])
        outputs = reply["notes"].get("outputs")
        comparison = {"outputs": outputs, "checked": checked} if outputs else {}
        return {"beforeMs": before, "afterMs": after, **comparison}, reply

    def attempt_trial(self, trial: dict[str, Any]) -> None:
        place = f"[{self.trials.index(trial) + 1}/{len(self.trials)}] {trial['name']}"
        name, *partners = trial["cures"]
        if not partners and (
            reason := find_reason_to_skip(name, self.patient, self.options.cures is not None)
        ):
            trial["skipped"] = reason
            say(f"{place}: {describe_pair(trial)}")
            return
        say(f"{place}: trying")
        trial.update(lines=build_lines(trial["cures"], self.patient), reusable=True)
        pair, reply = self.measure_pair(trial, in_full=False)
        costs = {key: reply.get("notes", {}).get(key) for key in ("setupSeconds", "memoryMiB")}
        del trial["skipped"]
        trial.update({**costs, **pair})
        if judge_pair(trial) in ("faster", "no-gain"):
            self.patient.sound.update(trial["cures"])
        say(f"{place}: {describe_pair(trial)}")

    def confirm(self, trial: dict[str, Any]) -> bool:
        """The best of several trials is biased upwards, so only a fresh pair can make it the winner."""
        say(f"Measuring {trial['name']} again, in a fresh pair")
        trial["again"], reply = self.measure_pair(trial, in_full=True)
        say(f"{trial['name']}: {describe_pair(trial['again'])}")
        if judge_pair(trial["again"]) != "faster":
            return False
        before, after = reply["results"]
        after["workload"]["name"] = f"{before['workload']['name']}, {trial['name']}"
        self.measurements = [before, after]
        return True


def tune(options: Options, launcher: Any = None) -> Iterator[list[dict[str, Any]]]:
    """Yields what there is to save after each step: one measurement, or in the end the winner's pair."""
    cures = chosen_cures(options)
    resolve_workloads(options)  # Refuses a mistyped workload before any process starts.
    say(REPEATS_NOTICE)
    tuning = Tuning(options, cures, launcher)
    yield tuning.results()
    say(f"Trying the cures, for at most {options.trial_seconds:g} s each. Ctrl-C keeps the finished trials.")
    for trial in tuning.trials:
        tuning.attempt_trial(trial)
        yield tuning.results()
    together = choose_combination(tuning.trials)
    if together:
        tuning.trials.append(new_trial(together))
        yield tuning.results()
        tuning.attempt_trial(tuning.trials[-1])
        yield tuning.results()
    for trial in rank_candidates(tuning.trials):
        has_won = tuning.confirm(trial)
        yield tuning.results()
        if has_won:
            return
