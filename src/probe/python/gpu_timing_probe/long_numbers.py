"""Recognises numbers that are long enough to be a phone, card or account number, and so must be hidden.

src/recording/sharing/long-numbers.ts has the same rules.
"""

from __future__ import annotations

import math
import re

MIN_DIGITS = 9
# A size such as 3 * 2**30 stays: it is a small factor times a large power of two.
MAX_SIZE_FACTOR, MIN_SIZE_UNIT = 1024, 2**16
# These constants stay too. Kernels spell them out for GELU, for common hashes and the like.
CONSTANTS = (
    *(math.pi, math.tau, math.pi / 2, math.e, math.log(2), math.log(10), math.log2(math.e), 2**0.5, 0.5**0.5),
    *(math.sqrt(factor / math.pi) for factor in (2, 1 / 2, 4)),
    *(math.log(math.tau), math.log(math.tau) / 2, 1_000_000_007, 0x9E3779B9, 0x9E3779B1, 0xDEADBEEF),
)
# Spellings of one constant differ in how they round its last digits.
COMPARED_DIGITS = 14
# Python refuses to convert numbers of thousands of digits.
MAX_LITERAL_LENGTH = 400


def extract_significant_digits(decimal: str) -> str:
    return decimal.replace(".", "").strip("0")


def is_size(value: int) -> bool:
    unit = value & -value  # This is the largest power of two that divides the value.
    return unit >= MIN_SIZE_UNIT and value // unit < MAX_SIZE_FACTOR


def is_long_number(literal: str) -> bool:
    """Whether a literal, in any base or spelling, has many digits and is no ordinary size or constant."""
    plain = re.sub(r"_|j$", "", literal.lower())
    if len(plain) > MAX_LITERAL_LENGTH:
        return True
    if re.fullmatch(r"0x[0f]*|0[ob]", plain):  # A bit mask such as 0xffff0000 says nothing.
        return False
    decimal = str(int(plain, 0)) if re.match(r"0[xob]", plain) else plain.partition("e")[0]
    digits = extract_significant_digits(decimal)
    # One repeated digit, as in 0.666666667, says nothing either.
    if len(digits) < MIN_DIGITS or len(set(digits[:-1])) == 1:
        return False
    start = digits[:-1][:COMPARED_DIGITS]
    if any(extract_significant_digits(str(constant)).startswith(start) for constant in CONSTANTS):
        return False
    # A limit such as 2**31 - 1 is one less than a size.
    whole = re.fullmatch(r"(\d+)(\.0*)?", decimal)
    return not whole or not (is_size(int(whole[1])) or is_size(int(whole[1]) + 1))
