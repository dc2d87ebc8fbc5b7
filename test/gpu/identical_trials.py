"""Runs trials of --tune whose cure changes nothing, as --tune itself would, and prints how each is judged.

python identical_trials.py FILE.py:FUNCTION COUNT
"""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src" / "probe" / "torch"))
import gpu_timing_probe as probe  # noqa: E402

workload, count = sys.argv[1], int(sys.argv[2])
pool = probe.workers.WorkerPool(None)
tuner = probe.tuning.Tuner(probe.options.Options(workload, tune=True), ["tf32"], pool)
job = {"lines": ["pass"], "hasResult": True, "trains": False}
options, waiting = tuner.choose_pair_options(is_confirmation=False), []
for left in range(count, 0, -1):
    while len(waiting) < min(left, 10):
        waiting.append(pool.prepare(options, job))
    pair = tuner.summarize_pair(pool.time(waiting.pop(0), 300, wants_all_passes=False))
    print(probe.trial_rules.judge_pair(pair), probe.trial_rules.describe_pair(pair), flush=True)
pool.end([*pool.idle, *pool.busy])
