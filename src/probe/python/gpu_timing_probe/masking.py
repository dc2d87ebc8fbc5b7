"""Takes the comments, strings and long numbers out of the user's code, since measurements get shared."""

from __future__ import annotations

import ast
import functools
import io
import re
import tokenize
import warnings
from typing import Iterator

from .long_numbers import is_long_number
from .private_text import MASK, mask_private_text

MASKED_STRING = '"\u2026"'
MAX_LINE_LENGTH = 400
# Only these strings stay. A test checks that src/recording/sharing/code-lines.ts keeps the same ones.
PYTORCH_WORDS = re.compile(
    r"|cpu|cuda(:\d\d?)?|meta|mean|batchmean|sum|prod|max|min|amax|amin|none|default|reduce-overhead|"
    r"max-autotune(-no-cudagraphs)?|inductor|eager|highest|high|medium|nearest|(bi|tri)?linear|bicubic|area|"
    r"constant|reflect|replicate|circular|zeros|same|valid|relu|gelu|tanh|floor|trunc|fro|-?inf"
)
# Since Python 3.12, an f-string is many tokens between these two.
STRING_STARTS, STRING_ENDS = ("FSTRING_START", "TSTRING_START"), ("FSTRING_END", "TSTRING_END")


def mask_string(literal: str) -> str:
    prefix = re.split("[\"']", literal)[0]
    quoted = literal[len(prefix) :]
    return literal if PYTORCH_WORDS.fullmatch(quoted[1:-1]) else prefix + MASKED_STRING


def mask_token(kind: str, text: str) -> str:
    if kind == "STRING":
        return mask_string(text)
    if kind == "NUMBER":
        return MASK if is_long_number(text) else text
    return mask_private_text(text)


def mask_tokens(source: str) -> Iterator[tokenize.TokenInfo]:
    """Yields the tokens that may be shown. An f-string becomes a single token."""
    open_strings = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        kind = tokenize.tok_name[token.type]
        if kind == "ERRORTOKEN":
            raise tokenize.TokenError
        if kind in STRING_STARTS:
            open_strings.append(token)
        elif kind in STRING_ENDS:
            first = open_strings.pop()
            if not open_strings:
                yield first._replace(string=first.string.rstrip("\"'") + MASKED_STRING, end=token.end)
        elif not open_strings and kind != "COMMENT" and token.string.strip():
            yield token._replace(string=mask_token(kind, token.string))


@functools.lru_cache(maxsize=8)
def mask_source_lines(source: str) -> dict[int, str]:
    """Gives a file's lines by number. It takes the whole file, because a line may begin inside a string."""
    lines: dict[int, str] = {}
    last_end = (0, 0)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(source)  # A frame's file may be a template, whose prose would pass for code.
        for token in mask_tokens(source):
            row, column = token.start
            gap = " " * (column - last_end[1]) if row == last_end[0] else ""
            lines[row] = lines.get(row, "") + gap + token.string
            lines.update(dict.fromkeys(range(row + 1, token.end[0] + 1), token.string))
            last_end = token.end
    except (tokenize.TokenError, SyntaxError, ValueError, RecursionError):
        return {}
    return {row: text for row, text in lines.items() if len(text) <= MAX_LINE_LENGTH}


def mask_statement(source: str, first_line: int, last_line: int) -> str | None:
    """Gives a statement as one line. If that would be too long, it gives only the start."""
    lines = mask_source_lines(source)
    text = lines.get(first_line)
    for part in filter(None, map(lines.get, range(first_line + 1, last_line + 1))):
        if text is None or len(text) + len(part) >= MAX_LINE_LENGTH:
            return text and f"{text} {MASK}"
        if text.endswith(MASKED_STRING) and MASKED_STRING in part[: len(MASKED_STRING) + 2]:
            text += part.partition(MASKED_STRING)[2]  # The string goes on from the line before.
        else:
            text += part if text[-1] in "([{" or part[0] in ".)]}" else f" {part}"
    return text
