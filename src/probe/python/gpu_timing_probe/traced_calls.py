"""Traces a few calls with no profiler, for the CPU's time on each line of a usual call and of a slow one."""

from __future__ import annotations

import math
import statistics
import sys

from .basics import now_ms, say
from .call_tree import CallNode
from .line_costs import LineTable
from .line_events import find_traced_events
from .line_tracer import LineTracer
from .line_work import CallWork
from .schema import LineCosts, Measurement, PartialMeasurement, TracedCall
from .steps import Steps, run_step
from .stopwatch import compute_medians
from .trace import Trace, TraceEvent
from .workload_run import WorkloadRun

# Up to this many calls are traced within this share of the time budget, and they are averaged.
USUAL_CALLS, USUAL_SHARE = 8, 0.02
# A call that takes longer than this many usual ones would distort that average.
USUAL_FACTOR = 2.5
# If some timed runs were slow, tracing may go on for this share, until it has caught this many slow calls.
SLOW_CALLS, SLOW_SHARE = 2, 0.25
# These follow src/analysis/slow-tail.ts, which explains them. test/probe/timeline.test.ts compares the two.
# A function's share is a little lower here, because the analysis may judge by the events and not by the wall.
SLOW_RUN_FACTOR = 1.5
LEAST_GAP_SHARE, LEAST_GAP_SHARE_IN_SCRIPT, LEAST_GAP_MS = 0.2, 1, 0.05


def find_slow_excess_ms(measurement: Measurement) -> float | None:
    """Gives how far above the usual time a call is slow, or None unless slow calls pull the mean up."""
    samples = measurement["samples"]
    wall_times = samples.get("freeMs") or samples["wallMs"]
    least_share = LEAST_GAP_SHARE_IN_SCRIPT if "script" in measurement else LEAST_GAP_SHARE
    median_ms = statistics.median(wall_times)
    slow_times = [ms for ms in wall_times if ms > SLOW_RUN_FACTOR * median_ms]
    if not slow_times or statistics.mean(wall_times) - median_ms <= max(
        least_share * median_ms, LEAST_GAP_MS
    ):
        return None
    return (statistics.median(slow_times) - median_ms) / 2


def sum_tree_ms(root: CallNode) -> float:
    return sum(node.seconds for node in root.walk()) * 1000


def describe_table(run: WorkloadRun, table: LineTable) -> TracedCall:
    return table.describe(run.code_index.frame_by_statement.__getitem__, not run.options.no_source)


def trace_lines(run: WorkloadRun) -> Steps[PartialMeasurement]:
    if sys.gettrace() and not find_traced_events():
        say("A debugger or a coverage tool is tracing this code, so the cost of each line stays unknown.")
        return {"lineCosts": {"leftOut": "debugger"}}
    started_ms = now_ms()

    def trace_once() -> Steps[CallNode]:
        tracer = LineTracer(run.code_index)
        run.stopwatch.make_ready()
        with tracer.trace(run.workload.script is not None):
            run.stopwatch.output = yield from run_step(run.call)
        run.stopwatch.wait_until_idle()
        tracer.raise_error()
        return tracer.root

    def has_time(share_of_budget: float) -> bool:
        return now_ms() - started_ms < share_of_budget * run.options.budget * 1000

    excess_ms, timed_ms = find_slow_excess_ms(run.facts), compute_medians(run.timings).submit_ms
    calls = [(yield from trace_once())]
    while len(calls) < USUAL_CALLS and has_time(SLOW_SHARE if excess_ms else USUAL_SHARE):
        calls.append((yield from trace_once()))
    # Tracing slows a call, so even the shortest may be longer than a timed one.
    usual_ms = max(timed_ms, min(map(sum_tree_ms, calls)))
    slow_above_ms = usual_ms + (excess_ms or math.inf)
    usual_calls = [root for root in calls if sum_tree_ms(root) <= min(slow_above_ms, USUAL_FACTOR * usual_ms)]
    slow_calls = [root for root in calls if sum_tree_ms(root) > slow_above_ms]
    while excess_ms and len(slow_calls) < SLOW_CALLS and has_time(SLOW_SHARE):
        root = yield from trace_once()
        slow_calls += [root] if sum_tree_ms(root) > slow_above_ms else []
    run.stopwatch.output, run.usual_calls = None, usual_calls
    costs: LineCosts = {
        "usual": describe_table(run, LineTable(usual_calls)),
        "slow": describe_table(run, LineTable(slow_calls)) if slow_calls else None,
    }
    return {"lineCosts": costs}


def charge_lines(
    run: WorkloadRun, trace: Trace, call: TraceEvent, work: list[TraceEvent], tracer: LineTracer
) -> list[int | None]:
    """Adds the profiled call's work to the run's lines. Gives the line's index for each piece of work."""
    tracer.raise_error()
    assert tracer.order
    call_work = CallWork(trace, call, work, tracer.order)
    table = LineTable(run.usual_calls, call_work)
    run.add_facts(
        {"lineCosts": {"usual": describe_table(run, table), "order": table.describe_order(call_work.spans)}}
    )
    return [table.index_by_line.get(line) for line in call_work.line_by_work]
