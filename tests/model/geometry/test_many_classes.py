"""Among many classes only the pairs that may meet are solved, which must lose no boundary."""

import numpy as np
import pytest

from gdaviz.model import fit
from gdaviz.model.geometry import regions
from gdaviz.model.geometry.field import ScoreField


@pytest.mark.parametrize("model", ["qda", "lda"])
@pytest.mark.parametrize("seed", range(4))
def test_the_edges_are_those_of_every_pair(monkeypatch, model, seed):
    rng = np.random.default_rng(seed)
    # From specks and needles to classes that cover the plane.
    shapes = rng.normal(size=(20, 2, 2)) * 10 ** rng.uniform(-2.5, 0.5, (20, 1, 2))
    X = (rng.uniform(-5, 5, (20, 1, 2)) + rng.normal(size=(20, 6, 2)) @ shapes.transpose(0, 2, 1)).reshape(
        -1, 2
    )
    field = ScoreField.of(fit(X, np.repeat(range(20), 6), model)._rule, np.zeros(2), np.eye(2) / 60)

    def edges():
        return [(each.left, each.right, len(each.path)) for each in regions.trace(field, 400, 300, 0.2).edges]

    pruned = edges()
    monkeypatch.setattr(regions, "_FEW_CLASSES", 64)
    assert pruned == edges()
