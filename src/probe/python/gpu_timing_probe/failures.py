"""Puts any failure into words for a terminal."""

from __future__ import annotations

import traceback

from .basics import ProbeError
from .call_stack import is_probe_file


def explain_error(error: BaseException, heading: str = "The workload failed.") -> ProbeError:
    """Adds a traceback that has the user's frames, and none of the probe's."""
    if isinstance(error, ProbeError):
        return error
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame
        for frame in report.stack
        if not is_probe_file(frame.filename) and not frame.filename.startswith("<frozen")
    ]
    details = "".join(report.format()).rstrip()
    if "CUDA out of memory" in str(error) or "CUDA error: out of memory" in str(error):
        advice = "Choose a smaller --size, or free the GPU (nvidia-smi lists its users)."
        return ProbeError(f"The GPU ran out of memory. {advice}\n{details}")
    return ProbeError(f"{heading}\n{details}")
