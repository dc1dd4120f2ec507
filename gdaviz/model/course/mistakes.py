"""The usual mistakes in working out a number, each with the value that it leads to."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from gdaviz.model.analysis import Analysis
from gdaviz.model.course.reading import Reader
from gdaviz.model.document import Document


def mistakes(reader: Reader, phrase: str) -> Iterator[tuple[float, str]]:
    """Yield each wrong value of a phrase, with the reply that it gets."""
    name, _, rest = phrase.strip().partition(" ")
    document = reader.analysis.document

    def read(other: str, reply: str, scene: Document | None = None) -> Iterator[tuple[float, str]]:
        value = (Reader(Analysis(scene)) if scene else reader).read(other).value
        if isinstance(value, float):
            yield value, reply

    def derived(slip: Callable[[float], float], reply: str) -> Iterator[tuple[float, str]]:
        for right, _ in read(phrase, reply):
            yield slip(right), reply

    match name.lower():
        case "mahalanobis":
            yield from read(f"euclid {rest}", "That is Euclid's distance, which ignores the covariance.")
            yield from derived(_square, "That is d². Take its square root.")
        case "euclid":
            yield from derived(_square, "That is the square. Take its root.")
        case "posterior" | "cut" | "score" | "constant":
            equal = tuple(
                replace(each, prior=1.0, truth=each.truth and replace(each.truth, prior=1.0))
                for each in document.classes
            )
            yield from read(
                phrase, "That leaves out the priors.", replace(document, classes=equal, chosen_priors=True)
            )
            if name.lower() == "posterior" and len(document.classes) == 2:
                yield from derived(_complement, "That is the other class's posterior.")
        case "variance" | "deviation":
            is_mle = document.settings.divisor == "mle"
            other = replace(
                document, settings=replace(document.settings, divisor="unbiased" if is_mle else "mle")
            )
            yield from read(
                phrase, f"Here the divisor is {'n, not n − 1' if is_mle else 'n − 1, not n'}.", other
            )
            if name.lower() == "variance":
                yield from derived(math.sqrt, "That is the standard deviation. Square it.")
            else:
                yield from derived(_square, "That is the variance. Take its square root.")
        case "cut-off":
            yield from derived(_complement, "That is the cut-off with the two costs swapped.")


def _square(value: float) -> float:
    return value**2


def _complement(share: float) -> float:
    return 1 - share
