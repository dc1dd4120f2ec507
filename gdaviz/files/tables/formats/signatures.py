"""Tells a file's format from its first bytes, unpacks it, and names the formats that are not read."""

import io
import re
import zipfile
from collections.abc import Callable
from importlib import import_module

from gdaviz.files.tables.content.table import ReadOptions, check_unpacked
from gdaviz.files.tables.formats.idx_files import read_idx
from gdaviz.files.tables.formats.isolation import damage_reported
from gdaviz.files.tables.formats.matlab import read_mat
from gdaviz.files.tables.formats.numpy_files import read_numpy, refuse_pickle
from gdaviz.files.tables.formats.r_files import read_r
from gdaviz.files.tables.formats.statistics import PROGRAMS, read_statistics
from gdaviz.files.tables.formats.workbooks import read_workbook
from gdaviz.files.tables.grids.sheet import Book
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import quoted, quoted_list

BookReader = Callable[[str, bytes, ReadOptions, Progress], Book]

_PACKED = {rb"\x1f\x8b\x08": "gzip", rb"BZh[1-9](1AY&SY|\x17rE8P)": "bz2", rb"\xfd7zXZ\0": "lzma"}
_CHUNK = 1 << 24
_PICKLE = re.compile(
    rb"\x80[\x02-\x05].*\.\Z|\([dl]p[01]\r?\n|c(numpy|copy_reg|pandas)[\w.]*\r?\n|[\]}(]q[\0\x01]", re.S
)
# By a file's first bytes.
_READERS: dict[bytes, BookReader] = {
    rb"\xd0\xcf\x11\xe0": read_workbook,
    rb"MATLAB .{119}(IM|MI)": read_mat,
    # Version 4 has no signature, but a header of small numbers, in either byte order, and then a name.
    rb"([\0-\x34]\0{3}.{8}[\0\x01]\0{3}.\0{3}|\0\0[\x03\x04].{9}\0{3}[\0\x01]\0{3}.)[A-Za-z]\w*\0": read_mat,
    rb"\x93NUMPY": read_numpy,
    rb"\0\0[\x08\x09\x0b-\x0e][\x01-\x04]\0": read_idx,
    rb"RD[XAB][23]\r?\n|[XB]\n\0{0,3}[\x02\x03]\0|A\r?\n[23]\r?\n\d{6}\r?\n\d{6}\r?\n": read_r,
    **dict.fromkeys(PROGRAMS, read_statistics),
}
_SAVE_AS_CSV = "Save its table as CSV."
_UNPACK = "Unpack it first."
_NOT_READ = {
    rb"PAR1.*PAR1\Z": ("a Parquet file", _SAVE_AS_CSV),
    rb"ARROW1\0|FEA1.*FEA1\Z": ("a Feather file", _SAVE_AS_CSV),
    rb"SQLite format 3\0": ("an SQLite database", _SAVE_AS_CSV),
    rb"\0\x01\0\0Standard (Jet|ACE) DB": ("an Access database", _SAVE_AS_CSV),
    rb"\x89HDF\r\n\x1a\n": ("an HDF5 file, but not one of MATLAB's", _SAVE_AS_CSV),
    rb"CDF[\x01\x02\x05]": ("a NetCDF file", _SAVE_AS_CSV),
    rb"Octave-1-[LB]": ("in Octave's own format", "Save it again with -v7."),
    rb"MTB\d\d +\w+ .{0,40}\0": ("a Minitab worksheet", _SAVE_AS_CSV),
    rb"\xff\xff\0\0[\x03-\x07]\0\0\0": ("a JMP table", _SAVE_AS_CSV),
    rb"%PDF-": ("a PDF document", "Copy its table, and paste that."),
    rb"\{\\rtf": ("a rich-text document", "Save it as plain text."),
    rb"7z\xbc\xaf": ("a 7-Zip archive", _UNPACK),
    rb"Rar!\x1a": ("a RAR archive", _UNPACK),
    rb"\x28\xb5\x2f\xfd": ("packed with Zstandard", _UNPACK),
    rb"\x1f\x9d": ("packed with Unix's compress", _UNPACK),
    rb".{257}ustar[\0 ]": ("a tar archive", _UNPACK),
    b"|".join(_PACKED): ("packed twice", _UNPACK),
}
# By a member of the zip file.
_ZIPPED = {
    r"word/document\.xml": ("a Word document", "Copy its table, and paste that."),
    r"ppt/presentation\.xml": ("a PowerPoint presentation", "Copy its table, and paste that."),
    r"Index/.*\.iwa": ("a Numbers or Pages document", "Export it as CSV or Excel."),
    r"xdata\.json": ("a jamovi file", _SAVE_AS_CSV),
    r"analyses\.json": ("a JASP file", _SAVE_AS_CSV),
    r"(sheet|project)_metadata.*\.json": ("a Minitab file", _SAVE_AS_CSV),
}


def unpacked(name: str, data: bytes, tick: Callable[[], None]) -> bytes:
    """Undo gzip, bzip2 or xz, if the data are packed with one."""
    module = next((module for pattern, module in _PACKED.items() if re.match(pattern, data)), None)
    if module is None:
        return data
    whole = io.BytesIO()
    with import_module(module).open(io.BytesIO(data)) as file:
        while True:
            with damage_reported(f"{quoted(name)} is a packed file that is damaged or cut short."):
                chunk = file.read(_CHUNK)
            if not chunk:
                return whole.getvalue()
            check_unpacked(name, whole.tell() + len(chunk))
            whole.write(chunk)
            tick()


def binary_reader(name: str, data: bytes) -> BookReader | None:
    """Return the reader of a binary format, or None for what may be text. Raises InputError for others."""
    ends = data if len(data) < 2000 else data[:1000] + data[-1000:]
    if data.startswith(b"PK\x03\x04"):
        return _zip_reader(name, data)
    for pattern, reader in _READERS.items():
        if re.match(pattern, ends, re.DOTALL):
            return reader
    if _PICKLE.match(ends) or name.lower().endswith((".pkl", ".pickle", ".joblib", ".pkl.gz")):
        refuse_pickle(quoted(name))
    for pattern, (kind, advice) in _NOT_READ.items():
        if re.match(pattern, ends, re.DOTALL):
            raise not_read(name, kind, advice)
    return None


def not_read(name: str, kind: str, advice: str) -> InputError:
    return InputError(f"{quoted(name)} is {kind}, which gdaviz does not read. {advice}")


def _zip_reader(name: str, data: bytes) -> BookReader:
    with damage_reported(f"{quoted(name)} is a spreadsheet or an archive that is damaged or cut short."):
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    names = [member.filename for member in members]
    is_numpy = bool(names) and all(member.endswith(".npy") for member in names)
    if is_numpy or any(re.fullmatch(r"xl[/\\]workbook\.(xml|bin)|content\.xml", member) for member in names):
        check_unpacked(name, sum(member.file_size for member in members))
        return read_numpy if is_numpy else read_workbook
    if any(member.endswith("/data.pkl") for member in names):  # PyTorch's
        refuse_pickle(quoted(name))
    for pattern, (kind, advice) in _ZIPPED.items():
        if any(re.fullmatch(pattern, member) for member in names):
            raise not_read(name, kind, advice)
    raise not_read(name, "a zip archive", f"Unpack it first: it holds {quoted_list(names, 4) or 'nothing'}.")
