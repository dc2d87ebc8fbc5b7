"""Parses the probe's own command line, for when it runs without Node."""

from __future__ import annotations

import argparse
import json
import os
import signal
import subprocess
import sys
import uuid

from .basics import say
from .call_stack import PROBE_FOLDER
from .cures import CURES
from .destination import Destination
from .failures import explain_error
from .loading import resolve_workloads
from .options import PAIRED_SAMPLES, SAMPLES, TRIAL_SECONDS, WAIT_SECONDS, Options
from .serving import serve
from .standalone import record_script_to_files, record_to_files, tune_to_files
from .workers import build_probe_command


def build_argument_parser() -> argparse.ArgumentParser:
    def parse_sizes(text: str) -> list[int]:
        return [int(size) for size in text.split(",")]

    parser = argparse.ArgumentParser(
        prog=None if os.path.isfile(PROBE_FOLDER) else "gpu-timing-probe",
        description="Times GPU code and writes a measurement for gpu-timing-explainer.",
    )
    add = parser.add_argument
    add("--workload", help=f"linear, conv or FILE.py:FUNCTION (default: {Options.workload})")
    add("--output", default="timings.json", metavar="FILE", help="where to write (default: %(default)s)")
    add("--name", help="what the video calls the workload")
    add("--device", type=int, metavar="INDEX", help="which GPU (default: 0)")
    add(
        "--size",
        type=parse_sizes,
        nargs="+",
        action="extend",
        help="several sizes give a sweep, NAME.SIZE.json",
    )
    add("--versus", metavar="FILE.py:FUNCTION", help="a second workload, timed in alternation with the first")
    add("--versus-name", metavar="NAME", help="what the video calls that one")
    add("--tune", action="store_true", help="try the cures, and save the winner as NAME.versus.json")
    add("--cures", metavar="LIST", help=f"try only these, with commas between: {', '.join(CURES)}")
    add("--trial-time", type=float, metavar="SECONDS", help=f"limit of one trial (default: {TRIAL_SECONDS})")
    add("--jobs", type=int, metavar="N", help="most trials to prepare at once (default: by the cores)")
    add("--step", metavar="FILE:LINE", help="a script's step lasts from one run of this line to the next")
    add(
        "--wait",
        type=float,
        metavar="SECONDS",
        help=f"limit of the wait for a step (default: {WAIT_SECONDS})",
    )
    add("--cache", choices=["warm", "cold"], help="cold flushes L2 before each run")
    add("--samples", type=int, help=f"timed runs (default: {SAMPLES}; {PAIRED_SAMPLES} with --versus)")
    add("--warmup", type=int, help=f"least warm-up runs (default: {Options.warmup})")
    add("--warmup-time", type=float, metavar="SECONDS", help="least warm-up (default: 1; 0 with --warmup 0)")
    add("--budget", type=float, metavar="SECONDS", help=f"time limit (default: {Options.budget:g})")
    add("--no-source", action="store_true", help="keep the text of your lines out of the file")
    add("--save-trace", metavar="FILE", help="keep the torch.profiler trace")
    add("--nsight", action="store_true", help="start and stop the CUDA profiler around the timed runs")
    add("script", nargs=argparse.REMAINDER, help="an unedited script to measure, and then its own arguments")
    # run_sweep() gives each of its processes the sweep's id, and the one size to measure.
    add("--sweep-size", nargs=2, help=argparse.SUPPRESS)
    return parser


def run_sweep(sizes: list[int]) -> int:
    """Gives each size a process, so that its first call is cold and no earlier profiler slows it."""
    command = [*build_probe_command(), *sys.argv[1:], "--sweep-size", uuid.uuid4().hex]
    return int(any(subprocess.run([*command, str(size)], check=False).returncode for size in sizes))


def main() -> int:
    if sys.argv[1:] == ["--serve"]:  # This process is a worker of --tune.
        serve(json.loads(sys.stdin.buffer.readline()))
        return 0
    parser = build_argument_parser()
    given = {key: value for key, value in vars(parser.parse_args()).items() if value is not None}
    script = given["script"] = given["script"][given["script"][:1] == ["--"] :] or None
    if script and not script[0].endswith(".py"):
        parser.error(f"{script[0]} belongs to no option, and is no script. A function goes after --workload")
    own_arguments = sys.argv[: len(sys.argv) - len(script or ())]
    for flag in ("--workload", "--versus", "--output", "--save-trace"):
        if [argument.partition("=")[0] for argument in own_arguments].count(flag) > 1:
            parser.error(f"{flag} is given twice, and takes one value")
    sizes = list(dict.fromkeys(size for group in given.pop("size", []) for size in group))
    recording_id, sweep_size = given.pop("sweep_size", (uuid.uuid4().hex, None))
    # The paths are made absolute, because a workload may change the working folder.
    output, trace = (
        path and os.path.abspath(path) for path in (given.pop("output"), given.pop("save_trace", None))
    )
    try:
        options = Options(size=int(sweep_size) if sweep_size else min(sizes, default=None), **given)
    except ValueError as error:
        parser.error(str(error))
    if options.tune and (trace or not output):
        parser.error("--tune needs an --output, and cannot go with --save-trace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if len(sizes) > 1 and not sweep_size:
            return run_sweep(sizes)
        workload_count = 2 if options.tune or options.versus else 1
        files = Destination(output, trace, workload_count, recording_id, options.size if sweep_size else None)
        if options.script:
            return record_script_to_files(options, files)
        if options.tune:
            tune_to_files(options, files)
        else:
            record_to_files(resolve_workloads(options), options, files, may_exit=True)
    except KeyboardInterrupt:
        say("Stopped.")
        return 130
    except (Exception, SystemExit) as error:
        say(f"Error: {explain_error(error)}")
        return 1
    return 0
