import numpy as np
import pytest
from PySide6.QtCore import Qt

from gdaviz.figure.style import Style
from gdaviz.model.document import Document
from gdaviz.model.edits import points
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.data.gaussian_dialog import GaussianDialog
from gdaviz.ui.widgets.fonts import measure
from tests.ui.tabs.scenes import SCENES, cloud

LEFT = Qt.MouseButton.LeftButton


def opened(qtbot, document, true=False, index=0):
    store = Store(Style(measure), document)
    dialog = GaussianDialog(None, store, index, true)
    qtbot.addWidget(dialog)
    dialog.show()
    return dialog, store


def fill(qtbot, *entries):
    for field, text in entries:
        field.selectAll()
        qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)


def first_class(store):
    return store.document.points.values[store.document.points.labels == 0]


def test_the_points_take_the_typed_shape(open_tab, qtbot):
    tab = open_tab("Data", cloud())
    qtbot.mouseClick(tab.shape, LEFT)
    dialog = tab.findChild(GaussianDialog)
    (xx, xy), (_, yy) = dialog.covariances
    fill(qtbot, (dialog.means[0], "0"), (dialog.means[1], "0"), (xx, "2"), (xy, "1.7"), (yy, "2"))
    assert first_class(tab.store).mean(axis=0) == pytest.approx([0, 0], abs=1e-12)
    assert np.cov(first_class(tab.store).T) == pytest.approx(np.array([[2, 1.7], [1.7, 2]]))


def test_one_feature_takes_a_variance_and_keeps_its_mean_unrounded(qtbot):
    dialog, store = opened(qtbot, cloud(dimension=1))
    mean = first_class(store).mean()
    fill(qtbot, (dialog.covariances[0][0], "9"))
    assert (first_class(store).mean(), first_class(store).var(ddof=1)) == pytest.approx((mean, 9), rel=1e-12)


@pytest.mark.parametrize(("text", "message"), [("50", "no covariance"), ("x", "not a number")])
def test_a_refusal_stays_in_the_dialog(qtbot, text, message):
    dialog, store = opened(qtbot, cloud())
    start = store.document
    fill(qtbot, (dialog.covariances[1][0], text))
    assert dialog.isVisible() and dialog.message.isVisible() and message in dialog.message.text()
    assert store.document is start


def test_accepting_it_untouched_changes_nothing(qtbot):
    dialog, store = opened(qtbot, cloud())
    qtbot.keyClick(dialog.means[0], Qt.Key.Key_Return)
    assert not dialog.isVisible() and len(store.open_document.history.done) == 0


def test_a_class_on_a_line_moves_but_does_not_widen(qtbot):
    line = points.add(Document(), [[0, 0], [2, 2]], 0)
    dialog, store = opened(qtbot, line)
    fill(qtbot, (dialog.means[0], "11"))
    assert first_class(store).tolist() == [[10, 0], [12, 2]]
    dialog, store = opened(qtbot, line)
    fill(qtbot, (dialog.covariances[0][1], "0"))
    assert "lies on a line" in dialog.message.text()


def test_a_true_gaussian_is_typed_with_its_prior_and_removed(qtbot):
    dialog, store = opened(qtbot, Document(), true=True)
    assert not dialog.prior.isEnabled()
    fill(qtbot, (dialog.means[0], "-2"))
    dialog, store = opened(qtbot, store.document, true=True, index=1)
    fill(qtbot, (dialog.covariances[0][0], "4"), (dialog.prior, "80%"))
    bayes = store.analysis.truth
    assert bayes.priors == pytest.approx([0.2, 0.8])
    assert bayes.gaussians[0].mean.tolist() == [-2, 0] and bayes.gaussians[1].covariance[0, 0] == 4
    dialog, store = opened(qtbot, store.document, true=True)
    qtbot.mouseClick(dialog.remove, LEFT)
    assert store.analysis.truth.classes == (1,)


@pytest.mark.parametrize(("scene", "true"), [("empty", False), ("4 features", False), ("1 feature", True)])
def test_where_it_cannot_apply_it_has_no_fields_and_its_button_says_why(open_tab, qtbot, scene, true):
    assert not opened(qtbot, SCENES[scene](), true)[0].means
    tab = open_tab("Data", SCENES[scene]())
    button = tab.truth if true else tab.shape
    assert not button.isEnabled() and "Type this" not in button.toolTip()
