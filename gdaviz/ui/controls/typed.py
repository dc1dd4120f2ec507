"""Numbers as people type them."""

import math
import re

from gdaviz.model.errors import InputError


def typed_number(text: str) -> float:
    """Takes a decimal comma, a true minus sign, a fraction such as 1/3, and a percentage."""
    cleaned = text.strip().replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cleaned):
        raise InputError(f"“{cleaned}” could be thousands or a decimal. Leave the comma out, or use a point.")
    top, slash, bottom = cleaned.replace(",", ".").removesuffix("%").partition("/")
    try:
        value = float(top) / (float(bottom) if slash else 1) / (100 if cleaned.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"“{text.strip()}” is not a number." if cleaned else "Type a number.")
    return value
