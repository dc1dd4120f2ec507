"""Random scenes on a page, and a check of their traced regions that uses the classifier's scores alone."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gdaviz.model.basics.gaussian import Gaussian, rotation
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.protocol import normalised_priors
from gdaviz.model.geometry.field import ScoreField
from gdaviz.model.geometry.regions import OUTSIDE, trace
from tests.model.samples import MODELS, clicks, fitted

HALF = np.array([500.0, 350.0])
HALF_PIXEL = 0.5


@dataclass
class Scene:
    model: GaussianClassifier | DecisionRule
    origin: np.ndarray
    basis: np.ndarray  # from pixels to data

    @property
    def rule(self):
        return self.model if isinstance(self.model, DecisionRule) else DecisionRule(self.model)

    @property
    def classifier(self):
        return self.rule.classifier

    def regions(self):
        return trace(ScoreField.of(self.rule, self.origin, self.basis), *HALF, 0.1)

    def data(self, pixels):
        return self.origin + pixels.reshape(-1, 2) @ self.basis.T

    def predict(self, pixels):
        return self.rule.predict(self.data(pixels)).reshape(pixels.shape[:-1])

    def walk(self, middles, arms):
        """From middle − arm to middle + arm: each place where two scores meet, and the winners between."""
        ends = middles + np.array([-1, 0, 1])[:, None, None] * arms
        scores = self.classifier.scores(self.data(ends)) - self.rule.decision_offsets[:, None]
        scores = scores[self.classifier.priors > 0].reshape(-1, 3, len(middles))
        steps = [np.full(len(middles), end) for end in (-1.0, 1.0)]
        with np.errstate(all="ignore"):
            for first, second in combinations(scores, 2):
                before, c, after = first - second
                a, b = (before + after) / 2 - c, (after - before) / 2
                q = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
                steps += [q / a, c / q]
        steps = np.sort(np.nan_to_num(steps, nan=1).clip(-1, 1), axis=0)
        places = middles + steps[..., None] * arms
        wide, winners = np.diff(steps, axis=0) > 3e-7, np.full((len(steps) - 1, len(middles)), -1)
        winners[wide] = self.predict((0.47 * places[1:] + 0.53 * places[:-1])[wide])
        return places, winners


def ovals(rng, count, sizes=(-0.7, 0.3), thinness=(-0.5, 0)):
    gaussians = []
    for _ in range(count):
        turn, long = rotation(rng.uniform(0, np.pi)), 10 ** rng.uniform(*sizes)
        half = turn * [long, long * 10 ** rng.uniform(*thinness)]
        gaussians.append(Gaussian.of(rng.uniform(-4, 4, 2), half @ half.T))
    return GaussianClassifier(
        tuple(range(count)), tuple(gaussians), normalised_priors(rng.uniform(0.1, 1, count))
    )


def framed(rng, classifier):
    """At any zoom; from close up, at a place where the decision changes."""
    zoom = 10 ** rng.uniform(-7, 5) if rng.random() < 0.6 else 1.0
    basis = np.diag([1, -(10 ** rng.uniform(-1, 1)) if rng.random() < 0.3 else -1]) * zoom / 70
    rule = classifier if isinstance(classifier, DecisionRule) else DecisionRule(classifier)
    means = np.array([each.mean for each in rule.classifier.gaussians])
    inside, outside = means[rng.integers(len(means))], rng.uniform(-5, 5, 2)
    winner = rule.predict(inside[None])
    for _ in range(40 * (zoom < 1)):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if rule.predict(middle[None]) == winner else (inside, middle)
    return Scene(classifier, inside + basis @ rng.uniform(-HALF, HALF), basis)


def ordinary(rng):
    return framed(rng, ovals(rng, rng.integers(1, 5)))


def needles(rng):
    return framed(rng, ovals(rng, rng.integers(2, 5), thinness=(-5, 0)))


def specks(rng):
    return framed(rng, ovals(rng, rng.integers(2, 5), sizes=(-5, 0.3)))


def eleven(rng):
    return framed(rng, ovals(rng, 11, sizes=(-1.5, 0.3), thinness=(-2, 0)))


def clicked(rng):
    values, labels = clicks(rng, rng.integers(2, 13), rng.integers(2, 5))
    threshold = rng.choice([1, 1, 4])
    return framed(rng, fitted(values, labels, model=rng.choice(MODELS), threshold=threshold).rule)


def on_grid(rng, classifier):
    """The frame's sides and corners fall on whole and half numbers, as the boundaries do."""
    basis = np.diag(rng.choice([0.5, 1, 2, 4], 2) / HALF) if rng.random() < 0.7 else np.eye(2) / 100
    return Scene(classifier, rng.integers(-4, 5, 2) / 2, basis)


def symmetric(rng):
    """Twins, mirror images, priors of 0, and many classes that tie at one point or along one line."""
    shapes = np.array([[1, 0, 1], [4, 0, 1], [1, 0, 4], [4, 0, 4], [2, 1, 2], [2, -1, 2], [0.25, 0, 4]])
    shapes, count = shapes[rng.integers(len(shapes), size=rng.integers(1, 4))], rng.integers(2, 8)
    gaussians = tuple(
        Gaussian.of(rng.integers(-1, 2, 2), [[xx, xy], [xy, yy]])
        for xx, xy, yy in shapes[rng.integers(len(shapes), size=count)]
    )
    weights = [1.0, *rng.choice([0, 1, 1, 1, 2], count - 1)]
    return on_grid(rng, GaussianClassifier(tuple(range(count)), gaussians, normalised_priors(weights)))


