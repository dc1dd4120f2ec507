import io

import openpyxl

from gdaviz.files.tables import ReadOptions, build_dataset, choose_roles, parse_table, read_table


def dataset(text, label=None, features=None, **options):
    table = parse_table(text, ReadOptions(**options))
    return build_dataset(table, choose_roles(table, label, features))


def table_of(folder, data, **options):
    path = folder / "data"
    path.write_bytes(data)
    return read_table(path, ReadOptions(**options))


def opened(folder, data, **options):
    table = table_of(folder, data, **options)
    return build_dataset(table, choose_roles(table))


def rows_of(data):
    """Each row's values, then its class or None."""
    names = [*data.class_names, None]
    return [[*values, names[label]] for values, label in zip(data.values.tolist(), data.labels, strict=True)]


def notes_of(data):
    return " ".join(data.notes)


def csv_of(header, rows):
    return "".join(
        ",".join(map(str, row)) + "\n" for row in ([header.split(",")] if header else []) + list(rows)
    )


def workbook(merge=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    book.save(file)
    return file.getvalue()
