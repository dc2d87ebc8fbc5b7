"""Leads --tune: measures the code, tries each cure that can apply, and measures the best one again.

Every measurement runs in a worker process (workers.py), whose side of the work is in trial.py.
"""

from __future__ import annotations

import dataclasses
import math
from typing import Iterator, Sequence

from .basics import ProbeError, drop_unknown_fields, say
from .clocks import compute_median_ms, has_missed_work
from .cures import CURES, build_lines, find_reason_to_skip, order_by_promise
from .loading import resolve_workloads
from .options import Options
from .protocol import Launcher, Reply, TrialJob
from .schema import Measurement, Trial, TrialPair, TunedCure
from .trial_rules import compute_speedup, describe_failure, describe_pair, judge_pair, rank_candidates
from .workers import ask_worker
from .workload_facts import WorkloadFacts

# The sign test needs 8 rounds that agree. With 15 rounds, it allows two that disagree.
TRIAL_ROUNDS = 15
# A round makes four calls, so a budget of this many calls leaves even a slow workload enough rounds.
BUDGET_IN_CALLS = 60
LEAST_BUDGET_SECONDS = 2
REPEATS_NOTICE = (
    "--tune builds your workload twice for each trial, and calls it up to thousands of times, also under "
    "cures that turn out wrong. Whatever it writes, such as a checkpoint, is written again each time."
)


def read_cures_option(options: Options) -> list[TunedCure]:
    if options.cures is None:
        return list(CURES)
    typed_names = [name.strip() for name in options.cures.split(",")]
    for name in typed_names:
        if name not in CURES:
            raise ProbeError(f'There is no cure "{name}". Choose from: {", ".join(CURES)}.')
    return [name for name in CURES if name in typed_names]


def create_trial(cures: Sequence[TunedCure]) -> Trial:
    """A trial counts as stopped until it has run, so that a file saved at any moment tells the truth."""
    return {
        "cures": list(cures),
        "name": " + ".join(CURES[cure].title for cure in cures),
        "skipped": "stopped",
    }


def choose_combination(trials: list[Trial]) -> list[TunedCure]:
    """Chooses the best cure and the best one that can join it. Gives none if there are no such two."""
    candidates = rank_candidates(trials)
    if not candidates:
        return []
    [best] = candidates[0]["cures"]
    harmless = [trial for trial in trials if judge_pair(trial) in ("faster", "no-gain")]
    for trial in reversed(sorted(harmless, key=compute_speedup)):
        [partner] = trial["cures"]
        can_combine = CURES[best].changes.isdisjoint(CURES[partner].changes)
        # torch.compile often gains only once another cure has made the products fast.
        if can_combine and (judge_pair(trial) == "faster" or partner == "compile"):
            return [best, partner]
    return []


