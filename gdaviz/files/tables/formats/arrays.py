"""Makes sheets of named matrices: each the right way round, with the vectors that go with it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gdaviz.files.tables.content.columns import (
    as_categories,
    column_of_array,
    columns_of_matrix,
    table_of_columns,
)
from gdaviz.files.tables.content.names import label_rank, split_role
from gdaviz.files.tables.content.pixels import as_pictures, fit_for_fitting, pixel_columns, with_scaling
from gdaviz.files.tables.content.table import Ambiguity, Column, Table, check_size
from gdaviz.files.tables.formats.name_lists import name_lists, with_class_names, with_column_names
from gdaviz.files.tables.formats.variables import Array, Variables
from gdaviz.files.tables.grids.sheet import Book, Sheet, typed_sheet
from gdaviz.files.tables.judging.indicators import indicator_runs
from gdaviz.files.tables.judging.labelling import Evidence
from gdaviz.files.tables.judging.profiles import Profile
from gdaviz.files.tables.judging.roles import likeliest_label
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.basics.wording import quoted, quoted_list

_ENOUGH = 20  # values, to be data and not settings


def book_of_variables(
    file: str, found: object, layout: str | None, noun: str, unread: Sequence[str] = (), advice: str = ""
) -> Book:
    """Make the sheets of a file's variables. `advice` is about those that could not be read."""
    variables = Variables(file)
    variables.add("", found)
    _flatten_stacks(variables)
    _merge_indicators(variables)
    frames = [typed_sheet(file, key, partial(_frame_table, variables, key)) for key in variables.frames]
    matrices = [_matrix_sheet(variables, key, layout) for key in variables.matrices]
    sheets = [*frames, *variables.grids.values(), *matrices, *_vector_sheets(variables, layout)]
    lack = f"{quoted(file)} holds {quoted_list(unread)}, which gdaviz does not read. {advice}"
    if not sheets:
        raise InputError(lack if unread else f"{quoted(file)} holds no matrix or vector of numbers.")
    question = Ambiguity(f"{lack} The label may be there.", "To go on without it, give --layout rows.")
    ordered = sorted(sheets, key=partial(_merit, variables), reverse=True)
    return Book(ordered, noun, [sheet.title for sheet in sheets], question if unread and not layout else None)


def _merit(variables: Variables, sheet: Sheet) -> tuple[bool, bool, bool, bool, int]:
    """Rate a sheet as the file's main one."""
    key, role = sheet.title, split_role(sheet.title)[0]
    if key in variables.matrices:
        matrix = variables.matrices[key]
        size, has_labels = matrix.size, any(_labels_for(variables, key, count) for count in matrix.shape)
    else:
        columns = sheet.table.columns if sheet.is_typed else ()
        size = sum(len(column.numbers) for column in columns if column.is_numeric)
        has_labels = len(columns) > 1 and any(map(_could_be_labels, columns))
    return has_labels, role != "test", role == "train", size >= _ENOUGH and "." not in key, size


def _flatten_stacks(variables: Variables) -> None:
    """Make a row of each page of a stack that has labels or is of bytes, and a matrix of any other page."""
    for key, stack in variables.stacks.items():
        labelled = [axis for axis in (0, -1) if _labels_for(variables, key, stack.shape[axis])]
        points = np.moveaxis(stack, labelled[0], 0) if labelled else stack
        pictures = as_pictures(points) if labelled or stack.dtype == np.uint8 else None
        if labelled or pictures is not None:
            variables.matrices[key] = points.reshape(len(points), -1)
            if pictures is not None:
                variables.pictures[key] = pictures
        elif stack.ndim == 3 and min(stack.shape[0], stack.shape[-1]) <= MAX_CLASSES:
            # MATLAB counts pages last, and numpy first. The rows are the longest side.
            pages = np.moveaxis(stack, -1, 0) if stack.shape[0] > stack.shape[1] else stack
            variables.matrices |= {
                f"{key}({number})" if key else str(number): page
                for number, page in enumerate(pages[: MAX_CLASSES + 1], 1)
            }


