"""Compares the pace that the probe reports with a script's own, in turns within one process.

Two processes of one script can differ by a third on a busy host, so comparing them would show nothing.
The script's own pace is read from a clock in each step, while the probe records nothing.

python script_pace.py train.py
"""

import statistics
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src" / "probe" / "torch"))
import gpu_timing_probe as probe  # noqa: E402

TURNS, TURN_SECONDS = 8, 0.8
own_ms, reported_ms, ticks = [], [], []
pass_border = probe.step_finder.StepFinder.pass_border
is_watched = True


def tick_or_pass(finder, border, frame):
    """While the probe is off, this only reads the clock."""
    global is_watched
    if not is_watched:
        ticks.append(time.perf_counter())
        is_watched = ticks[-1] - ticks[0] > TURN_SECONDS
    if is_watched:
        pass_border(finder, border, frame)


def take_turns(run):
    global is_watched
    for _ in range(TURNS):
        facts = yield from probe.free_run.time_free_run(run)
        reported_ms.extend(facts["samples"]["freeMs"])
        is_watched, ticks[:] = False, []
        yield
        own_ms.extend(1000 * (end - start) for start, end in zip(ticks[2:], ticks[3:]))
    reported, own = statistics.median(reported_ms), statistics.median(own_ms)
    print(f"PACE {sys.argv[0]}: reported {reported:.3f} ms, own {own:.3f} ms, ratio {reported / own:.3f}")
    probe.process_end.end_process(0)


probe.step_finder.StepFinder.pass_border = tick_or_pass
probe.passes.TIMING_PASSES[:] = [probe.passes.Pass("Taking turns", take_turns)]
sys.argv[1:] = ["--budget", str(10 * TURN_SECONDS), "--output", "pace.json", *sys.argv[1:]]
sys.exit(probe.main())
