"""Round numbers along an axis, readable at any offset and scale."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from gdaviz.figure.numbers import fixed, power_of_ten, to_resolution


class Ticks(NamedTuple):
    shares: tuple[float, ...]  # of the way from the low end to the high one
    labels: tuple[str, ...]
    note: str  # what the labels leave out, to follow the axis's title


NO_TICKS = Ticks((), (), "")


def round_step(rough: float) -> float:
    """1, 2 or 5 times a power of ten, and no smaller."""
    power = 10.0 ** math.floor(math.log10(rough))
    return power * next(factor for factor in (1, 2, 5, 10, 20) if factor * power >= rough)


@lru_cache(maxsize=64)
def ticks(low: float, high: float, most: float, least_step: float = 0.0) -> Ticks:
    if low > high:
        forwards = ticks(high, low, most, least_step)
        return forwards._replace(shares=tuple(1 - share for share in forwards.shares))
    span = high - low
    if not span > 1e-14 * abs(low):
        return NO_TICKS
    step, offset, note = round_step(max(span / max(most, 2), least_step)), 0.0, ""
    if max(-low, high) > 1e5 * step:
        coarse = 10.0 ** math.ceil(math.log10(span) + 1)
        offset = round(low / coarse) * coarse
        note = f" {'−' if offset > 0 else '+'} {_trimmed(to_resolution(abs(offset), coarse))}"
    low, high, unit = low - offset, high - offset, 1.0
    if step < 1e-4 or max(-low, high) >= 1e6:
        exponent = math.floor(math.log10(step) + 1e-9)
        unit, note = 10.0**exponent, f"{note}  (in units of {power_of_ten(exponent)})"
    decimals = max(0, -math.floor(math.log10(step / unit) + 1e-9))
    values = [count * step for count in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]
    shares = tuple((value - low) / span for value in values)
    return Ticks(shares, tuple(fixed(value / unit, decimals) for value in values), note)


def _trimmed(text: str) -> str:
    return re.sub(r"\.?0*(?=×)", "", text) if "." in text else text
