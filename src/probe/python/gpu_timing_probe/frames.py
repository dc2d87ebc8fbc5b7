"""Tells the user's frames of a stack from the libraries' and from the probe's own."""

from __future__ import annotations

import os
import sysconfig
from typing import Any

from .basics import MAX_NAME_LENGTH

LIBRARY_FOLDERS = ("site-packages", "dist-packages", sysconfig.get_path("stdlib"), "<frozen ")
THIS_FILE = (lambda: None).__code__.co_filename  # Over ssh there is no __file__.
IS_PACKAGE = __name__.endswith(".frames")
# The names of all the probe's source files start with this.
OWN_CODE = os.path.dirname(THIS_FILE) + os.sep if IS_PACKAGE else THIS_FILE


def is_own(filename: str) -> bool:
    return filename.startswith(OWN_CODE)


def site_of(frame: Any) -> tuple[str, int, str | None]:
    """The user's line that led to `frame`, and the innermost public function of a library on the way."""
    innermost, inside = frame, None
    while frame and not is_own(frame.f_code.co_filename):
        code = frame.f_code
        if not any(folder in code.co_filename for folder in LIBRARY_FOLDERS):
            innermost = frame
            break
        if inside is None and code.co_name[0] not in "_<":
            inside = getattr(code, "co_qualname", code.co_name)[:MAX_NAME_LENGTH]
        frame = frame.f_back
    return os.path.basename(innermost.f_code.co_filename)[:MAX_NAME_LENGTH], innermost.f_lineno or 0, inside
