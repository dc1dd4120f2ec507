import numpy as np
import pytest
from sklearn import datasets

from gdaviz.files.examples import examples, load_example
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.errors import InputError
from gdaviz.model.samples.generators import CASES


@pytest.mark.parametrize(("name", "load"), [("iris", datasets.load_iris), ("wine", datasets.load_wine)])
def test_the_measurements_are_the_published_ones(name, load):
    points, (values, labels) = load_example(name).points, load(return_X_y=True)
    assert np.array_equal(points.values, values)
    assert np.array_equal(points.labels, labels)


def test_every_example_has_its_own_name_and_opens():
    names = [each.name for each in examples()]
    assert len(set(names)) == len(names)
    assert set(names) >= {"iris", "wine", *CASES}
    for each in examples():
        assert Analysis(each.load()).framing().width > 0


def test_an_unknown_name_is_refused():
    with pytest.raises(InputError, match="no example named “irish”"):
        load_example("irish")
