"""The JSON that gdaviz's own formats share: strict, laid out for reading, and named by format and version."""

from __future__ import annotations

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_FILE_BYTES

T = TypeVar("T")
Decoded = dict[str, Any]


_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_PIECE = 3 * 2**18  # bytes that are encoded at a time, so that other threads get their turn


class _Heading(msgspec.Struct):
    format: str = ""
    version: int = 0


def plain(value: Any) -> Any:
    """Turn structs and numpy's values into dicts, lists and numbers."""
    return msgspec.to_builtins(value, builtin_types=(bytes,), enc_hook=lambda array: array.tolist())


def readable_json(value: Any) -> Iterator[bytes]:
    """Yield JSON with a line for each field and each row of a matrix. What is not finite becomes null."""
    for piece in _pieces(plain(value), b"\n"):
        # Escaped, it reads alike in every encoding, such as the one that `open` takes on Windows.
        yield piece if piece.isascii() else _BEYOND_ASCII.sub(_escaped, piece.decode()).encode()
    yield b"\n"


def _escaped(found: re.Match[str]) -> str:
    return json.dumps(found[0])[1:-1]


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
    elif isinstance(value, bytes):
        yield b'"'
        yield from (b64encode(value[at : at + _PIECE]) for at in range(0, len(value), _PIECE))
        yield b'"'
    else:
        yield msgspec.json.format(msgspec.json.encode(value), indent=0)


@dataclass(frozen=True)
class Format:
    """A kind of file. Its version is one more than the number of its migrations.

    Each migration changes a decoded file in place, from one version to the next. `parts` yields the
    files of other formats that one holds, such as a lesson's scenes, which are migrated in their turn.
    """

    name: str
    noun: str  # what users call such a file
    migrations: Sequence[Callable[[Decoded], None]] = ()
    parts: Callable[[Decoded], Iterable[tuple[Format, Decoded]]] | None = None

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    @property
    def heading(self) -> Decoded:
        return {"format": self.name, "version": self.version}

    def read(self, path: Path, schema: type[T]) -> T:
        """Read a file of any version up to the present one, and check it against the present schema."""
        text = self._text(path)
        try:
            heading = msgspec.json.decode(text, type=_Heading)
            if heading.format != self.name:
                raise InputError(f"“{path.name}” is not a gdaviz {self.noun}.")
            if heading.version == self.version and not self.parts:
                return msgspec.json.decode(text, type=schema)
            return self.convert(msgspec.json.decode(text), schema, path)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise self._damaged(path, error) from error

    def convert(self, decoded: Decoded, schema: type[T], path: Path) -> T:
        """Do the same for what has been decoded from that file already."""
        try:
            # Whatever a migration cannot make sense of, the schema then names.
            with suppress(LookupError, TypeError, AttributeError):
                self._migrate(decoded, path)
            return msgspec.convert(decoded, schema)
        except msgspec.ValidationError as error:
            raise self._damaged(path, error) from error

    def _damaged(self, path: Path, cause: Exception) -> InputError:
        return InputError(f"“{path.name}” is damaged, or is not a gdaviz {self.noun}: {cause}.")

    def _migrate(self, decoded: Decoded, path: Path) -> None:
        if (version := decoded["version"]) > self.version:
            raise InputError(
                f"“{path.name}” comes from a newer gdaviz: its format is version {version}, "
                f"and this one reads up to version {self.version}. Update gdaviz to open it."
            )
        for migrate in self.migrations[version - 1 :] if version > 0 else ():
            decoded["version"] += 1
            migrate(decoded)
        for kind, part in self.parts(decoded) if self.parts else ():
            kind._migrate(part, path)

    def _text(self, path: Path) -> bytes:
        try:
            # Packed doubles take more room than the table that they came from.
            if path.stat().st_size > 4 * MAX_FILE_BYTES:
                raise InputError(f"“{path.name}” is too large to be a gdaviz {self.noun}.")
            text = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        except OSError as error:
            raise InputError(f"Cannot read “{path}”: {(error.strerror or str(error)).lower()}.") from error
        if not text or text.isspace():
            raise InputError(f"“{path.name}” is empty.")
        return text
