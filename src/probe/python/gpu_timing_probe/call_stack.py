"""Tells the user's frames of a stack from the libraries' and from the probe's own."""

from __future__ import annotations

import inspect
import os
import re
import sys
import sysconfig
from typing import Any, Iterator, NamedTuple

from .basics import MAX_NAME_LENGTH
from .masking import mask_statement
from .private_text import mask_file_name, mask_private_text
from .schema import SourceLine
from .statements import read_source, read_statements

STANDARD_LIBRARY = sysconfig.get_path("stdlib")
INSTALLED = re.compile(r"(?:site|dist)-packages[/\\][^/\\]+")
NOTEBOOK_CELL = re.compile(r"ipython-input-|ipykernel_\d+[/\\]")
# Code that a compiler or exec() wrote. A cell's name and the prompt's are in angle brackets too.
GENERATED_CODE = re.compile(r"^<(?!ipython-input|python-input|stdin)|torchinductor_")
# compile() takes any text as a file's name, even a URL, so only names of these forms are saved.
FILE_NAME = re.compile(r"<[\w-]+>|[^<>?:@]+")
FUNCTION_NAME = re.compile(r"[\w.<>]+")
UNNAMED = "<generated>"
# The folder of the probe's modules. It may also be the single file that carries them, or "<probe>" over ssh.
PROBE_FOLDER = os.path.dirname(__file__)


def is_probe_file(filename: str) -> bool:
    return PROBE_FOLDER in (filename, os.path.dirname(filename))


class StackFrame(NamedTuple):
    """A copy of a frame's position, since the frame itself changes as the code runs on."""

    code: Any
    line: int
    module: str


def copy_frame(frame: Any) -> StackFrame:
    return StackFrame(frame.f_code, frame.f_lineno or 0, str(frame.f_globals.get("__name__")))


def list_frames(frame: Any) -> Iterator[Any]:
    """Lists the running frames from `frame` outwards, up to the script's top level."""
    while frame:
        yield frame
        is_script = frame.f_code.co_name == "<module>" and frame.f_globals is vars(sys.modules["__main__"])
        frame = None if is_script else frame.f_back


def copy_stack(frame: Any) -> tuple[StackFrame, ...]:
    """Copies the stack from `frame` outwards, up to the probe's own code."""
    stack = []
    while frame and not is_probe_file(frame.f_code.co_filename):
        stack.append(copy_frame(frame))
        frame = frame.f_back
    return tuple(stack)


def is_standard_library(frame: StackFrame) -> bool:
    file = frame.code.co_filename
    return file.startswith((STANDARD_LIBRARY, "<frozen ")) and not INSTALLED.search(file)


def find_package(frame: StackFrame) -> str | None:
    """Names the installed package of this code, or is empty outside any. None means that no user wrote it."""
    # This goes by the module's name, because a script may not have imported PyTorch yet.
    file, is_pytorch = frame.code.co_filename, frame.module.partition(".")[0] == "torch"
    if GENERATED_CODE.search(file) or is_pytorch or is_standard_library(frame):
        return None
    return "".join(INSTALLED.findall(file))


def find_user_frames(stack: tuple[StackFrame, ...]) -> list[int]:
    """Gives the indices of the user's frames in the stack, the innermost first."""
    packages = {place: name for place, name in enumerate(map(find_package, stack)) if name is not None}
    # If all the code is installed, the user's package is the one that the timed function belongs to.
    users_package = "" if "" in packages.values() else next(reversed(packages.values()), "")
    return [place for place, package in packages.items() if package == users_package]


def keep_if_plain(name: str, form: re.Pattern[str]) -> str:
    return name[:MAX_NAME_LENGTH] if form.fullmatch(name) else UNNAMED


def find_function_name(frame: StackFrame) -> str:
    """Gives the name with its class, such as GradScaler.step."""
    name = getattr(frame.code, "co_qualname", None)
    if name is None:  # Before Python 3.11, the class has to be looked for.
        name = frame.code.co_name
        for owner in list(getattr(sys.modules.get(frame.module), "__dict__", {}).values()):
            method = vars(owner).get(name) if issubclass(type(owner), type) else None
            if method and getattr(inspect.unwrap(method), "__code__", None) is frame.code:
                name = f"{owner.__name__}.{name}"
                break
    return mask_private_text(keep_if_plain(name.rpartition("<locals>.")[2], FUNCTION_NAME))


def is_public_function(frame: StackFrame) -> bool:
    is_generated = GENERATED_CODE.search(frame.code.co_filename.replace("<frozen ", ""))
    return not (frame.code.co_name[0] in "_<" or frame.code.co_flags & inspect.CO_NESTED or is_generated)


def list_public_functions(library_frames: tuple[StackFrame, ...]) -> list[str]:
    """Lists the public functions, the innermost first. A standard one counts only if the user called it."""
    return [
        find_function_name(frame)
        for frame in library_frames
        if is_public_function(frame) and (frame is library_frames[-1] or not is_standard_library(frame))
    ]


def mask_file(file: str) -> str:
    if not NOTEBOOK_CELL.search(file):
        return mask_file_name(keep_if_plain(re.split(r"[/\\]", file)[-1], FILE_NAME))
    try:
        return sys.modules["IPython"].get_ipython().compile.format_code_name(file)[1]
    except (KeyError, AttributeError, TypeError):  # An old IPython does not number its cells.
        return "cell"


def describe_line(frame: StackFrame, with_text: bool) -> SourceLine:
    """Describes the whole statement that the frame is in, under the number of its first line."""
    file = frame.code.co_filename
    statement = read_statements(file)[frame.line]
    return {
        "file": mask_file(file),
        "line": statement.first_line,
        "function": find_function_name(frame),
        "text": mask_statement(read_source(file), statement.first_line, statement.last_line)
        if with_text
        else None,
    }
