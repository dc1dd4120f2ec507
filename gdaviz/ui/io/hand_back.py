"""Hands the document back to the script that opened the window, as a scene file.

The script writes a line to standard input to ask for it, and gets a line back once the file is written.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread

from PySide6.QtCore import QObject, Signal, SignalInstance

from gdaviz.files.suffixes import HANDED_DATA
from gdaviz.model.basics.errors import InputError
from gdaviz.model.edits.sharing import only_what_is_in_use
from gdaviz.ui.core.store import Store


class HandBack(QObject):
    _close_asked = Signal()

    def __init__(
        self, store: Store, path: Path, closing: SignalInstance, close: Callable[[], object]
    ) -> None:
        super().__init__(store)
        self._work, self._path, self._lock, self._is_wanted = store.open_document, path, Lock(), True
        closing.connect(self._hand_over)
        self._close_asked.connect(close)
        # On Windows, a library that is being loaded would wait for a thread that is reading standard input.
        requests = os.dup(0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        Thread(target=self._serve, args=(requests,), daemon=True).start()

    def _serve(self, requests: int) -> None:
        with suppress(OSError, InputError, RuntimeError):
            while request := os.read(requests, 64):
                if request.startswith(b"close"):
                    self._close_asked.emit()
                else:
                    self._write()
                    os.write(1, b"written\n")
            with self._lock:  # the script has gone, and if it was killed, it could not take its data away
                self._is_wanted = False
                for path in (self._path, self._path.with_name(HANDED_DATA)):
                    path.unlink(missing_ok=True)
        self._is_wanted = False

    def _write(self) -> None:
        from gdaviz.files.scene import save_scene

        with self._lock:
            save_scene(self._path, only_what_is_in_use(self._work.gesture_start or self._work.document))

    def _hand_over(self) -> None:
        """Write the last version. While the script is there to take it, closing loses nothing."""
        with suppress(InputError):
            if self._is_wanted:
                self._write()
                self._work.saved = self._work.document
