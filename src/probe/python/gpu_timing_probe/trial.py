"""One process of --tune: it measures the code as it is, or a pair of it with and without a cure."""

from __future__ import annotations

import contextlib
import dataclasses
import re
from typing import Any, Callable, Iterator

from .basics import SEED, attempt, now_ms, torch, without_unknowns
from .contents import contents, networks_of, walk
from .fingerprints import sha256_of_text
from .loading import seed_generators
from .options import Options
from .outputs import Snapshot
from .recording import record
from .survey import survey
from .trial_rules import outputs_differ
from .workload import Workload, run_hook

# torch.compile's CUDA graphs warm up in the first call, record in the second and replay in the third.
CHECKED_CALLS = 3
# A file keeps six decimals, so a smaller error would read as an equal output.
LEAST_ERROR = 1e-6
WHOLLY_DIFFERENT = {"sameShape": True, "relative": 1.0}


class Answer(Snapshot):
    """A snapshot that keeps whole numbers and text apart: class 998 is not close to class 999."""

    def __init__(self, output: Any) -> None:
        super().__init__(output)
        self.labels = [each for each in walk(output, contents) if isinstance(each, (int, str, bytes))]

    def apart_from(self, other: Answer) -> dict[str, Any] | None:
        if self.labels != other.labels or bool(self.tensors) != bool(other.tensors):
            return WHOLLY_DIFFERENT
        equal_text = {"sameShape": True, "absolute": 0.0, "relative": 0.0} if self.labels else None
        difference = self.difference_from(other) or equal_text
        if difference and difference.get("relative"):
            difference["relative"] = max(difference["relative"], LEAST_ERROR)
        return difference


def call_once(workload: Workload) -> Any:
    with workload.grad_mode():
        run_hook(workload.call)
        output = workload.call()
    torch.cuda.synchronize()
    return output


def seeded_answer(workload: Workload, number: int) -> Answer:
    seed_generators(SEED + number)
    return Answer(call_once(workload))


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
    networks = networks_of(workload.call)
    model = networks[0] if len(networks) == 1 else torch.nn.ModuleList(networks)
    names: dict[str, Any] = {"torch": __import__("torch"), "call": workload.call, "model": model}
    with workload.grad_mode():
        exec(compile("\n".join(lines), "<cure>", "exec"), names)
    hook = getattr(workload.call, "before_each_run", None)
    if hook and names["call"] is not workload.call:
        names["call"].before_each_run = hook
    fingerprint = sha256_of_text(workload.fingerprint, lines)
    return dataclasses.replace(workload, call=names["call"], fingerprint=fingerprint)


def worst_difference(plain: list[Answer], cured: list[Answer]) -> dict[str, Any] | None:
    """Both lists start with a call that had no cure, which shows whether two copies agree at all."""
    expected = plain[1:]
    if outputs_differ(cured[0].apart_from(plain[0])):
        if outputs_differ(plain[1].apart_from(plain[0])):
            return None
        expected = [cured[0]] * CHECKED_CALLS  # The copies differ, but each repeats its own answer.
    distinct = {repr((a.sha256, a.labels, b.sha256, b.labels)): (a, b) for a, b in zip(cured[1:], expected)}
    differences = filter(None, (one.apart_from(other) for one, other in distinct.values()))
    return max(differences, key=lambda it: it.get("relative", 2), default=None)


def constant_digest(answers: list[Answer]) -> str | None:
    return answers[0].sha256 if all(it.tensors and it.sha256 == answers[0].sha256 for it in answers) else None


class CuredPair:
    """Builds each side anew, so that a cure which changes a model cannot reach the other side's."""

    def __init__(self, make: Callable[[], Workload], job: dict[str, Any]) -> None:
        self.make, self.job = make, job
        self.answers: list[Answer] = []
        self.constant_digests: list[str | None] = []
        self.notes: dict[str, Any] = {"memoryMiB": {}}

    def before(self) -> Workload:
        workload = self.make()
        self.answers = [seeded_answer(workload, number) for number in range(1 + CHECKED_CALLS)]
        self.notes["memoryMiB"]["before"] = call_mebibytes(workload, idle_bytes())
        return workload

    def after(self) -> Workload:
        workload = self.make()
        answers = [seeded_answer(workload, 0)]
        held_bytes, started_ms = idle_bytes(), now_ms()
        workload = with_lines(workload, self.job["lines"])
        answers += [seeded_answer(workload, 1 + number) for number in range(CHECKED_CALLS)]
        self.notes["setupSeconds"] = (now_ms() - started_ms) / 1000
        self.notes["memoryMiB"]["after"] = call_mebibytes(workload, held_bytes)
        if self.job["checked"]:
            self.notes["outputs"] = worst_difference(self.answers, answers)
        self.constant_digests = [constant_digest(it[1:]) for it in (self.answers, answers)]
        self.answers = []
        return workload

    def finished(self, before: dict[str, Any], after: dict[str, Any]) -> list[dict[str, Any]]:
        """The timed runs follow the checked calls, and may show a race, an overflow or stale input."""
        was, now = before["output"], after["output"]
        is_erratic = was["check"] == "matches" and now["check"] in ("differs", "unstable")
        has_moved_on = self.constant_digests[0] not in (None, was.get("sha256")) and was["check"] != "close"
        is_stale = has_moved_on and self.constant_digests[1] == now.get("sha256")
        if is_erratic or is_stale or (now.get("notFinite") and not was.get("notFinite")):
            self.notes["outputs"] = WHOLLY_DIFFERENT
        elif was.get("notFinite") == "nan" and not outputs_differ(self.notes.get("outputs")):
            self.notes["outputs"] = None  # Two NaNs agree whatever the cure did.
        shared = {"outputs": self.notes.get("outputs")}
        # The checked calls came before the call that was timed as the first.
        return [
            without_unknowns({**it, "firstCallMs": None, "pair": {**it["pair"], **shared}})
            for it in (before, after)
        ]


def in_one_line(error: BaseException) -> str:
    if "out of memory" in str(error):
        return "the GPU ran out of memory"
    first_line = str(error).strip().partition("\n")[0]
    without_folders = re.sub(r"(?:[A-Z]:)?(?:[/\\][\w.-]+)+[/\\]", "", first_line)
    return f"{type(error).__name__}: {without_folders}"[:200]


def run_job(
    make: Callable[[], Workload], options: Options, job: dict[str, Any], reply: Callable[..., None]
) -> None:
    """Replies as soon as the timings are safe, and again when there is more."""
    pair, made = CuredPair(make, job), []

    def plain() -> Workload:
        made.append(make())
        return made[0]

    def tell(measurements: list[dict[str, Any]], **more: Any) -> None:
        reply(results=pair.finished(*measurements) if job else measurements, notes=pair.notes, **more)

    @contextlib.contextmanager
    def safeguard(measurements: list[dict[str, Any]], patience_seconds: float) -> Iterator[None]:
        tell(measurements, moreWithinSeconds=patience_seconds)
        yield

    if job:
        try:
            tell(record([pair.before, pair.after], options, safeguard, False)[0])
        except (Exception, SystemExit) as error:
            reply(failure=in_one_line(error))
        return
    measurements, _ = record([plain], options, safeguard, False)
    tell(measurements, moreWithinSeconds=options.trial_seconds)
    with torch.cuda.device(options.device or 0), made[0].grad_mode():
        tell(measurements, traits=attempt("Following the operators", lambda: survey(made[0].call)))
