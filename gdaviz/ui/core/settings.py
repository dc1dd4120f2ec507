"""Where gdaviz keeps its own files: settings, recovery copies and the log."""

import os
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSettings, QStandardPaths

T = TypeVar("T")


def own_folder() -> Path:
    """Return GDAVIZ_HOME, or else the platform's place for a program's data."""
    usual = (
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "gdaviz"
    )
    return Path(os.environ.get("GDAVIZ_HOME") or usual)


def setting(key: str, default: T) -> T:
    """Return what was remembered, or the default if it is missing, cut off or of another type."""
    try:
        value = _settings().value(key, default, type(default))
    except Exception:  # PySide raises whatever unpickling or converting a damaged value does
        return default
    return value if isinstance(value, type(default)) else default


def set_setting(key: str, value: object) -> None:
    _settings().setValue(key, value)


def _settings() -> QSettings:
    return QSettings(str(own_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recovery_folder() -> Path:
    return own_folder() / "recovery"
