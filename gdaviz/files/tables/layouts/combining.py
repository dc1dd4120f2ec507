"""Makes one table of the several sheets of a file, or of several files.

They may be one class each, training and test rows, points and their labels, or unrelated.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from gdaviz.files.tables.content.table import Ambiguity, ReadOptions, Table, TooLarge, distinct_names
from gdaviz.files.tables.grids.sheet import Book, typed_sheet
from gdaviz.files.tables.judging.labelling import Evidence
from gdaviz.files.tables.layouts.parts import Part, with_labels_beside, with_tests
from gdaviz.files.tables.layouts.per_sheet import as_classes, class_parts, infer_per_sheet, per_sheet
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import quoted, quoted_list


def table_of_book(book: Book, options: ReadOptions) -> Table:
    """Make the table of the sheet that was asked for, or else of those that belong together."""
    layout, titles = options.layout, tuple(book.titles)
    is_chosen = options.sheet is not None and bool(titles)
    if is_chosen:
        title = _find_title(options.sheet or "", titles, book.noun)
        sheets = [sheet for sheet in book.sheets if sheet.title == title][:1]
    else:
        sheets = [sheet for sheet in book.sheets if not sheet.is_hidden] or book.sheets
    if layout == "per-sheet" and len(sheets) < 2:
        raise InputError(
            "One class a sheet needs several sheets, matrices or files, and this is only one.",
            "Leave out --sheet." if is_chosen else "Change --layout.",
        )
    parts = [
        Part(sheet, "rows" if layout == "per-sheet" else layout, titles.index(sheet.title) if titles else 0)
        for sheet in sheets
    ]
    if layout == "per-sheet":
        table = per_sheet(sheets[0].file, parts, book.noun)
    else:
        table = _combined(parts, layout, book.noun) if len(parts) > 1 else parts[0].table
    if not is_chosen and table.options.sheet and len(titles) > 1:
        note = f"Read the {book.noun} {quoted(table.options.sheet)}, of {quoted_list(titles)}."
        table = table.with_note(note)
    if table.label is None:
        table = table.with_ambiguity(book.ambiguity)
    return _finished(table, layout, titles)


def table_of_files(paths: Sequence[Path], tables: Sequence[Table], layout: str | None) -> Table:
    """Make one table of several files, each already read: one class a file, unless they show otherwise."""
    parts = [
        Part(typed_sheet(table.name, title, partial(replace, table)), "rows", place, path.name)
        for place, (path, title, table) in enumerate(zip(paths, _file_titles(paths), tables, strict=True))
    ]
    name = f"{paths[0].name} and {paths[1].name if len(paths) == 2 else f'{len(paths) - 1} more'}"
    if layout == "per-sheet" or (table := _completed(parts)) is None:
        table, evidence, position = as_classes(name, parts, "file")
        if evidence == Evidence.NAMED and layout != "per-sheet":
            table = replace(table, rival=position)
    table = replace(table, name=name, plain=None, joined=None).with_options(sheet=None)
    return _finished(table, layout, ())


def _file_titles(paths: Sequence[Path]) -> list[str]:
    """Name files by their stems, or by whatever else tells them apart."""
    stems = [Path(path.name.removesuffix(".gz")).stem for path in paths]
    for titles in (stems, [path.name for path in paths], [path.absolute().parent.name for path in paths]):
        if len(set(titles)) == len(paths):
            return titles
    return distinct_names(stems)


def _completed(files: list[Part]) -> Table | None:
    """Join files that are one table with its labels or its test rows. Return None if they are not."""
    if len(files) == 2 and (table := with_labels_beside(files)):
        return table
    training = [part for part in files if part.role != "test"]
    if len(training) != 1:
        return None
    table = with_tests(training[0], files)
    if table.row_count == sum(part.table.row_count for part in files):
        return table
    if training[0].role == "train":
        raise InputError(
            f"{quoted_list([part.full_title for part in files])} look like training and test rows, but do "
            "not have the same columns, with a label in each. Open the training file by itself first.",
            "Then name the other with --test.",
        )
    return None


def _combined(parts: list[Part], layout: str | None, noun: str) -> Table:
    first = parts[0]
    if first.role == "test":
        first = next((part for part in parts if part.role == "train" and part.has_numbers), first)
    if isinstance(first.reading, TooLarge) or first.evidence == Evidence.NAMED:
        return with_tests(first, parts)
    plain = (first.table.plain or first.table) if first.is_readable else None
    for reading in (_beside_its_labels, _one_class_each, _another_with_a_label):
        if table := reading(first, parts, layout, noun):
            return replace(table, plain=plain)
    if not first.is_readable and (layout is not None or first.is_empty):
        first = next((part for part in parts if part.has_numbers), first)
    return with_tests(first, parts)


def _beside_its_labels(first: Part, parts: list[Part], layout: str | None, noun: str) -> Table | None:
    for other in parts if layout is None and first.evidence <= Evidence.WEAK else ():
        if other is not first and (table := with_labels_beside([first, other])):
            note = f"Joined {quoted(first.title)} and {quoted(other.title)}, as points and their labels."
            return replace(table.with_note(note), joined=None)
    return None


def _one_class_each(first: Part, parts: list[Part], layout: str | None, noun: str) -> Table | None:
    if layout not in (None, "columns"):
        return None
    unnamed = [part for part in parts if part.evidence < Evidence.NAMED]
    if not (alike := class_parts(unnamed, 3 if first.evidence <= Evidence.WEAK else 1)):
        return None
    name = first.sheet.file
    return per_sheet(name, alike, noun) if layout else infer_per_sheet(name, alike, parts, noun)


def _another_with_a_label(first: Part, parts: list[Part], layout: str | None, noun: str) -> Table | None:
    labelled = [part for part in parts if part.evidence > Evidence.WEAK and part.role != "test"]
    if first.evidence > Evidence.WEAK or not labelled:
        return None
    table = with_tests(labelled[0], parts)
    is_rival = first.evidence == Evidence.WEAK and labelled[0].evidence < Evidence.TEXT
    rivals = [first, *labelled] if layout is None and (is_rival or not first.is_readable) else labelled
    question = f"It is not clear which {noun} holds the data: {quoted_list([p.title for p in rivals])} could."
    return table.with_ambiguity(Ambiguity(question, "Choose one with --sheet.")) if rivals[1:] else table


def _find_title(wanted: str, titles: Sequence[str], noun: str) -> str:
    by_position = {str(position): title for position, title in enumerate(titles, 1)}
    by_name = {title.strip().casefold(): title for title in titles}
    if found := wanted if wanted in titles else (by_position | by_name).get(wanted.strip().casefold()):
        return found
    raise InputError(
        f"There is no {noun} {quoted(wanted)}; there is {quoted_list(titles)}.", "Choose one with --sheet."
    )


def _finished(table: Table, layout: str | None, titles: tuple[str, ...]) -> Table:
    options = replace(table.options, layout=layout or table.options.layout or "rows")
    plain = table.plain and _finished(table.plain, None, titles)
    return replace(table, options=options, sheets=titles, plain=plain)
