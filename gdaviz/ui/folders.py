"""Where gdaviz keeps its own files: settings, recovery copies and the log."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def own_folder() -> Path:
    """GDAVIZ_HOME, or else the platform's place for a program's data."""
    usual = (
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "gdaviz"
    )
    return Path(os.environ.get("GDAVIZ_HOME") or usual)


def settings() -> QSettings:
    return QSettings(str(own_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recovery_folder() -> Path:
    return own_folder() / "recovery"


def drafts_folder() -> Path:
    return own_folder() / "drafts"
