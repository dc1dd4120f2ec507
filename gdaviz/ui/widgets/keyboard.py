"""Keys by their place on the keyboard, for layouts that lack Latin letters or need Shift for digits."""

from __future__ import annotations

import sys

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QKeyEvent

# Each row of an American keyboard, by the scan code of its first key. X11 and Wayland add 8.
_ROWS = {2: "1234567890", 16: "QWERTYUIOP", 30: "ASDFGHJKL", 44: "ZXCVBNM"}
_BY_SCAN_CODE = {first + place: key for first, row in _ROWS.items() for place, key in enumerate(row)}
_BY_MAC_CODE = dict(enumerate("ASDFHGZXCV BQWERYT123465=97-80]OU[IP LJ'K;\\,/NM"))
_PUNCTUATION = {"Q": ";/", "W": "'"}  # that Greek and Hebrew keyboards have in those letters' places


def as_american(event: QKeyEvent) -> QKeyCombination | None:
    """Return the digit or Latin letter in that key's place, if the layout has none there."""
    if sys.platform == "darwin":
        key = _BY_MAC_CODE.get(event.nativeVirtualKey(), "")
    else:
        key = _BY_SCAN_CODE.get(event.nativeScanCode() - 8 * (sys.platform != "win32"), "")
    is_character = event.key() < Qt.Key.Key_Escape
    is_other_letter = key.isalpha() and (event.key() > 0x7F or chr(event.key()) in _PUNCTUATION.get(key, ""))
    if is_character and (key.isdigit() or is_other_letter) and ord(key) != event.key():
        return QKeyCombination(event.modifiers(), Qt.Key(ord(key)))
    return None
