"""The pen's commands, and the controls that float on the picture."""

from gdaviz.ui.features.feature import Feature

FEATURE = Feature("annotations")
