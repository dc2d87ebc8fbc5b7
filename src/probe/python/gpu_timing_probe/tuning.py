"""Leads --tune: measures the code, tries each cure that can apply, and measures the best one again.

Every measurement runs in a worker process (workers.py), whose side of the work is in trial.py.
"""

from __future__ import annotations

import dataclasses
import math
import signal
import time
from typing import FrozenSet, Iterator, Sequence, Tuple

from .basics import ProbeError, drop_unknown_fields, say
from .clocks import compute_median_ms, has_missed_work
from .cures import CURES, build_lines, find_reason_to_skip, order_by_promise
from .loading import resolve_workloads
from .options import Options
from .protocol import Launcher, Reply, TrialJob
from .schema import Measurement, Trial, TrialPair, TunedCure
from .trial_plan import count_fitting_jobs, count_jobs, predict_combination, predict_trials
from .trial_rules import compute_speedup, describe_failure, describe_pair, judge_pair, rank_candidates
from .workers import Worker, WorkerPool
from .workload_facts import WorkloadFacts

# The sign test needs 8 rounds that agree. With 15 rounds, it allows two that disagree.
TRIAL_ROUNDS, CLEAR_TRIAL_ROUNDS = 15, 8
# Without --samples, the plain code gets this many runs, and so does a winner whose gain is clear.
SAVED_RUNS = 20
# A round makes four calls, so a budget of this many calls leaves even a slow workload enough rounds.
BUDGET_IN_CALLS = 60
LEAST_BUDGET_SECONDS = 2
REPEATS_NOTICE = (
    "--tune builds your workload twice for each trial, in several processes at once, and calls it hundreds "
    "of times, also under cures that turn out wrong. Whatever it writes, such as a checkpoint, is written "
    "again each time."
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


def is_compiled(cures: Sequence[TunedCure]) -> bool:
    return any(CURES[cure].changes & {"kernels", "launches"} for cure in cures)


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


# This stands for one pair: its cures, and whether it is the fresh pair that confirms a winner.
Pairing = Tuple[FrozenSet[TunedCure], bool]


class Tuner:
    """Holds the measurement and the trials so far. The constructor measures the plain code."""

    def __init__(self, options: Options, cures: list[TunedCure], pool: WorkerPool) -> None:
        self.options, self.pool, self.started_at = options, pool, time.monotonic()
        self.worker_options = dataclasses.replace(options, tune=False, cures=None, trial_time=None, jobs=None)
        plain = pool.prepare(
            dataclasses.replace(self.worker_options, samples=options.samples or SAVED_RUNS), None
        )
        self.jobs = count_jobs(options)
        pool.start_ahead(min(self.jobs, len(cures) + 2) if self.jobs > 1 else 0, options)
        reply = pool.time(plain, math.inf, wants_all_passes=True)
        if "trialFailure" in reply:
            raise ProbeError(f"The workload failed: {describe_failure(reply['trialFailure'])}.")
        if "results" not in reply:
            raise ProbeError(reply.get("failure", ""), reply.get("cause", "other"))
        self.measurements = reply["results"]
        self.facts = WorkloadFacts(self.measurements[0], reply.get("traits"))
        self.trials = [create_trial([cure]) for cure in order_by_promise(cures, self.facts)]
        self.jobs = min(self.jobs, count_fitting_jobs(self.measurements[0]))
        self.prepared: dict[Pairing, Worker] = {}

    def list_likely_trials(self) -> list[list[TunedCure]]:
        """Lists the cures of each trial that has run or is likely to, in their order."""
        singles = [trial for trial in self.trials if len(trial["cures"]) == 1]
        done: list[TunedCure] = [trial["cures"][0] for trial in singles if "skipped" not in trial]
        waiting: list[TunedCure] = [
            trial["cures"][0] for trial in singles if trial.get("skipped") == "stopped"
        ]
        likely: list[TunedCure] = [
            *done,
            *predict_trials(waiting, self.facts, self.options.cures is not None),
        ]
        combination = (
            self.trials[-1]["cures"] if len(singles) < len(self.trials) else predict_combination(likely)
        )
        return [*([cure] for cure in likely), *filter(None, [combination])]

    def prepare(self, cures: Sequence[TunedCure], is_confirmation: bool) -> Worker:
        pairing = frozenset(cures), is_confirmation
        if pairing not in self.prepared:
            lines = build_lines(cures, self.facts)
            job: TrialJob = {"lines": lines, "hasResult": self.facts.has_result, "trains": self.facts.trains}
            self.prepared[pairing] = self.pool.prepare(self.choose_pair_options(is_confirmation), job)
        return self.prepared[pairing]

    def prepare_ahead(self) -> None:
        """Gives the free workers the trials to come, and then the fresh pairs of the likeliest winners."""
        done = [set(trial["cures"]) for trial in self.trials if "skipped" not in trial]
        coming = [cures for cures in self.list_likely_trials() if set(cures) not in done]
        contenders = [cures for cures in coming if len(cures) > 1] + [
            it["cures"] for it in rank_candidates(self.trials)[:1]
        ]
        for cures, is_confirmation in [*((it, False) for it in coming), *((it, True) for it in contenders)]:
            if len(self.pool.busy) < self.jobs:
                self.prepare(cures, is_confirmation)

    def report(self, text: str) -> None:
        say(f"{time.monotonic() - self.started_at:4.0f} s  {text}")

    def build_results(self) -> list[Measurement]:
        first, *others = self.measurements
        return [{**first, "trials": drop_unknown_fields(self.trials)}, *others]

    def choose_pair_options(self, is_confirmation: bool) -> Options:
        """A first trial is brief. The pair that confirms a winner is saved, so it gets the user's options."""
        options = self.worker_options
        if is_confirmation:
            options = dataclasses.replace(options, rounds_if_clear=None if options.samples else SAVED_RUNS)
        else:
            brief = {
                "samples": 1,
                "warmup": 2,
                "warmup_time": options.warmup_seconds / 3,
                "budget": options.budget / 6,
            }
            options = dataclasses.replace(options, **brief, rounds_if_clear=CLEAR_TRIAL_ROUNDS, is_brief=True)
        budget = max(options.budget, LEAST_BUDGET_SECONDS, BUDGET_IN_CALLS * self.facts.call_ms / 1000)
        return dataclasses.replace(options, samples=max(options.runs, TRIAL_ROUNDS), budget=budget)

    def measure_pair(self, cures: Sequence[TunedCure], is_confirmation: bool) -> Reply:
        worker = self.prepare(cures, is_confirmation)
        others = [it for it in self.pool.busy if it is not worker]
        # The saved pair must not see other processes on the GPU, and a guess must not take a needed place.
        if is_confirmation or len(others) >= self.jobs:
            self.drop_prepared(others)
        seconds = self.options.trial_seconds + (
            self.choose_pair_options(True).budget if is_confirmation else 0
        )
        reply = self.pool.time(worker, seconds, wants_all_passes=is_confirmation)
        del self.prepared[frozenset(cures), is_confirmation]
        failure = reply.get("trialFailure", {})
        if self.jobs > 1 and (
            failure.get("code") == "out-of-memory" or failure.get("status") == -signal.SIGKILL
        ):
            self.report("Memory ran out, so from now on the trials run one at a time")
            self.jobs = 1
            self.drop_prepared([*self.pool.busy, *self.pool.idle])
            return self.measure_pair(cures, is_confirmation)
        if reply.get("failure"):
            say(f"  {reply.get('failure')}")
        if "costs" in reply and "setupSpan" in reply:
            reply["costs"]["setupSeconds"] = worker.count_active_seconds(*reply["setupSpan"])
        return reply

    def drop_prepared(self, workers: list[Worker]) -> None:
        self.pool.end(workers)
        self.prepared = {
            pairing: worker for pairing, worker in self.prepared.items() if worker not in workers
        }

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
        cure, *partners = trial["cures"]
        # The cures of a combination have each run alone already.
        reason = None if partners else find_reason_to_skip(cure, self.facts, self.options.cures is not None)
        if reason:
            trial["skipped"] = reason
            return
        number = 1 + sum("skipped" not in it for it in self.trials)
        heading = f"[{number}/{max(number, len(self.list_likely_trials()))}] {trial['name']}"
        self.report(f"{heading}: {'compiling, then timing' if is_compiled(trial['cures']) else 'trying'}")
        trial["lines"], trial["reusable"] = build_lines(trial["cures"], self.facts), True
        self.prepare(trial["cures"], is_confirmation=False)
        self.prepare_ahead()
        reply = self.measure_pair(trial["cures"], is_confirmation=False)
        trial.pop("skipped")
        trial.update({**reply.get("costs", {}), **self.summarize_pair(reply)})
        if judge_pair(trial) in ("faster", "no-gain"):
            self.facts.harmless_cures.update(trial["cures"])
        self.report(f"{heading}: {describe_pair(trial)}")

    def confirm_winner(self, trial: Trial) -> bool:
        """The best of several trials is biased upwards, so only a fresh pair can make it the winner."""
        self.report(f"Finally, measuring {trial['name']} again, in a fresh pair")
        reply = self.measure_pair(trial["cures"], is_confirmation=True)
        trial["again"] = self.summarize_pair(reply)
        self.report(f"{trial['name']}: {describe_pair(trial['again'])}")
        if "results" not in reply or judge_pair(trial["again"]) != "faster":
            return False
        before, after = self.measurements = reply["results"]
        after["workload"]["name"] = f"{before['workload']['name']}, {trial['name']}"
        return True


def tune(options: Options, launcher: Launcher | None = None) -> Iterator[list[Measurement]]:
    """Yields what there is to save after each trial: one measurement, or in the end the winner's pair."""
    cures = read_cures_option(options)
    resolve_workloads(options)  # This refuses a mistyped workload before any process starts.
    say(REPEATS_NOTICE)
    pool = WorkerPool(launcher)
    try:
        yield from run_trials(Tuner(options, cures, pool))
    finally:
        pool.end([*pool.idle, *pool.busy])


def run_trials(tuner: Tuner) -> Iterator[list[Measurement]]:
    yield tuner.build_results()
    names = (
        ", ".join(create_trial(cures)["name"] for cures in tuner.list_likely_trials()) or "nothing applies"
    )
    tuner.report(
        f"To try: {names}. Each may take {tuner.options.trial_seconds:g} s. Ctrl-C keeps the finished trials."
    )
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
