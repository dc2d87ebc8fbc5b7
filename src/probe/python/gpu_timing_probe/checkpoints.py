"""Keeps the checkpoint that a measured script overwrites, since its barely trained model would replace it."""

from __future__ import annotations

import os
import shutil
import sys
import time
from pathlib import Path
from typing import Any

from .basics import say
from .history import reserve_dated_path


def keep_earlier_checkpoints(history: Path) -> None:
    """From now on, torch.save() copies a file to `history` before it first overwrites it.

    This wraps the function that opens the file, because the script may have imported `save` already.
    """
    serialization: Any = sys.modules.get("torch.serialization")
    open_writer: Any = getattr(serialization, "_open_zipfile_writer", None)
    seen: set[Path] = set()

    def keep_and_open(target: Any, *args: Any, **kwargs: Any) -> Any:
        path = Path(target).resolve() if isinstance(target, (str, os.PathLike)) else None
        if path and path not in seen and path.is_file():
            # If this fails, so does the save, and the earlier file stays.
            copy = reserve_dated_path(history, path.name, time.time())
            shutil.copy2(path, copy)
            say(f"The script overwrites {path}, so the earlier file is kept as {copy}")
        if path:
            seen.add(path)
        return open_writer(target, *args, **kwargs)

    if open_writer:
        serialization._open_zipfile_writer = keep_and_open
