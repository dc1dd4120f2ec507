"""The derived columns that are one click away, and previews of what an expression would give."""

from itertools import combinations_with_replacement

import numpy as np

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import only_if, plural
from gdaviz.model.data.syntax import quoted_name
from gdaviz.model.document import Document
from gdaviz.model.edits import preparing
from gdaviz.model.edits.preparing import Condition
from gdaviz.model.evaluation.rows import group_numbers, is_named_as_subject, repeats_in_groups

_MOST_MULTIPLIED = 10  # features, which give 55 squares and products
_SHOWN = 4  # cells or words
_MOST_LOOKED_AT, _MOST_COLUMNS = 20_000, 60  # rows; and columns, beyond which features are no groups


def log(document: Document, name: str) -> Document:
    """Derive a column's log, which takes its place among the features."""
    derived = preparing.derive(document, f"log {name}", f"log({quoted_name(name)})", as_feature=True)
    return preparing.tick(derived, name, on=False) if name != derived.label else derived


def square(document: Document, name: str) -> Document:
    return preparing.derive(document, f"{name}²", f"{quoted_name(name)}**2", as_feature=True)


def squares_and_products(document: Document) -> Document:
    names = [
        each.name
        for each in document.schema.columns
        if not (each.levels or document.schema.is_derived(each.name))
    ]
    if not 0 < len(names) <= _MOST_MULTIPLIED:
        raise InputError(f"Tick from 1 to {_MOST_MULTIPLIED} of the table's own columns of numbers first.")
    for first, second in combinations_with_replacement(names, 2):
        product = f"{first} × {second}", f"{quoted_name(first)} * {quoted_name(second)}"
        document = (
            square(document, first)
            if first == second
            else preparing.derive(document, *product, as_feature=True)
        )
    return document


def median_split(document: Document, name: str) -> Document:
    """Make a label that is 1 where a column is above its median."""
    own = quoted_name(name)
    return preparing.set_label(
        preparing.derive(document, f"high {name}", f"{own} > median({own})"), f"high {name}"
    )


def preview_column(document: Document, name: str, text: str) -> str:
    formula, cells = preparing.formula_for(document, text, name)
    kept = np.flatnonzero(cells.verdicts == 1)
    own = formula.evaluate("", cells, len(cells.rows), cells.numbers_in_files).take(kept)
    known, said = (
        np.flatnonzero(own.is_known),
        [f"{each} is {value:.6g}." for each, value in formula.summaries],
    )
    if own.numbers is None or np.isin(own.numbers[known], (0, 1)).all():
        words = own.as_text()
        assert words.codes is not None
        counts = np.bincount(words.codes[known], minlength=len(words.words))[:_SHOWN].tolist()
        said.append(
            ", ".join(
                f"{word} in {plural(count, 'row')}" for word, count in zip(words.words, counts, strict=False)
            )
        )
        said[-1] += ", …" if len(words.words) > _SHOWN else only_if(counts, ".")
    else:
        first, (low, high) = (
            own.numbers[known[:_SHOWN]].tolist(),
            (np.nanmin(own.numbers), np.nanmax(own.numbers)),
        )
        said.append(f"{', '.join(f'{value:.4g}' for value in first)}, … From {low:.4g} to {high:.4g}.")
    gaps = len(kept) - len(known)
    return " ".join(filter(None, said + only_if(gaps, [f"No value in {plural(gaps, 'row')}."])))


def preview_condition(document: Document, which: Condition, text: str) -> str:
    now = getattr(document.recipe, which)
    after = document if now and now.text == text.strip() else preparing.set_condition(document, which, text)
    if which == "where":
        verdicts = after.cells().verdicts
        kept = int(np.count_nonzero(verdicts == 1))
        if kept > len(after.points):
            return f"Keeps {kept:,} of {len(verdicts):,}; {len(after.points):,} complete."
        return f"Keeps {kept:,} of {plural(len(verdicts), 'row')}."
    return f"Holds out {after.points.test_count:,} of {plural(len(after.points), 'row')}."


def possible_groups(document: Document) -> list[str]:
    """Name the columns whose values repeat as a subject's number does, the likeliest first."""
    if document.table is None or document.has_fixed_reduction:
        return []
    cells, features = (
        document.cells(document.points.rows[:_MOST_LOOKED_AT]),
        set(preparing.feature_columns(document)),
    )
    names = [name for name in cells if name != document.label]
    if len(names) > _MOST_COLUMNS:
        names = [name for name in names if name not in features or is_named_as_subject(name)]
    found = [
        name
        for name in names
        if name == document.recipe.groups
        or repeats_in_groups(cells[name])
        or (is_named_as_subject(name) and group_numbers(cells[name]).max(initial=-1) + 1 < len(cells.rows))
    ]
    return sorted(found, key=lambda name: (not is_named_as_subject(name), name in features))
