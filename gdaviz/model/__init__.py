"""The mathematics, the frozen document and its edits. No Qt.

The names below are the public API, which docs/python.md describes.
"""

from gdaviz.model.api.fitted import Model
from gdaviz.model.api.fitting import fit
from gdaviz.model.basics.errors import InputError

__all__ = ["InputError", "Model", "fit"]
