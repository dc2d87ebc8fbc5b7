"""Measures how far two tensors are apart, so that no large value hides an error in the others.

A rounding error scales with the values that are computed together, not with each value: one near zero may
even change its sign. So an error is divided by the largest value of its group. A group is a row or column
that is small throughout, or a band of magnitudes far from the rest, such as scores beside a mask of -1e9.
"""

from __future__ import annotations

import math
from typing import Any

from .basics import torch

# Small values form a group of their own if the probability that they are small by chance is below this.
GROUP_CHANCE = 1e-4
# A row or column counts as small only if another varies by this many times its size.
SLICE_MARGIN = 4
OCTAVES = range(-1075, 1025)
# No scale is below this share of the group's largest value, or fp32's own rounding would count as an error.
LEAST_SCALE = 1e-3
# A band of at least this many values is scaled by its spread times the factor, so an offset hides no error.
VALUES_FOR_SPREAD, SPREAD_FACTOR = 32, 4
# If most values are off by this share of their own size, the cause is not rounding.
RUINED_VALUE = 0.1


def split_into_size_bands(sizes: Any) -> list[tuple[float, float]]:
    """Splits the magnitudes into bands, at each gap that is too wide to be there by chance.

    An octave is a factor of two. The chance that k values lie g octaves below all others is 2**-(g * k).
    """
    counts = sizes.log2().histc(len(OCTAVES), OCTAVES.start, OCTAVES.stop).tolist()
    filled = [(octave, count) for octave, count in zip(OCTAVES, counts) if count]
    cuts, below = [0.0], 0
    for (octave, count), (next_octave, _) in zip(filled, filled[1:]):
        gap, below = next_octave - octave - 1, below + count
        if gap >= 2 and gap * below >= -math.log2(GROUP_CHANCE):
            cuts.append(2.0 ** (octave + 2))
    return list(zip(cuts, [*cuts[1:], math.inf]))


def measure_slice_error(errors: Any, values: Any, changed_sizes: Any, axis: int) -> float:
    """Gives the worst error among the rows (or columns) whose values are all small, and not by chance.

    A slice's size is compared with the range of the other slices, not with their size. Where all rows are
    alike, as the logits of an untrained network are, some column is always near zero.
    """
    shape, others = (math.prod(values.shape[:axis]), values.shape[axis], -1), (0, 2)
    error, changed = (each.reshape(shape).amax(others) for each in (errors, changed_sizes))
    top, bottom = values.reshape(shape).amax(others), values.reshape(shape).amin(others)
    size = top.abs().maximum(bottom.abs())
    nonzero = (values.abs() > 0).reshape(shape).sum(others)
    chance = (size * SLICE_MARGIN / (top - bottom).max().item()) ** nonzero
    is_apart = (chance < GROUP_CHANCE / shape[1]) & (error > 0)
    shares = (error / changed.maximum(size * LEAST_SCALE))[is_apart]
    return shares.max().item() if shares.numel() else 0.0


def measure_band_error(errors: Any, sizes: Any, values: Any, inside: Any) -> float:
    """Gives the worst error among the values that the mask `inside` picks, as a share of their scale."""
    errors, sizes, members = errors * inside, sizes * inside, values[inside]
    worst = errors.max().item()
    if not worst:
        return 0.0
    changed_sizes = sizes * (errors > 0)  # A count or a mask that both sides agree on sets no scale.
    scale, spread = changed_sizes.max().item(), members.max().item() - members.min().item()
    if members.numel() >= VALUES_FOR_SPREAD and spread:
        scale = min(scale, SPREAD_FACTOR * spread)
    axes = [axis for axis, length in enumerate(sizes.shape) if 1 < length < sizes.numel()]
    by_slice = [measure_slice_error(errors, values * inside, changed_sizes, axis) for axis in axes]
    return max([worst / max(scale, LEAST_SCALE * sizes.max().item()), *by_slice])


def measure_relative_error(one: Any, other: Any) -> float:
    errors, sizes = (one - other).abs(), one.abs().maximum(other.abs())
    shares = [
        measure_band_error(errors, sizes, other, (sizes > low) & (sizes <= high))
        for low, high in split_into_size_bands(sizes)
    ]
    if 2 * (errors > sizes * RUINED_VALUE).sum().item() > (sizes > 0).sum().item():
        shares.append((errors / sizes)[sizes > 0].median().item())
    return max(shares)


def convert_to_real(tensor: Any) -> Any:
    if tensor.is_complex():
        return torch.view_as_real(tensor)
    if tensor.is_floating_point():
        return tensor if tensor.element_size() > 1 else tensor.float()
    return tensor.double() if tensor.element_size() > 2 else tensor.float()


def measure_difference(one: Any, other: Any) -> tuple[float, float]:
    """Gives the largest difference of two values, and the largest error as a share of its group's size."""
    if not one.numel():
        return 0.0, 0.0
    other = other.reshape(one.shape)
    are_labels = not (one.is_floating_point() or other.is_floating_point() or one.is_complex())
    if are_labels:  # A wrong class or token is no small error.
        return (one.double() - other.double()).abs().max().item(), 0.0 if (one == other).all() else 1.0
    is_wide = max(convert_to_real(each).element_size() for each in (one, other)) > 4
    one, other = (
        convert_to_real(side).double() if is_wide else convert_to_real(side).float() for side in (one, other)
    )
    # NaN and the two infinities become 1, 2 and 3, and must be in the same places on both sides.
    non_finite = [(side * ~side.isfinite()).nan_to_num(1, 2, 3) for side in (one, other)]
    one, other = one.nan_to_num(0, 0, 0), other.nan_to_num(0, 0, 0)
    absolute = (one - other).abs().max().item()
    if not (non_finite[0] == non_finite[1]).all() or math.isinf(absolute):
        return absolute if math.isfinite(absolute) else 0.0, 1.0
    return absolute, absolute and measure_relative_error(one, other)
