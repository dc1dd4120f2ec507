"""Preparing the table: its features and label, derived columns, and the rows that are kept or held out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from gdaviz.model.basics.arrays import Bools
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES, MAX_COLUMNS
from gdaviz.model.basics.wording import listed, quoted
from gdaviz.model.data.cells import Cells
from gdaviz.model.data.expressions import Formula
from gdaviz.model.data.preparation import schema_of
from gdaviz.model.data.recipe import NO_ROWS, Recipe
from gdaviz.model.data.schema import Derivation, needs_of
from gdaviz.model.data.table import DataTable
from gdaviz.model.document import Document, ShelvedClasses
from gdaviz.model.edits.following import followed, with_table
from gdaviz.model.edits.reframing import reframed
from gdaviz.model.evaluation.groups import check_groups
from gdaviz.model.write_up import KeptResult

Condition = Literal["where", "test_where"]
LONGEST_NAME = 80


def why_not_prepared(document: Document) -> str | None:
    if document.has_fixed_reduction:
        return "These features are a reduction. Undo it first, or choose the columns again."
    return None


def column_names(document: Document) -> list[str]:
    """Name the table's columns, and then the derived ones."""
    if document.table is None:
        return [*feature_columns(document), *filter(None, [label_column(document)])]
    return [*document.table.by_name, *(each.name for each in document.recipe.derived)]


def offered_names(document: Document) -> list[str]:
    """Name the columns that could be fitted, which is all but text with too many different values."""
    if document.table is None:
        return column_names(document)
    used = {*feature_columns(document), document.label}
    texts = (each for each in document.table.variables if each.numbers is None)
    unfit = {each.name for each in texts if len(each.words) > MAX_CLASSES} - used
    return [name for name in column_names(document) if name not in unfit]


def feature_columns(document: Document) -> list[str]:
    return [each.name for each in document.schema.columns]


def label_column(document: Document) -> str | None:
    return document.schema.label.name if document.schema.label else None


def choose(document: Document, features: Sequence[str], label: str | None) -> Document:
    """Fit those columns, in that order. The label stops being a feature, and any reduction ends."""
    document = with_table(document)
    return _prepared(document, document.recipe, [each for each in features if each != label], label)


def with_cells_of(
    document: Document, table: DataTable, features: Sequence[str], label: str | None
) -> Document:
    """Take the same rows and columns, read in another way, and keep all that was done with them."""
    reread = replace(document, table=table)
    return _prepared(reread, _resettled(reread, document.recipe), features, label)


def tick(document: Document, name: str, on: bool) -> Document:
    """Make a column a feature, in the order of the table, or stop it being one."""
    document, now = _ready(document), feature_columns(document)
    if name == label_column(document):
        raise InputError(f"“{name}” is the label, so it cannot be a feature.")
    if on and name == document.recipe.groups:
        raise InputError(f"“{name}” names the groups, so it cannot be a feature.")
    if not on:
        features = [each for each in now if each != name]
    elif now == [each for each in column_names(document) if each in now]:
        features = [each for each in column_names(document) if each in now or each == name]
    else:
        features = list(dict.fromkeys([*now, name]))
    return _prepared(document, document.recipe, features, label_column(document))


def set_label(document: Document, name: str) -> Document:
    """Take a column as the label. Features that would give it away are dropped, unless none would be left."""
    document = _ready(document)
    others = [each for each in feature_columns(document) if each != name]
    giving_away = giveaways(document.recipe.derived, name)
    return _prepared(
        document, document.recipe, [each for each in others if each not in giving_away] or others, name
    )


def giveaways(derived: Sequence[Derivation], label: str) -> set[str]:
    """Name the label, the columns that it is made from, and every column that is made from one of those."""
    found = needs_of([label], derived)
    for name, formula in derived:
        if found.intersection(formula.columns):
            found.add(name)
    return found


def formula_for(document: Document, text: str, name: str | None = None) -> tuple[Formula, Cells]:
    """Check an expression. That of a column which exists may use only the columns before it."""
    cells = _ready(document).cells()
    derived = [each.name for each in document.recipe.derived]
    later = derived[derived.index(name) :] if name in derived else []
    usable = {each: cells[each] for each in cells if each not in later}
    return Formula.of(text, usable, _summarised_rows(cells, name), cells.numbers_in_files), cells


