"""Times GPU code, records where the time goes, and writes a measurement for gpu-timing-explainer.

It needs Python 3.8 and PyTorch, nothing else.

    from gpu_timing_probe import measure
    measure(lambda: model(x), name="My model")

It records facts and prints a short verdict. `gpu-timing-explainer report` gives all the findings.
"""

from .basics import ProbeError
from .command_line import main
from .serving import serve
from .standalone import measure

__all__ = ["ProbeError", "main", "measure", "serve"]
