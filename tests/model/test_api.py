import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from gdaviz.model import InputError, fit
from tests.model.samples import clouds

X, Y = clouds(0)


def test_the_manual_s_example_prints_what_it_says_and_loads_no_qt():
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    code, printed = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    code += "import sys; assert 'PySide6' not in sys.modules"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == printed


def test_labels_come_back_as_they_were_given_in_sorted_order():
    model = fit([[0], [1], [10], [11]], [10, 10, 9, 9], priors=[3, 1])
    assert model.classes.tolist() == [9, 10]
    assert_allclose(model.means, [[10.5], [0.5]])
    assert_allclose(model.priors, [0.75, 0.25])
    assert model.predict([[0]]).tolist() == [10]
    assert model.predict_proba(np.empty((0, 1))).shape == (0, 2)


def test_scikit_learn_s_line_is_the_same_with_the_other_sign():
    values, labels = clouds(1, (30, 12))
    line = fit(values, labels, "lda", divisor="mle").boundary(0, 1)
    peer = LinearDiscriminantAnalysis().fit(values, labels)
    assert_allclose([*line.w, line.w0], -np.append(peer.coef_, peer.intercept_))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: fit(X[:, 0], Y), "table"),
        (lambda: fit([[1, "two"]], [0]), "only numbers"),
        (lambda: fit([[1, 2], [3]], [0, 1]), "every row"),
        (lambda: fit([[1, np.nan]], [0]), "no gaps"),
        (lambda: fit(X, Y[1:]), "one label for each"),
        (lambda: fit([[1], [2]], [0, np.nan]), "missing"),
        (lambda: fit([[1], [2]], ["a", None]), "missing"),
        (lambda: fit(np.zeros((65, 1)), range(65)), "at most 64"),
        (lambda: fit(np.zeros((2, 1001)), [0, 1]), "principal components"),
        (lambda: fit(X, Y, "svm"), "one of qda"),
        (lambda: fit(X, Y, priors=[1, 1]), "3 priors"),
        (lambda: fit(X, Y, priors=[1, 1, -1]), "negative"),
        (lambda: fit(X, Y, priors=[0, 0, 0]), "above 0"),
        (lambda: fit(X, Y, threshold=2), "two classes"),
        (lambda: fit(X, Y, threshold=0), "above 0"),
        (lambda: fit(X, Y, pooling=1.5), "between 0 and 1"),
        (lambda: fit(X, Y, "fisher", axes=1.5), "whole number"),
        (lambda: fit(X, Y, "fisher", shrinkage=0.5), "do not apply"),
        (lambda: fit(X, Y).predict([[1, 2, 3]]), "2 columns"),
        (lambda: fit(X, Y).boundary(0, 7), "The classes are"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, words):
    with pytest.raises(InputError, match=words):
        call()
