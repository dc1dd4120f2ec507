"""A new case: its features, and why the full model gives it the class that it does."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.wording import listed
from gdaviz.model.classifiers.protocol import QuadraticClassifier
from gdaviz.model.data.pictures import unit_rows
from gdaviz.model.data.schema import Schema
from gdaviz.model.data.variables import Variable, one_word
from gdaviz.model.fit import Fit
from gdaviz.model.instruments.probe import ProbeReading

_UNUSUAL = 0.001  # the chance that a class's own point lies farther out
_MOST_NAMED = 3  # features


def case_features(schema: Schema, case: Sequence[tuple[str, float | str]]) -> Floats | None:
    """Return the (D,) features, with NaN where a derived one has no value. None if an input is missing."""
    given, inputs = dict(case), {}
    if schema.picture or not (schema.derived or any(column.levels for column in schema.columns)):
        return _as_given(schema, given)
    for name in (each.name for each in schema.inputs):
        if (value := given.get(name)) is None:
            return None
        is_text = isinstance(value, str)
        inputs[name] = one_word(name, str(value)) if is_text else Variable(name, np.array([value]))
    features: Floats = schema.features_from(inputs, 1)[0]
    return features


def _as_given(schema: Schema, given: dict[str, float | str]) -> Floats | None:
    """Gather features that need no deriving or coding in one go: there may be thousands."""
    numbers = [given.get(name) for name in schema.features]
    if not all(isinstance(number, float | int) for number in numbers):
        return None
    row = np.array([numbers], float)
    features: Floats = (unit_rows(row) if schema.picture and schema.picture.normalised else row)[0]
    return features


def reasons(
    fit: Fit, values: Floats, readings: Sequence[ProbeReading], names: Sequence[str], features: Sequence[str]
) -> Iterator[str]:
    """Say in sentences why the winner beats the runner-up. `names` are all the document's classes'."""
    assert fit.rule
    ranked = sorted(readings, key=lambda each: (not each.wins, -each.score))
    if not ranked[0].wins:
        yield f"It is rejected: {fit.rule.rejection}."
    if len(ranked) < 2:
        return
    first, second = ranked[:2]
    name, other = names[first.index], names[second.index]
    if first.score < second.score:
        yield f"{other} is likelier, but with these costs it is less risky to say {name}."
        return
    if fit.is_gaussian:
        gains = np.subtract(first.terms, second.terms).tolist()
        wordings = (
            "being nearer, by Mahalanobis distance",
            "having the tighter covariance",
            "having the larger prior",
        )
        own, others = (
            [text for text, gain in zip(wordings, gains, strict=True) if sign * gain > 1e-9]
            for sign in (1, -1)
        )
        against = f" That outweighs {other}'s {listed(others)}." if others else ""
        yield f"{name} leads {other} by {listed(own)}.{against}" if own else f"{name} and {other} are tied."
    if (
        isinstance(fit.classifier, QuadraticClassifier)
        and fit.classifier.is_linear
        and (len(values) > 1 or not fit.is_gaussian)
    ):
        yield from _by_feature(fit, values, (first.index, second.index), (name, other), features)


def far_from_all(fit: Fit, readings: Sequence[ProbeReading]) -> str:
    """Warn of a case that no class's Gaussian would give, or else return nothing."""
    from scipy.special import chdtrc  # slow to import

    if readings and chdtrc(fit.points.dimension, min(each.mahalanobis for each in readings) ** 2) < _UNUSUAL:
        return "It is far from every class, which posteriors do not show. Check its values and units."
    return ""


def _by_feature(
    fit: Fit, values: Floats, pair: tuple[int, int], names: tuple[str, str], features: Sequence[str]
) -> Iterator[str]:
    """Split a linear model's lead into the base rate and each feature's part.

    The parts are measured from halfway between the two means. The base rate is the lead at that place.
    """
    assert isinstance(fit.classifier, QuadraticClassifier)
    middle = (fit.gaussians[pair[0]].mean + fit.gaussians[pair[1]].mean) / 2
    boundary = fit.classifier.boundary(*map(fit.classes.index, pair))
    parts = np.append(boundary.w * (values - middle), boundary.w @ middle + boundary.w0)
    if not np.isfinite(parts).all():
        return
    titles = [*features, "the base rate"]
    for name, own in zip(names, (parts, -parts), strict=True):
        largest = [
            place
            for place in np.argsort(-own)[:_MOST_NAMED].tolist()
            if own[place] > 0.05 * np.abs(parts).max()
        ]
        said = [f"{titles[place]} (+{own[place]:.3g})" for place in largest]
        if (rest := own.clip(0).sum() - own[largest].sum()) > 0.005 * np.abs(parts).max():
            said.append(f"{'the rest' if said else 'small terms'} (+{rest:.3g})")
        if said:
            yield f"For {name}: {', '.join(said)}."