class Tuner:
    """Holds the measurement and the trials so far. The constructor measures the plain code."""

    def __init__(self, options: Options, cures: list[TunedCure], launcher: Launcher | None) -> None:
        self.options, self.launcher = options, launcher
        self.worker_options = dataclasses.replace(options, tune=False, cures=None, trial_time=None)
        reply = ask_worker(launcher, self.worker_options, None, math.inf, wants_all_passes=True)
        if "trialFailure" in reply:
            raise ProbeError(f"The workload failed: {describe_failure(reply['trialFailure'])}.")
        if "results" not in reply:
            raise ProbeError(reply.get("failure", ""), reply.get("cause", "other"))
        self.measurements = reply["results"]
        self.facts = WorkloadFacts(self.measurements[0], reply.get("traits"))
        self.trials = [create_trial([cure]) for cure in order_by_promise(cures, self.facts)]

    def build_results(self) -> list[Measurement]:
        first, *others = self.measurements
        return [{**first, "trials": drop_unknown_fields(self.trials)}, *others]

    def choose_pair_options(self, is_confirmation: bool) -> Options:
        """A first trial is brief. The pair that confirms a winner is saved, so it gets the user's options."""
        options = self.worker_options
        if not is_confirmation:
            warmup_time, budget = options.warmup_seconds / 3, options.budget / 6
            options = dataclasses.replace(
                options, samples=1, warmup=2, warmup_time=warmup_time, budget=budget
            )
        budget = max(options.budget, LEAST_BUDGET_SECONDS, BUDGET_IN_CALLS * self.facts.call_ms / 1000)
        return dataclasses.replace(options, samples=max(options.runs, TRIAL_ROUNDS), budget=budget)

    def measure_pair(self, lines: list[str], is_confirmation: bool) -> Reply:
        options = self.choose_pair_options(is_confirmation)
        job: TrialJob = {"lines": lines, "hasResult": self.facts.has_result, "trains": self.facts.trains}
        seconds = self.options.trial_seconds + (options.budget if is_confirmation else 0)
        reply = ask_worker(self.launcher, options, job, seconds, wants_all_passes=is_confirmation)
        if reply.get("failure"):
            say(f"  {reply.get('failure')}")
        return reply

    def summarize_pair(self, reply: Reply) -> TrialPair:
        """Reduces a worker's reply to what a trial stores: the times of each round, and the outputs."""
        if "results" not in reply:
            return {"failure": reply.get("trialFailure", {"code": "could-not-start"})}
        before, after = reply["results"]
        if self.facts.loses_cpu_work(compute_median_ms(after, "submitMs")):
            return {"failure": {"code": "drops-cpu-work"}}
        clock = "wallMs" if has_missed_work(before) or has_missed_work(after) else "eventMs"
        pair: TrialPair = {"beforeMs": before["samples"][clock], "afterMs": after["samples"][clock]}
        if "pair" in before and "outputs" in before["pair"]:
            pair["outputs"] = before["pair"]["outputs"]
            pair["checked"] = (
                "steps" if self.facts.trains else "seeded" if self.facts.has("draws") else "calls"
            )
        return pair

    def run_trial(self, trial: Trial) -> None:
        heading = f"[{self.trials.index(trial) + 1}/{len(self.trials)}] {trial['name']}"
        cure, *partners = trial["cures"]
        # The cures of a combination have each run alone already.
        reason = None if partners else find_reason_to_skip(cure, self.facts, self.options.cures is not None)
        if reason:
            trial["skipped"] = reason
        else:
            say(f"{heading}: trying")
            lines = build_lines(trial["cures"], self.facts)
            trial["lines"], trial["reusable"] = lines, True
            reply = self.measure_pair(lines, is_confirmation=False)
            trial.pop("skipped")
            trial.update({**reply.get("costs", {}), **self.summarize_pair(reply)})
            if judge_pair(trial) in ("faster", "no-gain"):
                self.facts.harmless_cures.update(trial["cures"])
        say(f"{heading}: {describe_pair(trial)}")

    def confirm_winner(self, trial: Trial) -> bool:
        """The best of several trials is biased upwards, so only a fresh pair can make it the winner."""
        say(f"Measuring {trial['name']} again, in a fresh pair")
        reply = self.measure_pair(trial.get("lines") or [], is_confirmation=True)
        trial["again"] = self.summarize_pair(reply)
        say(f"{trial['name']}: {describe_pair(trial['again'])}")
        if "results" not in reply or judge_pair(trial["again"]) != "faster":
            return False
        before, after = self.measurements = reply["results"]
        after["workload"]["name"] = f"{before['workload']['name']}, {trial['name']}"
        return True


def tune(options: Options, launcher: Launcher | None = None) -> Iterator[list[Measurement]]:
    """Yields what there is to save after each step: one measurement, or in the end the winner's pair."""
    cures = read_cures_option(options)
    resolve_workloads(options)  # This refuses a mistyped workload before any process starts.
    say(REPEATS_NOTICE)
    tuner = Tuner(options, cures, launcher)
    yield tuner.build_results()
    say(f"Trying the cures, for at most {options.trial_seconds:g} s each. Ctrl-C keeps the finished trials.")
    for trial in tuner.trials:
        tuner.run_trial(trial)
        yield tuner.build_results()
    combination = choose_combination(tuner.trials)
    if combination:
        tuner.trials.append(create_trial(combination))
        yield tuner.build_results()
        tuner.run_trial(tuner.trials[-1])
        yield tuner.build_results()
    for trial in rank_candidates(tuner.trials):
        has_won = tuner.confirm_winner(trial)
        yield tuner.build_results()
        if has_won:
            return