def _merge_indicators(variables: Variables) -> None:
    """Turn a matrix with one 0/1 column or row for each class into a vector of labels."""
    for key, matrix in list(variables.matrices.items()):
        tall = matrix if len(matrix) >= matrix.shape[1] else matrix.T
        count, classes = tall.shape
        others = [*variables.matrices.values(), *variables.stacks.values()]
        has_points = any(count in other.shape for other in others if other is not matrix)
        if classes > min(MAX_CLASSES, count / 2) or not has_points:
            continue
        if indicator_runs(columns_of_matrix("", tall)) == [range(classes)]:
            variables.vectors[key] = as_categories(column_of_array(key, tall.argmax(axis=1) + 1))
            del variables.matrices[key]


def _beside(variables: Variables, key: str, count: int) -> list[Column]:
    """Return the vectors of that length which go with a matrix: Xval with yval, and not with y."""
    is_test, scope = split_role(key)[0] == "test", key.rpartition(".")[0]
    fitting = [v for v in variables.vectors.values() if len(v.numbers) == count]
    if own := [vector for vector in fitting if key and vector.name.startswith(key) and len(key) > 2]:
        return own  # testdata and testdatad
    fitting = [vector for vector in fitting if (split_role(vector.name)[0] == "test") == is_test]
    inside = [vector for vector in fitting if vector.name.rpartition(".")[0] == scope]
    return inside or [vector for vector in fitting if "." not in vector.name]


def _labels_for(variables: Variables, key: str, count: int) -> list[Column]:
    """Return the vectors that could be the labels of so many points, or only those that are named so."""
    possible = [vector for vector in _beside(variables, key, count) if _could_be_labels(vector)]
    own = key.lower().rpartition(".")[2]
    partners = {own.replace("x", letter, 1) for letter in "yt"}
    if paired := [vector for vector in possible if vector.name.lower().rpartition(".")[2] in partners]:
        return paired
    named = [vector for vector in possible if _is_label_name(vector.name)]
    words = set(split_role(key)[1].lower().split())
    alike = [vector for vector in named if words & set(split_role(vector.name)[1].lower().split())]
    return alike or named or possible


def _is_declared(labels: list[Column]) -> bool:
    return len(labels) == 1 and (_is_label_name(labels[0].name) or not labels[0].is_numeric)


def _frame_table(variables: Variables, key: str) -> Table:
    """Give a data frame the vector of labels that is stored beside it, unless it has a label itself."""
    table = variables.frames[key]
    labels = _labels_for(variables, key, table.row_count)
    if not _is_declared(labels) or likeliest_label(table)[0] == Evidence.NAMED:
        labels = []
    if not (beside := labels + _apart(variables, key, table.row_count, labels)):
        return table
    whole = table_of_columns(table.name, [*table.columns, *beside])
    return replace(table, columns=whole.columns, label=len(table.columns) if labels else table.label)


def _apart(variables: Variables, key: str, count: int, labels: list[Column]) -> list[Column]:
    """Return the other measurements beside a table. They can be chosen, but are no features by default."""
    is_test = split_role(key)[0] == "test"
    return [
        replace(each, aside="it is stored apart from the other features")
        for each in variables.vectors.values()
        if len(each.numbers) == count
        and (split_role(each.name)[0] == "test") == is_test
        and each not in labels
        and Profile(0, each).is_measurement
    ]


def _matrix_sheet(variables: Variables, key: str, layout: str | None) -> Sheet:
    is_turned = layout != "rows" and key not in variables.pictures and _has_points_in_columns(variables, key)
    sheet = typed_sheet(variables.file, key, partial(_matrix_table, variables, key, is_turned))
    return replace(sheet, turn=partial(_matrix_table, variables, key, True))


