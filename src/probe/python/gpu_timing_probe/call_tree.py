"""Holds what a traced call did, as a tree of the user's lines and the library functions that they called.

A line that runs again in the same place adds to the same node, so the tree does not grow with the runs.
"""

from __future__ import annotations

from typing import Iterator, NamedTuple

from .call_stack import StackFrame, find_function_name
from .schema import CpuActivity
from .statements import Statement

DATA_LOADER = "torch.utils.data.dataloader"
# A function whose full name starts like this shows what the CPU is busy with.
ACTIVITIES: dict[CpuActivity, tuple[str, ...]] = {
    "loader": (f"{DATA_LOADER}._SingleProcessDataLoaderIter.",),
    "loader-workers": (f"{DATA_LOADER}._MultiProcessingDataLoaderIter.",),
    "dynamo": ("torch._dynamo.convert_frame._compile", "torch._inductor.compile_fx.compile_fx"),
    "triton": ("triton.compiler.compiler.compile",),
    "triton-autotune": ("triton.runtime.autotuner.Autotuner._bench",),
    "jax": ("jax._src.compiler.", "jax._src.interpreters.mlir.", "jax._src.interpreters.partial_eval.trace_"),
}


def find_activity(frame: StackFrame) -> CpuActivity | None:
    if frame.module == "torch.optim.optimizer":  # PyTorch wraps the step of every optimizer in this function.
        return "optimizer" if frame.code.co_name == "wrapper" else None
    if not frame.module.startswith(("torch.", "triton.", "jax.")):
        return None
    name = f"{frame.module}.{find_function_name(frame)}"
    return next((activity for activity, prefixes in ACTIVITIES.items() if name.startswith(prefixes)), None)


class LibraryCall(NamedTuple):
    # A private function has no name.
    name: str | None
    activity: CpuActivity | None


class ModelCall(NamedTuple):
    module_id: int
    name: str
    batch: int | None


class CallNode:
    __slots__ = (
        "activity",
        "children",
        "depth",
        "in_model",
        "label",
        "line",
        "parent",
        "repeats",
        "runs",
        "seconds",
    )

    def __init__(self, parent: CallNode | None, label: Statement | LibraryCall | ModelCall | None) -> None:
        self.parent, self.label = parent, label
        self.children: dict[object, CallNode] = {}
        self.depth: int = parent.depth + 1 if parent else 0
        # This is the node of the innermost of the user's lines, which may be this node itself.
        self.line: CallNode | None = self if isinstance(label, Statement) else parent and parent.line
        # The outermost activity counts, since Dynamo calls Triton.
        self.activity: CpuActivity | None = (parent and parent.activity) or getattr(label, "activity", None)
        # Whether a module is running under the innermost line.
        self.in_model: bool = isinstance(label, ModelCall) or bool(
            parent and parent.in_model and self.line is not self
        )
        # The time is without that of the children. A repeat is a round of a loop within one statement.
        self.seconds, self.runs, self.repeats = 0.0, 0, 0

    def find_child(self, label: Statement | LibraryCall | ModelCall) -> CallNode:
        return self.children.get(label) or self.children.setdefault(label, CallNode(self, label))

    def walk(self) -> Iterator[CallNode]:
        yield self
        for child in self.children.values():
            yield from child.walk()

    def list_path(self) -> Iterator[CallNode]:
        """Lists this node and those above it, the innermost first."""
        node: CallNode | None = self
        while node:
            yield node
            node = node.parent

    @property
    def statement(self) -> Statement | None:
        """The innermost of the user's statements."""
        return self.line.label if self.line and isinstance(self.line.label, Statement) else None
