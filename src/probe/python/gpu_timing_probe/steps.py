"""Lets one recorder serve both a function, which it calls, and a script, which calls it.

Whatever needs the workload to run is a generator. For a function it simply makes the call. For a script it
yields, the script runs one step, and the border of that step resumes the generator.
"""

from __future__ import annotations

from typing import Any, Callable, Generator, TypeVar

T = TypeVar("T")
Steps = Generator[None, None, T]


class NoMoreSteps(Exception):
    """The script has ended. This is raised at each `yield` that asks for another step."""


def script_step() -> None:
    """Stands in the place of the function to time, where the workload is a script."""
    raise NoMoreSteps


def run_step(call: Callable[[], Any]) -> Steps[Any]:
    return (yield) if call is script_step else call()


def finish(steps: Steps[T], has_started: bool = False) -> T:
    """Runs a generator to its end with no script, as for a function or once the script has ended."""
    try:
        if not has_started:
            next(steps)
        while True:
            steps.throw(NoMoreSteps())
    except StopIteration as end:
        return end.value