def derive(document: Document, name: str, text: str, as_feature: bool = False) -> Document:
    """Add a derived column, or give one of that name another expression."""
    document, name = _ready(document), _checked_name(name)
    formula, cells = formula_for(document, text, name)
    recipe, formulas = document.recipe, dict(document.recipe.derived)
    if name in cells and name not in formulas:
        raise InputError(f"There is already a column named “{name}”.", "Give the derived one another name.")
    if len(cells) >= MAX_COLUMNS + 100:
        raise InputError("The table has no room for more columns.")
    is_changed = name in formulas and formulas[name].text != formula.text
    if is_changed:
        document = _forgetting(document, name)
    derived = tuple(Derivation(*each) for each in (formulas | {name: formula}).items())
    recipe = replace(document.recipe, derived=derived)
    features = feature_columns(document)
    if as_feature and name not in (*features, document.label):
        features.append(name)
    has_new_classes = is_changed and name in needs_of([document.label], derived)
    recipe = _resettled(document, recipe) if is_changed else recipe
    return _prepared(document, recipe, features, label_column(document), has_new_classes)


def remove_derived(document: Document, name: str) -> Document:
    document, recipe = _ready(document), document.recipe
    users = [quoted(each.name) for each in recipe.derived if name in each.formula.columns]
    if any(name in each.columns for each in recipe.conditions):
        users.append("a condition")
    if name == recipe.groups:
        users.append("the groups")
    if any(name in each.features for each in document.every_kept):
        users.append("a kept result")
    if users:
        raise InputError(f"“{name}” is needed by {listed(users)}.")
    if name == label_column(document):
        raise InputError(f"“{name}” is the label. Choose another first.")
    document = _forgetting(document, name)
    recipe = replace(document.recipe, derived=tuple(each for each in recipe.derived if each.name != name))
    features = [each for each in feature_columns(document) if each != name]
    return _prepared(document, recipe, features, label_column(document))


def set_condition(document: Document, which: Condition, text: str) -> Document:
    """Keep rows, or hold them out, by a condition. An empty one takes that back."""
    document = _ready(document)
    recipe, formula = document.recipe, None
    if which == "where":  # its own means are those of all the rows
        recipe = replace(recipe, where=None).with_edits(spared=NO_ROWS)
    if text.strip():
        formula, cells = formula_for(replace(document, recipe=recipe), text)
        earlier = document.recipe.where
        if which == "where" and earlier and cells.table.origin.absent_rows:
            formula = formula.with_summaries_of(earlier)  # the rows that they were taken of are gone
        met = cells.met(formula)
        if not np.isin(met[~np.isnan(met)], (0, 1)).all():
            raise InputError(
                f"“{formula.text}” is not true or false. Compare it with something, as in {formula.text} > 0."
            )
        if which == "test_where":
            recipe = recipe.unmarking(cells.rows[~cells.from_test_files])
    if which == "where":
        recipe = replace(recipe, where=formula)
        if not _keeps_the_same_rows(document, recipe):
            recipe = _resettled(document, recipe)
    else:
        recipe = replace(recipe, test_where=formula)
    prepared = _prepared(document, recipe, feature_columns(document), label_column(document))
    if formula and which == "test_where" and (document.why_seen or prepared.points.held_out.all()):
        raise InputError(document.why_seen or "That holds out every row, and leaves none to fit.")
    return prepared


def set_groups(document: Document, name: str | None) -> Document:
    """Keep rows with one value of that column together. It stops being a feature, and caps the folds."""
    document = _ready(document)
    if name and name == label_column(document):
        raise InputError(f"“{name}” is the label, so it cannot name the groups.", "Change --groups.")
    features = [each for each in feature_columns(document) if each != name]
    grouped = _prepared(document, replace(document.recipe, groups=name), features, label_column(document))
    if (groups := grouped.validation.groups) is None:
        return grouped
    labels = grouped.points.fitted_labels
    check_groups(labels, groups, grouped.class_names)
    count = min(grouped.folds.count, len(np.unique(groups[labels >= 0])))
    return replace(grouped, folds=replace(grouped.folds, count=count))


def rename(document: Document, old: str, new: str) -> Document:
    """Rename a column wherever it is used. Further files still have it under its first name."""
    document, new = _ready(document), _checked_name(new)
    table, names = document.table, {old: new}
    assert table
    if new != old and new in column_names(document):
        raise InputError(f"There is already a column named “{new}”.")
    variables = tuple(
        replace(each, name=new, heading=each.heading or old) if each.name == old else each
        for each in table.variables
    )
    recipe, schema = document.recipe.renamed(names), document.schema.renamed(names)
    features = dict(zip(document.schema.features, schema.features, strict=True))
    titles = {features.get(axis, axis): title for axis, title in document.titles.axes}

    def renamed(kept: Sequence[KeptResult]) -> tuple[KeptResult, ...]:
        return tuple(
            replace(each, features=tuple(names.get(own, own) for own in each.features)) for each in kept
        )

    return followed(
        replace(
            document,
            table=replace(table, variables=variables, id_name=new if table.id_name == old else table.id_name),
            recipe=recipe.with_edits(
                scores={features[name]: own for name, own in recipe.edits.scores.items()}
            ),
            schema=schema,
            shelved_classes=tuple(
                each._replace(label=names.get(each.label, each.label), kept=renamed(each.kept))
                for each in document.shelved_classes
            ),
            case=tuple(
                (names.get(name, name), value) for name, value in document.case if name != new or name == old
            ),
            kept=renamed(document.kept),
            titles=replace(document.titles, axes=tuple(titles.items())),
        )
    )


