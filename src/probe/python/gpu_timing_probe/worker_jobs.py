"""The worker's side of workers.py: it imports ahead, takes a job, and waits for its turn to be timed."""

from __future__ import annotations

import ast
import contextlib
import importlib
import json
import os
from pathlib import Path
from typing import Callable

from .loading import resolve_workloads
from .options import Options
from .protocol import ProbeRequest, Reply
from .trial import measure_plain_code, run_trial


def list_leading_imports(path: Path) -> list[str]:
    """Lists the libraries that the file imports before it does anything else, such as set a variable."""
    names: list[str] = []
    for statement in ast.parse(path.read_bytes()).body:
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
            continue
        if isinstance(statement, ast.Import):
            modules = [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            modules = [f"{statement.module}:{alias.name}" for alias in statement.names]
        else:
            break
        tops = {name.replace(":", ".").partition(".")[0] for name in modules}
        # The user's own modules may do anything, and the file that imports them must find them itself.
        if any(any(folder.glob(f"{top}*")) for top in tops for folder in (path.parent, Path.cwd())):
            break
        names += modules
    return names


def import_ahead(workload: str) -> None:
    """Importing takes most of a trial's time. Any error comes again when the workload itself is loaded."""
    with contextlib.suppress(Exception):
        file = Path(os.path.expanduser(workload.rpartition(":")[0]))
        for name in [
            "torch",
            *(list_leading_imports(file) if file.is_file() else []),
            "torch._inductor.compile_fx",
        ]:
            module, _, attribute = name.partition(":")
            getattr(importlib.import_module(module), attribute, None)


def work_for_leader(request: ProbeRequest, send: Callable[[Reply], None]) -> None:
    pipe = request.get("ordersPipe")
    orders = None if pipe is None else os.fdopen(pipe, "rb")
    if orders and "job" not in request:
        import_ahead(request.get("options", {})["workload"])
        request = json.loads(orders.readline())
    options, job = Options(**request.get("options", {})), request.get("job")
    [make] = resolve_workloads(options)

    def wait_for_turn() -> None:
        send({"isReady": True})
        if orders:
            orders.readline()

    if job:
        run_trial(make, options, job, send, wait_for_turn)
    else:
        measure_plain_code(make, options, send, wait_for_turn)
