"""The probe's own command."""

from __future__ import annotations

import argparse
import os
import signal
import subprocess
import sys
import uuid
from pathlib import Path
from typing import Any

from .basics import say
from .cures import CURES
from .destination import Destination
from .failures import explained
from .frames import IS_PACKAGE, OWN_CODE, THIS_FILE
from .loading import workload_makers
from .options import PAIRED_SAMPLES, SAMPLES, TRIAL_SECONDS, Options
from .standalone import record_to_files, tune_to_files


def argument_parser() -> argparse.ArgumentParser:
    def sizes(text: str) -> list[int]:
        return [int(each) for each in text.split(",")]

    parser = argparse.ArgumentParser(
        prog="gpu-timing-probe" if IS_PACKAGE else None,
        description="Times GPU code and writes a measurement for gpu-timing-explainer.",
    )
    add, default = parser.add_argument, Options()
    add(
        "--workload", default=default.workload, help="linear, conv or FILE.py:FUNCTION (default: %(default)s)"
    )
    add("--output", default="timings.json", metavar="FILE", help="where to write (default: %(default)s)")
    add("--name", help="what the video calls the workload")
    add("--device", type=int, metavar="INDEX", help="which GPU (default: 0)")
    add("--size", type=sizes, nargs="+", action="extend", help="several sizes give a sweep, NAME.SIZE.json")
    add("--versus", metavar="FILE.py:FUNCTION", help="a second workload, timed in alternation with the first")
    add("--versus-name", metavar="NAME", help="what the video calls that one")
    add("--tune", action="store_true", help="try the cures, and save the winner as NAME.versus.json")
    add("--cures", metavar="LIST", help=f"try only these, with commas between: {', '.join(CURES)}")
    add("--trial-time", type=float, metavar="SECONDS", help=f"limit of one trial (default: {TRIAL_SECONDS})")
    add("--cache", choices=["warm", "cold"], default=default.cache, help="cold flushes L2 before each run")
    add("--samples", type=int, help=f"timed runs (default: {SAMPLES}; {PAIRED_SAMPLES} with --versus)")
    add("--warmup", type=int, default=default.warmup, help="least warm-up runs (default: %(default)s)")
    add(
        "--warmup-time",
        type=float,
        metavar="SECONDS",
        help="least warm-up time (default: 1; 0 with --warmup 0)",
    )
    add(
        "--budget",
        type=float,
        default=default.budget,
        metavar="SECONDS",
        help="time limit (default: %(default)g)",
    )
    add("--no-source", action="store_true", help="keep the text of your lines out of the file")
    add("--save-trace", metavar="FILE", help="keep the torch.profiler trace")
    add(
        "--nsight", action="store_true", help="bracket the timed runs with the CUDA profiler's start and stop"
    )
    add("--sweep-id", help=argparse.SUPPRESS)  # For the process that measures one size of a sweep.
    return parser


def own_command() -> list[str]:
    """Starts this very probe again, whatever other one the working folder may hold."""
    if not IS_PACKAGE:
        return [sys.executable, THIS_FILE]
    path = f"sys.path[:] = [*filter(None, sys.path), {str(Path(OWN_CODE).parent)!r}]"
    return [sys.executable, "-c", f"import sys; {path}; from gpu_timing_probe import main; sys.exit(main())"]


def sweep(arguments: dict[str, Any], sizes: list[int]) -> int:
    """A process for each size: every first call is cold, and no timing follows a profiler."""
    sweep_id = uuid.uuid4().hex
    for size in sizes:
        command = own_command()
        for key, value in {**arguments, "sweep_id": sweep_id, "size": size}.items():
            if value is not None and value is not False:
                command.append(f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}"))
        if subprocess.run(command, check=False).returncode != 0:
            return 1
    return 0


def main() -> int:
    parser = argument_parser()
    arguments = vars(parser.parse_args())
    for flag in ("--workload", "--versus", "--output", "--save-trace"):
        if [each.partition("=")[0] for each in sys.argv].count(flag) > 1:
            parser.error(f"{flag} is given twice, and takes one value")
    sizes = list(dict.fromkeys(size for group in arguments.pop("size") or [] for size in group))
    sweep_id = arguments.pop("sweep_id")
    settings = {key: value for key, value in arguments.items() if key not in ("output", "save_trace")}
    try:
        options = Options(size=min(sizes, default=None), **settings)
    except ValueError as error:
        parser.error(str(error))
    if options.tune and (arguments["save_trace"] or not arguments["output"]):
        parser.error("--tune needs an --output, and cannot go with --save-trace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if len(sizes) > 1:
            return sweep(arguments, sizes)
        # Absolute, because a workload may change the working folder.
        output, trace = (
            path and os.path.abspath(path) for path in (arguments["output"], arguments["save_trace"])
        )
        sides = 2 if options.tune or options.versus else 1
        files = Destination(
            output, trace, sides, sweep_id or uuid.uuid4().hex, options.size if sweep_id else None
        )
        if options.tune:
            tune_to_files(options, files)
        else:
            record_to_files(workload_makers(options), options, files, may_exit=True)
    except KeyboardInterrupt:
        say("Stopped.")
        return 130
    except (Exception, SystemExit) as error:
        say(f"Error: {explained(error)}")
        return 1
    return 0
