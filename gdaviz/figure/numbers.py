"""Numbers as they are written on screen, and round ones along an axis, at any offset and scale."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def number(value: float, digits: int = 3) -> str:
    """Write a number with that many significant digits or all of the whole part, and a true minus sign."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if -4 < int(exponent) < max(6, digits):
        return fixed(value, max(digits - 1 - int(exponent), 0))
    return f"{mantissa.replace('-', '−')}×{power_of_ten(int(exponent))}"


def fixed(value: float, decimals: int = 2) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−") if abs(value) < 1e15 else number(value)


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_RAISED)


def to_resolution(value: float, resolution: float) -> str:
    """Write a number with the digits that tell two values this far apart from each other."""
    if abs(value) < resolution / 2:
        return fixed(0, min(max(-math.floor(math.log10(resolution)), 0), 4))
    digits = math.floor(math.log10(abs(value))) - math.floor(math.log10(resolution)) + 1
    return number(value, min(max(digits, 1), 15))


class Ticks(NamedTuple):
    shares: tuple[float, ...]  # of the way from the low end to the high one
    labels: tuple[str, ...]
    note: str  # what the labels leave out, to follow the axis's title


NO_TICKS = Ticks((), (), "")


def round_step(rough: float) -> float:
    """Return 1, 2 or 5 times a power of ten, and no smaller."""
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
