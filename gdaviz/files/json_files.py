"""The JSON that gdaviz's own formats share: strict, laid out for reading, and named by format and version."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from gdaviz.model.errors import InputError
from gdaviz.model.limits import MAX_FILE_BYTES

T = TypeVar("T")


class _Heading(msgspec.Struct):
    format: str = ""
    version: int = 0


def plain(value: Any) -> Any:
    """Structs and numpy's values as dicts, lists and numbers."""
    return msgspec.to_builtins(value, builtin_types=(bytes,), enc_hook=lambda array: array.tolist())


def readable_json(value: Any) -> Iterator[bytes]:
    """A line for each field, and for each row of a matrix. Numbers that are not finite become null."""
    yield from _pieces(plain(value), b"\n")
    yield b"\n"


def _pieces(value: Any, newline: bytes) -> Iterator[bytes]:
    inner = newline + b"  "
    if isinstance(value, dict) and value:
        for place, (key, item) in enumerate(value.items()):
            yield (b"," if place else b"{") + inner + msgspec.json.encode(key) + b": "
            yield from _pieces(item, inner)
        yield newline + b"}"
    elif isinstance(value, list | tuple) and value and isinstance(value[0], dict | list | tuple):
        for place, item in enumerate(value):
            yield (b"," if place else b"[") + inner
            yield from _pieces(item, inner)
        yield newline + b"]"
    else:
        text = msgspec.json.encode(value)
        yield text if isinstance(value, bytes) else msgspec.json.format(text, indent=0)


def read_json(path: Path, schema: type[T], format_name: str, version: int, noun: str) -> T:
    """A file of that format, up to that version. `noun` is what users call such a file."""
    try:
        # Packed doubles take more room than the table that they came from.
        if path.stat().st_size > 4 * MAX_FILE_BYTES:
            raise InputError(f"“{path.name}” is too large to be a gdaviz {noun}.")
        text = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    except OSError as error:
        raise InputError(f"Cannot read “{path}”: {(error.strerror or str(error)).lower()}.") from error
    if not text or text.isspace():
        raise InputError(f"“{path.name}” is empty.")
    try:
        heading = msgspec.json.decode(text, type=_Heading)
        if heading.format == format_name and heading.version <= version:
            return msgspec.json.decode(text, type=schema)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"“{path.name}” is damaged, or is not a gdaviz {noun}: {error}.") from error
    if heading.format != format_name:
        raise InputError(f"“{path.name}” is not a gdaviz {noun}.")
    raise InputError(
        f"“{path.name}” comes from a newer gdaviz: its format is version {heading.version}, "
        f"and this one reads up to version {version}. Update gdaviz to open it."
    )
