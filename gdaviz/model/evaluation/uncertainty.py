"""How sure a figure is: intervals, what chance would give, and whether two models can be told apart."""

import math

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats, Ints, Z
from gdaviz.model.scoring.predictions import Confusion
from gdaviz.model.scoring.threshold import Roc

Interval = tuple[float, float]
LEVEL = 0.05


def error_interval(errors: float, total: float) -> Interval:
    """Return Clopper and Pearson's 95% interval of the error rate."""
    from scipy.special import betaincinv  # slow to import

    right = total - errors
    low = betaincinv(errors, right + 1, LEVEL / 2) if errors else 0
    high = betaincinv(errors + 1, right, 1 - LEVEL / 2) if right else 1
    return float(low), float(high)


def group_interval(wrong: Bools, groups: Ints) -> Interval:
    """Return Korn and Graubard's 95% interval of the error rate, where the rows of a group are alike.

    It is Clopper and Pearson's, for as many independent rows as would vary as much as the groups do.
    """
    from scipy.special import stdtrit  # slow to import

    own = np.unique(groups, return_inverse=True)[1]
    sizes, rate, total = np.bincount(own), float(wrong.mean()), len(wrong)
    if len(sizes) < 2:  # one group says nothing of how groups differ
        return 0.0, 1.0
    variance = (
        np.square(np.bincount(own, wrong) - rate * sizes).sum() / total**2 * len(sizes) / (len(sizes) - 1)
    )
    effective = min(rate * (1 - rate) / variance, total) if variance else total
    effective *= (stdtrit(total - 1, 1 - LEVEL / 2) / stdtrit(len(sizes) - 1, 1 - LEVEL / 2)) ** 2
    return error_interval(rate * effective, effective)


def baseline(confusion: Confusion) -> float:
    """Return the error rate of always saying the commonest class of those rows."""
    return 1 - int((confusion.counts.sum(axis=1) + confusion.rejections).max()) / max(confusion.total, 1)


def kappa(confusion: Confusion) -> float | None:
    """Return Cohen's kappa of the rows that were not rejected; None where chance alone agrees fully."""
    shares = confusion.counts / max(confusion.counts.sum(), 1)
    chance = float(shares.sum(axis=0) @ shares.sum(axis=1))
    return (
        (float(shares.trace()) - chance) / (1 - chance) if shares.sum() > 0 and chance < 1 - 1e-12 else None
    )


def area_interval(roc: Roc) -> Interval | None:
    """Return DeLong's 95% interval of the area under the curve; None if a class has a single row."""

    def placements(own: Floats, others: Floats) -> Floats:
        return (np.searchsorted(others, own) + np.searchsorted(others, own, "right")) / 2 / len(others)

    sides = (roc.negatives, roc.positives), (roc.positives, roc.negatives)
    if min(len(roc.negatives), len(roc.positives)) < 2:
        return None
    reach = Z * math.sqrt(sum(placements(own, others).var(ddof=1) / len(own) for own, others in sides))
    return max(roc.area - reach, 0.0), min(roc.area + reach, 1.0)


def mcnemar(first: Bools, second: Bools, groups: Ints | None = None) -> float:
    """Return the exact two-sided p that two models are wrong equally often, from where each is wrong.

    The rows of a group are not independent, so with `groups` it is each group's whole difference that could
    have had either sign.
    """
    from scipy.special import bdtr  # slow to import

    if groups is not None:
        return _sign_flip_p(np.bincount(groups, first.astype(int) - second).astype(int))
    only = int((first & ~second).sum()), int((second & ~first).sum())
    return min(2 * float(bdtr(min(only), sum(only), 0.5)), 1.0) if any(only) else 1.0


def _sign_flip_p(differences: Ints) -> float:
    """Return the chance that the differences, with random signs, add up to as much in size as they do."""
    sizes, counts = np.unique(np.abs(differences), return_counts=True)
    reach, observed = int(sizes @ counts), abs(int(differences.sum()))
    if not observed:
        return 1.0
    # The sum's characteristic function is a product of cosines.
    angles, transform = np.arange(reach + 1) * math.tau / (2 * reach + 1), np.ones(reach + 1)
    for size, count in zip(sizes.tolist(), counts.tolist(), strict=True):
        transform *= np.cos(size * angles) ** count
    chances = np.fft.irfft(transform, 2 * reach + 1)
    return float(np.clip(2 * chances[observed : reach + 1].sum(), 0, 1))


def written_interval(interval: Interval) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}"