def _has_points_in_columns(variables: Variables, key: str) -> bool:
    matrix = variables.matrices[key]
    height, width = len(matrix), len(matrix.T)
    if _labels_for(variables, key, height) or _labels_for(variables, key, width):
        return not _labels_for(variables, key, height)
    if width <= height or _ends_with_labels(matrix):
        return False
    if _ends_with_labels(matrix.T):
        return width > 2 * height
    # Classes have the same features, but not always as many points.
    shapes = [other.shape for other in variables.matrices.values() if other.shape != matrix.shape]
    if any(columns == width for _, columns in shapes):
        return False
    if any(rows == height < columns for rows, columns in shapes):
        return True
    return height <= 10 and width >= (5 if height <= 3 else 5 * height)


def _ends_with_labels(matrix: Array) -> bool:
    return any(_could_be_labels(column_of_array("", matrix[:, end]), 3) for end in (0, -1))


def _matrix_table(variables: Variables, key: str, is_turned: bool) -> Table:
    matrix = variables.matrices[key].T if is_turned else variables.matrices[key]
    count, width = matrix.shape
    pictures = None if is_turned else variables.pictures.get(key)
    if pictures is None:
        check_size(count, width)
        columns = columns_of_matrix(key or "column ", matrix)
    else:
        columns = pixel_columns(fit_for_fitting(pictures), key or "column ")
        width = len(columns)
    labels = _labels_for(variables, key, count)
    if _is_declared(labels):
        label, beside = width, labels + (_apart(variables, key, count, labels) if count > width else [])
    else:  # beside a square matrix, a vector is more likely a mean than a feature
        vectors = _beside(variables, key, count)
        label, beside = None, [v for v in vectors if v in labels or (v.is_numeric and count > width)]
    lists = name_lists([vector for vector in variables.vectors.values() if vector not in beside])
    columns, label = with_class_names(with_column_names(columns + beside, width, lists), label, lists)
    table = replace(table_of_columns(variables.file, columns), label=label)
    if is_turned:
        return table.with_options(layout="columns").with_note("Read each column as a point.")
    return table if pictures is None else with_scaling(table, pictures.shape[1:])


def _vector_sheets(variables: Variables, layout: str | None) -> Iterator[Sheet]:
    """Make sheets of the vectors that go with no matrix: one of those that are equally long."""
    taken = {count for matrix in variables.matrices.values() for count in matrix.shape}
    taken |= {table.row_count for table in variables.frames.values()}
    groups: dict[object, list[Column]] = {}
    for key, vector in variables.vectors.items():
        if len(vector.numbers) not in taken:
            kind = len(vector.numbers), split_role(key)[0] == "test"
            groups.setdefault(key if layout == "per-sheet" else kind, []).append(vector)
    has_tables = bool(variables.matrices or variables.frames or variables.grids)
    for vectors in groups.values():
        title = ", ".join(vector.name for vector in vectors[:3])
        if len(vectors) > 1 and any(vector.is_numeric for vector in vectors):
            columns = [replace(vector, name=_short_name(vector.name)) for vector in vectors]
        elif has_tables or not (vectors[0].is_numeric or len(groups) == 1):
            continue
        else:  # one class of one feature, or a file of labels
            columns = [replace(vectors[0], named=False)]
        yield typed_sheet(variables.file, title, partial(table_of_columns, variables.file, columns))


def _could_be_labels(vector: Column, rows_each: float = 1.3) -> bool:
    profile = Profile(0, vector)
    if _is_label_name(vector.name) and "name" not in vector.name.lower():
        if profile.is_whole and MAX_CLASSES < profile.levels <= profile.filled / 2:
            return True  # so that it is refused by name
        return profile.could_be_classes and (vector.is_numeric or profile.levels < max(3, profile.filled))
    return profile.could_be_classes and 1 < profile.levels <= profile.filled / rows_each


def _short_name(key: str) -> str:
    """Return a vector's name without its struct's, and without the word for its role."""
    own = key.rpartition(".")[2]
    role, rest = split_role(own)
    return rest if role and rest else own


def _is_label_name(key: str) -> bool:
    rest = split_role(key.rpartition(".")[2])[1]
    return bool(label_rank(rest) or re.fullmatch(r"[yt]|y ?\d+|gnd|lab|lbl", rest, re.IGNORECASE))