def stamped(rng):
    """One pattern of clicks, moved, mirrored and reordered: scores that agree but for rounding."""
    stamp, count = rng.integers(-2, 3, (rng.integers(1, 6), 2)) / rng.choice([1, 10]), rng.integers(2, 6)
    parts = [
        rng.permutation(stamp) * rng.choice([1, 1, -1], 2) + rng.integers(-1, 2, 2) for _ in range(count)
    ]
    labels = np.repeat(np.arange(count), len(stamp))
    return on_grid(rng, fitted(np.vstack(parts), labels, model=rng.choice(MODELS)).classifier)


def distances(pixels, lines):
    if not lines:
        return np.full(len(pixels), np.inf)
    starts = np.vstack([line[:-1] for line in lines]) @ [1, 1j]
    steps = np.vstack([np.diff(line, axis=0) for line in lines]) @ [1, 1j]
    offsets = (pixels @ [1, 1j])[:, None] - starts
    along = ((offsets * steps.conj()).real / (np.abs(steps) ** 2 + 1e-200)).clip(0, 1)
    return np.abs(offsets - along * steps).min(axis=1)


def filled(pixels, loops):
    """By the even-odd rule."""
    (x0, y0), (x1, y1) = np.vstack(loops).T, np.vstack([np.roll(loop, -1, axis=0) for loop in loops]).T
    x, y = pixels.T[:, :, None]
    to_the_right = ((x1 - x0) * (y - y0) > (y1 - y0) * (x - x0)) == (y1 > y0)
    return (((y0 > y) != (y1 > y)) & to_the_right).sum(axis=1) % 2 == 1


def false_points(scene, regions, rng):
    """Points of the drawn lines that have one class all around them."""
    paths = [edge.path for edge in regions.edges if edge.right != OUTSIDE]
    doubtful = np.vstack([np.empty((0, 2)), *paths, *((path[1:] + path[:-1]) / 2 for path in paths)])
    doubtful = rng.permutation(doubtful)[:80]
    # Some walks are off centre, to cross a needle whose very tip is in question.
    for turns, off_centre in ((1, 0), (4, 0), (400, 0), (400, 0.1)):
        if not len(doubtful):
            break
        angles = 0.3 + np.arange(turns) * np.pi / turns
        arms = np.tile(HALF_PIXEL * np.column_stack([np.cos(angles), np.sin(angles)]), (len(doubtful), 1))
        middles = np.repeat(doubtful, turns, axis=0) + rng.uniform(-off_centre, off_centre, arms.shape)
        winners = scene.walk(middles, 0.7 * arms)[1].T.reshape(len(doubtful), -1)
        doubtful = doubtful[np.where(winners < 0, 99, winners).min(axis=1) == winners.max(axis=1)]
    return doubtful


def missed_points(scene, regions, rng):
    """Changes of decision that no drawn line is near, on walks across the page and through each mean."""
    means = np.array([each.mean for each in scene.classifier.gaussians])
    means = np.linalg.solve(scene.basis, (means - scene.origin).T).T
    middles = np.vstack([rng.uniform(-HALF, HALF, (16, 2)), means[(np.abs(means) < HALF).all(axis=1)]])
    places, winners = scene.walk(middles, rng.normal(0, 500, middles.shape))
    changes = [np.empty((0, 2))]
    for path, row in zip(places.transpose(1, 0, 2), winners.T, strict=True):
        changes.append(path[np.flatnonzero(row >= 0)[1:][np.diff(row[row >= 0]) != 0]])
    found = np.vstack(changes)
    found = found[(np.abs(found) < HALF - HALF_PIXEL).all(axis=1)]
    return found[distances(found, regions.boundaries) > HALF_PIXEL]


def loose_ends(scene, regions, rng):
    """Ends of lines that neither meet another line nor reach the rim."""
    paths = [edge.path for edge in regions.edges if edge.right != OUTSIDE]
    loose = []
    for index, path in enumerate(paths):
        ends = path[[0, -1]][(np.abs(path[[0, -1]]) < HALF - HALF_PIXEL).all(axis=1)]
        if np.ptp(path, axis=0).max() > HALF_PIXEL:
            loose += list(ends[distances(ends, paths[:index] + paths[index + 1 :]) > HALF_PIXEL])
    return np.array(loose)


def miscoloured_points(scene, regions, rng):
    pixels = rng.uniform(HALF_PIXEL - HALF, HALF - HALF_PIXEL, (150, 2))
    decided = scene.predict(pixels)
    wrong = ~np.isin(decided, list(regions.outlines))
    for index, loops in regions.outlines.items():
        wrong |= filled(pixels, loops) != (decided == index)
    return pixels[wrong][distances(pixels[wrong], regions.boundaries) > HALF_PIXEL]


def faults(scene, rng):
    regions = scene.regions()
    checks = (false_points, missed_points, loose_ends, miscoloured_points)
    return {check.__name__: found[:3] for check in checks if len(found := check(scene, regions, rng))}
