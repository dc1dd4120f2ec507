"""Writers of the binary formats, for the tests that read them."""

import io
import tempfile
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pyreadstat
import rdata
import scipy.sparse


def mat_7_3(**variables):
    """A MAT-file as MATLAB writes it with -v7.3: HDF5, with every array transposed."""

    def store(group, name, value):
        if isinstance(value, dict):
            node, kind = group.create_group(name), "struct"
            for key, each in value.items():
                store(node, key, each)
        elif scipy.sparse.issparse(value):
            node, kind = group.create_group(name), "double"
            node["data"], node["ir"], node["jc"] = value.data, value.indices, value.indptr
            node.attrs["MATLAB_sparse"] = value.shape[0]
        elif isinstance(value, str):
            node, kind = group.create_dataset(name, data=np.array([[ord(c)] for c in value], "u2")), "char"
        elif isinstance(value, list):
            cells = hdf.require_group("#refs#")
            references = [store(cells, str(len(cells)), each).ref for each in value]
            node, kind = group.create_dataset(name, data=np.array([references], h5py.ref_dtype)), "cell"
        elif value is None:  # an object, such as a categorical array
            node, kind = (
                group.create_dataset(name, data=np.array([[0xDD000000, 2, 1, 1, 1, 1]], "u4")),
                "table",
            )
            node.attrs["MATLAB_object_decode"] = 3
        else:
            node, kind = group.create_dataset(name, data=np.atleast_2d(value.T)), "double"
        node.attrs["MATLAB_class"] = np.bytes_(kind)
        return node

    file = io.BytesIO()
    with h5py.File(file, "w", userblock_size=512) as hdf:
        for name, value in variables.items():
            store(hdf, name, value)
    return b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + file.getvalue()[128:]


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def npz(**arrays):
    return zipped({f"{name}.npy": npy(array) for name, array in arrays.items()})


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _written(write):
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder) / "file")
        return (Path(folder) / "file").read_bytes()


def statistics_file(kind, columns, **about):
    """A file of SPSS (sav, por), Stata (dta) or SAS (xport)."""
    return _written(lambda path: getattr(pyreadstat, f"write_{kind}")(pd.DataFrame(columns), path, **about))


def r_file(kind, value, **how):
    """A file of R: rda with a dict of objects, or rds with one."""
    return _written(lambda path: getattr(rdata, f"write_{kind}")(path, value, **how))


def xlsx_of(cells, shared=""):
    """A workbook with one sheet, from the XML of its rows and of its shared strings."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def link(kind, target):
        return (
            f'<Relationships><Relationship Id="r" Type="{kinds}/{kind}" Target="{target}"/></Relationships>'
        )

    sheets = '<sheets><sheet name="S" sheetId="1" r:id="r"/></sheets>'
    return zipped(
        {
            "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook {main} xmlns:r="{kinds}">{sheets}</workbook>',
            "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
            "xl/sharedStrings.xml": f"<sst {main}>{shared}</sst>",
            "xl/worksheets/sheet1.xml": f"<worksheet {main}><sheetData>{cells}</sheetData></worksheet>",
        }
    )


def ods_row(values, repeats=1, skip=0, each=1):
    def cell(value):
        kind = "string" if isinstance(value, str) else "float"
        stored = f' office:value="{value}"' * (kind == "float")
        about = f'table:number-columns-repeated="{each}" office:value-type="{kind}"{stored}'
        return f"<table:table-cell {about}><text:p>{value}</text:p></table:table-cell>"

    cells = f'<table:table-cell table:number-columns-repeated="{skip}"/>' * bool(skip) + "".join(
        map(cell, values)
    )
    return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'


def ods_of(rows):
    """An ods file with one sheet, from the XML of its rows."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{"".join(rows)}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": mimetype, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})
