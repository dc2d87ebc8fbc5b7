"""Runs the probe once for each list of arguments in a JSON file, with PyTorch imported only once.

Each run is a forked process with a CUDA context of its own. With --timings-only it ends after the timed runs'
checks, with no batch and no profiler.
"""

import json
import os
import sys
import time
from pathlib import Path

import torchvision  # noqa: F401

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src" / "probe" / "torch"))
import gpu_timing_probe as probe  # noqa: E402

if "--timings-only" in sys.argv:
    for passes in (probe.passes.TIMING_PASSES, probe.passes.EXPLAINING_PASSES):
        passes[:] = [
            it for it in passes if it.run not in (probe.timed_runs.time_batch, probe.passes.record_timeline)
        ]

failures = 0
for arguments in json.loads(Path(sys.argv[1]).read_text()):
    started = time.perf_counter()
    if os.fork() == 0:
        sys.argv[1:] = arguments
        status = probe.main()
        sys.stdout.flush()
        os._exit(status)
    failures += os.wait()[1] != 0
    print(f"{time.perf_counter() - started:.1f} s", flush=True)
sys.exit(failures > 0)
