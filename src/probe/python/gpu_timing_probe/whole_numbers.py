"""Finds whole numbers that are held as floats and have changed, such as the class in a detector's row.

Class 80 in place of class 79 is a wrong answer, though it is only 1.3% away. But a measured value can be
whole by chance, and in bf16 every value from 128 on is. So a change from one whole number to another counts
as rounding only if the rest of the tensor shows that such a value would be whole by chance.
"""

from __future__ import annotations

import math
from typing import Any

from .basics import torch
from .differences import GROUP_CHANCE

# A whole number is put down to chance if at least this many are expected among the values up to its size.
LEAST_EXPECTED = 0.05
# The distance from 1 to the next number of each format, the coarsest first.
EPSILONS = {"bfloat16": 2.0**-7, "float16": 2.0**-10, "float32": 2.0**-23, "float64": 2.0**-52}


def find_epsilon(values: Any) -> float:
    """The epsilon of the coarsest format that holds all the values, since a result may have been widened."""
    fits = (name for name in EPSILONS if (values.to(getattr(torch, name)).double() == values).all())
    return EPSILONS[next(fits)]


def lies_in_whole_slice(swapped: Any, is_whole: Any, chances: Any) -> bool:
    """Whether a swapped value is in a row or column that is whole throughout, and not by chance."""
    for axis, length in enumerate(swapped.shape):
        shape, others = (math.prod(swapped.shape[:axis]), length, -1), (0, 2)
        has_swap, has_fraction, chance = (
            each.reshape(shape).amax(others) for each in (swapped, ~is_whole, chances)
        )
        is_meant = chance ** (swapped.numel() // length) < GROUP_CHANCE / length
        if (has_swap & ~has_fraction & is_meant).sum().item():
            return True
    return False


def swaps_whole_numbers(changed: Any, plain: Any) -> bool:
    """Whether a value that may be a class, an index or a count has become another whole number."""
    if plain.is_complex() or changed.is_complex():
        return False
    # Past this size the format skips whole numbers, so nobody keeps a count there.
    largest_count = 2 / EPSILONS.get(str(plain.dtype).replace("torch.", ""), EPSILONS["float64"])
    plain, changed = (each.reshape(plain.shape).double().nan_to_num(0, 0, 0) for each in (plain, changed))
    is_whole, has_moved = (plain == plain.round()) & (changed == changed.round()), ~(plain == changed)
    swapped = is_whole & has_moved & (plain.abs() <= largest_count)
    # A mask such as -10000 is rounded with the scores around it.
    swapped = swapped & ~((plain < 0) & (plain.to(torch.bfloat16).double() == changed))
    if not swapped.sum().item():
        return False
    sizes = plain.abs().maximum(changed.abs())
    # A value is whole with a chance of its format's spacing at that size. A zero, as from a ReLU, is whole
    # already, so there it is the spacing of the rounded value that counts.
    chances = (sizes * ((plain == 0) * EPSILONS["bfloat16"] + find_epsilon(plain))).clamp(max=1)
    is_rounded_and_no_larger = has_moved & ~swapped & (sizes <= sizes[swapped].min().item())
    expected = chances[is_rounded_and_no_larger].sum().item()
    return expected < LEAST_EXPECTED or lies_in_whole_slice(swapped, is_whole, chances)