def _ready(document: Document) -> Document:
    if reason := why_not_prepared(document):
        raise InputError(reason)
    return with_table(document)


def _checked_name(name: str) -> str:
    name = " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A column needs a name, of at most {LONGEST_NAME} characters.")
    return name


def _forgetting(document: Document, name: str) -> Document:
    """Drop the hand labels and the classes of a derived column that is about to mean something else."""
    patches = {other: patch for other, patch in document.recipe.edits.cells.items() if other != name}
    shelved = tuple(each for each in document.shelved_classes if each.label != name)
    return replace(document, recipe=document.recipe.with_edits(cells=patches), shelved_classes=shelved)


def _summarised_rows(cells: Cells, name: str | None) -> Bools:
    """Find the rows whose means and medians an expression takes: those of the first file that are kept.

    A column that the filter itself needs cannot wait for it, and takes them all.
    """
    where, own = cells.recipe.where, ~cells.from_test_files
    if where is None or name in needs_of(where.columns, cells.recipe.derived):
        return own
    return np.asarray(own & (cells.verdicts == 1))


def _keeps_the_same_rows(document: Document, recipe: Recipe) -> bool:
    assert document.table
    return np.array_equal(document.cells().verdicts == 1, Cells(document.table, recipe).verdicts == 1)


def _resettled(document: Document, recipe: Recipe) -> Recipe:
    """Take the means and medians again, after the filter or an expression that they rest on has changed."""
    assert document.table
    where = recipe.where
    filtering = needs_of(where.columns, recipe.derived) if where else set()
    summarising = [each.name for each in recipe.derived if each.formula.constants]
    for name in sorted(summarising, key=lambda name: name not in filtering):
        cells, formulas = Cells(document.table, recipe), dict(recipe.derived)
        formulas[name] = formulas[name].resettled(
            cells, _summarised_rows(cells, name), cells.numbers_in_files
        )
        recipe = replace(recipe, derived=tuple(Derivation(*each) for each in formulas.items()))
    if recipe.test_where and recipe.test_where.constants:
        cells = Cells(document.table, recipe)
        recipe = replace(
            recipe,
            test_where=recipe.test_where.resettled(
                cells, _summarised_rows(cells, None), cells.numbers_in_files
            ),
        )
    return recipe


def _prepared(
    document: Document,
    recipe: Recipe,
    features: Sequence[str],
    label: str | None,
    has_new_classes: bool = False,
) -> Document:
    """Return the document with that recipe and those columns. Refuse it if no row would be left."""
    assert document.table
    if recipe.groups in (*features, label):
        recipe = replace(recipe, groups=None)
    cells = Cells(document.table, recipe)
    schema = schema_of(cells, features, label)
    if schema.features == document.schema.features:
        schema = replace(schema, picture=document.schema.picture)
    if recipe.edits.scores and (document.reduction or schema.features != document.features):
        cells = Cells(document.table, recipe.with_edits(scores={}))
    is_same_label = label == label_column(document) and not has_new_classes
    changed = document if is_same_label else _with_classes_of(document, label)
    if (reducer := document.reducer) and reducer.kind == "pca":  # fewer features have fewer components
        changed = replace(changed, reducer=replace(reducer, count=min(reducer.count, len(schema.features))))
    prepared = followed(replace(changed, recipe=cells.recipe, schema=schema, reduction=None), cells)
    if len(cells.rows) and not len(prepared.points):
        raise InputError(" ".join(["No row would be left.", *prepared.omissions.notes]))
    return reframed(prepared, document, is_same_label)


def _with_classes_of(document: Document, label: str | None) -> Document:
    """Shelve the classes, and take out those that another label had. Its levels will give any others."""
    shelf, before = {each.label: each for each in document.shelved_classes}, label_column(document)
    if before and before != label:
        classes = tuple(replace(each, truth=None) for each in document.classes)
        shelf[before] = ShelvedClasses(before, classes, document.kept)
    own = shelf.pop(label or "", ShelvedClasses("", (), document.kept if label == before else ()))
    return replace(
        document,
        classes=own.classes,
        shelved_classes=tuple(shelf.values()),
        chosen_priors=False,
        kept=own.kept,
        settings=replace(document.settings, costs=None, threshold=1.0),
        show=replace(document.show, posterior_of=1),
        instruments=replace(document.instruments, whitened_class=None, ghosts=(), pair=(0, 1)),
    )
