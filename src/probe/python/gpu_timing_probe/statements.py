"""Reads from the user's source which statement each line belongs to, and which loops enclose it."""

from __future__ import annotations

import ast
import functools
import linecache
import warnings
from dataclasses import dataclass
from typing import Iterator, Literal

LOOPS = (ast.For, ast.AsyncFor, ast.While)
# Python reports the first line of these again after their body, which must not count as another run.
BLOCKS = (*LOOPS, ast.With, ast.AsyncWith)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(eq=False)
class Statement:
    # These leave out the body of an `if`, a loop or the like.
    first_line: int
    last_line: int
    # The loops around it in its own function, the innermost first.
    loops: tuple[Statement, ...] = ()
    # The lines of the body of a loop or a `with`.
    body: range = range(0)
    loop: Literal["independent", "sequential"] | None = None


def list_round_inputs(statement: ast.AST) -> Iterator[ast.AST]:
    """Lists a loop's parts in the order in which a round evaluates them, and leaves out mere accumulation."""
    if isinstance(statement, ast.Assign):
        value, target = statement.value, statement.targets[0]
        operands = [value.left, value.right] if isinstance(value, ast.BinOp) else [value]
        # In `total = total + loss`, no round depends on the total so far.
        is_sum = len(operands) == 2 and isinstance(target, ast.Name)
        parts = [it for it in operands if not (is_sum and getattr(it, "id", "") == getattr(target, "id", ""))]
        parts += statement.targets
    else:
        yield statement
        parts = list(ast.iter_child_nodes(statement))
        if isinstance(statement, ast.AugAssign):
            parts = [statement.value, statement.target]
    for part in parts:
        yield from list_round_inputs(part)


def is_sequential(loop: ast.For | ast.AsyncFor | ast.While) -> bool:
    """Whether a round reads what an earlier one wrote, as in `x = layer(x)` or `out[t] = out[t - 1] * k`."""
    start = loop.test if isinstance(loop, ast.While) else loop.target
    parts = [part for statement in (start, *loop.body) for part in list_round_inputs(statement)]
    written: set[str] = set()
    inherited: list[str] = []
    for name in (part for part in parts if isinstance(part, ast.Name)):
        if isinstance(name.ctx, ast.Store):
            written.add(name.id)
        elif name.id not in written:
            inherited.append(name.id)
    attributes = (part for part in parts if isinstance(part, ast.Attribute))
    appended = [getattr(part.value, "id", "") for part in attributes if part.attr == "append"]
    items = [
        (part.ctx, ast.dump(part.value), ast.dump(part.slice))
        for part in parts
        if isinstance(part, ast.Subscript)
    ]
    stored = {(owner, index) for context, owner, index in items if isinstance(context, ast.Store)}
    return (
        not written.isdisjoint(inherited)
        or any(inherited.count(name) > appended.count(name) for name in appended)
        or any(owner in dict(stored) and (owner, index) not in stored for _, owner, index in items)
    )


def add_statements(node: ast.AST, loops: tuple[Statement, ...], by_line: dict[int, Statement]) -> None:
    for child in ast.iter_child_nodes(node):
        inner_loops = loops
        # A second statement on one line, as in `if done: break`, counts as a part of the first.
        if isinstance(child, (ast.stmt, ast.ExceptHandler)) and child.lineno not in by_line:
            body: list[ast.stmt] = getattr(child, "body", [])
            has_own_body = bool(body) and body[0].lineno > child.lineno
            last_line = body[0].lineno - 1 if has_own_body else child.end_lineno or child.lineno
            statement = Statement(child.lineno, last_line, loops)
            by_line.update(dict.fromkeys(range(child.lineno, last_line + 1), statement))
            if has_own_body and isinstance(child, BLOCKS):
                statement.body = range(body[0].lineno, (body[-1].end_lineno or 0) + 1)
            if isinstance(child, LOOPS):
                statement.loop = "sequential" if is_sequential(child) else "independent"
                inner_loops = (statement, *loops)
            if isinstance(child, DEFINITIONS):
                inner_loops = ()
        if not isinstance(child, ast.expr):
            add_statements(child, inner_loops, by_line)


class SourceFile(dict):  # type: ignore[type-arg]
    """Maps a line's number to its statement. A line whose source cannot be read is a statement by itself."""

    def __missing__(self, line: int) -> Statement:
        return self.setdefault(line, Statement(line, line))


@functools.lru_cache(maxsize=256)
def parse_source(_file: str, source: str) -> SourceFile:
    statements = SourceFile()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            add_statements(ast.parse(source), (), statements)
    except (SyntaxError, ValueError, RecursionError):
        statements.clear()
    return statements


def read_source(file: str) -> str:
    return "".join(line.rstrip("\r\n") + "\n" for line in linecache.getlines(file))


def read_statements(file: str) -> dict[int, Statement]:
    return parse_source(file, read_source(file))
