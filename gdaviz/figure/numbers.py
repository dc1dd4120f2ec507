"""Numbers as they are written on screen."""

import math

_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def number(value: float, digits: int = 3) -> str:
    """With that many significant digits or all of the whole part, and a true minus sign."""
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
    """With the digits that tell two values this far apart from each other."""
    if abs(value) < resolution / 2:
        return fixed(0, min(max(-math.floor(math.log10(resolution)), 0), 4))
    digits = math.floor(math.log10(abs(value))) - math.floor(math.log10(resolution)) + 1
    return number(value, min(max(digits, 1), 15))
