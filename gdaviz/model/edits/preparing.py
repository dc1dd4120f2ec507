"""Preparing the table: its features and label, derived columns, and the rows that are kept or held out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from gdaviz.model.arrays import Bools, Floats, Ints
from gdaviz.model.data.dataset import UNLABELLED, Derivation, Recipe, Schema, SourceColumn, needs_of
from gdaviz.model.data.expressions import Formula
from gdaviz.model.data.points import Points
from gdaviz.model.data.table import DataTable
from gdaviz.model.data.variables import Variable
from gdaviz.model.display import Instruments, Orientation
from gdaviz.model.document import ClassInfo, Document, named_classes
from gdaviz.model.edits.folding import rederived, whole_table
from gdaviz.model.errors import InputError
from gdaviz.model.limits import MAX_CLASSES, MAX_COLUMNS, MAX_MAGNITUDE
from gdaviz.model.remarks import listed, plural

Condition = Literal["where", "test_where"]
LONGEST_NAME = 80


def why_not_prepared(document: Document) -> str | None:
    return (
        "These features are a reduction. Undo it first, or choose the columns again."
        if document.reduction
        else None
    )


def column_names(document: Document) -> list[str]:
    return (
        list(document.table.by_name)
        if document.table
        else [*_features(document), *filter(None, [_label(document)])]
    )


def names_in_use(document: Document) -> set[str]:
    """Name the label, the features, the columns in conditions, and all that those are derived from."""
    names = [
        document.label,
        *_features(document),
        *(name for each in document.recipe.conditions for name in each.columns),
    ]
    return needs_of(names, document.recipe.derived)


def private_names(document: Document) -> list[str]:
    """Name the ids and the free text that nothing uses."""
    private = [each.name for each in document.table.variables if each.is_private] if document.table else []
    return [name for name in private if name not in names_in_use(document)]


def choose(document: Document, features: Sequence[str], label: str | None) -> Document:
    """Fit those columns, in that order. The label stops being a feature."""
    if document.reduction and not document.table:
        raise InputError("The columns behind this reduction are gone.")
    return _prepared(
        document, whole_table(document), document.recipe, [each for each in features if each != label], label
    )


def tick(document: Document, name: str, on: bool) -> Document:
    """Make a column a feature, in the order of the table, or stop it being one."""
    table, label = _table(document), _label(document)
    if name == label:
        raise InputError(f"“{name}” is the label, so it cannot be a feature.")
    chosen = {*_features(document), name} if on else set(_features(document)) - {name}
    now = [each for each in _features(document) if each in chosen]
    order = [each for each in table.by_name if each in chosen]
    is_in_order = now == [each for each in order if each in now]
    return _prepared(
        document, table, document.recipe, order if is_in_order else list(dict.fromkeys(now + order)), label
    )


def set_label(document: Document, name: str) -> Document:
    """Take a column as the label. Features that it is derived from would give it away, and are dropped."""
    giveaways = needs_of([name], document.recipe.derived)
    kept = [each for each in _features(document) if each not in giveaways]
    return _prepared(
        document,
        _table(document),
        document.recipe,
        kept or [each for each in _features(document) if each != name],
        name,
    )


def formula_for(document: Document, text: str, name: str | None = None) -> tuple[Formula, DataTable]:
    """Check an expression. That of a column which exists may use only the columns before it."""
    table, derived = _table(document), [each.name for each in document.recipe.derived]
    later = derived[derived.index(name) :] if name in derived else []
    usable = {each.name: each for each in table.variables if each.name not in later}
    from_test_files = (table.rows > table.own_rows) & table.held_out
    return Formula.of(text, usable, ~from_test_files), table


def derive(document: Document, name: str, text: str, as_feature: bool = False) -> Document:
    """Add a derived column, or give one of that name another expression."""
    formula, table = formula_for(document, text, name)
    name, formulas = _checked_name(name), dict(document.recipe.derived)
    if name in table.by_name and name not in formulas:
        raise InputError(f"There is already a column named “{name}”.", "Give the derived one another name.")
    if len(table.variables) >= MAX_COLUMNS + 100:
        raise InputError("The table has no room for more columns.")
    recipe = replace(
        document.recipe, derived=tuple(Derivation(*each) for each in (formulas | {name: formula}).items())
    )
    is_label_changed = name in needs_of([document.label], recipe.derived)
    table = rederived(table, replace(document, recipe=recipe), but="" if is_label_changed else document.label)
    features = list(dict.fromkeys([*_features(document), *[name] * (as_feature and name != document.label)]))
    return _prepared(document, table, recipe, features, _label(document), relabel=is_label_changed)


def remove_derived(document: Document, name: str) -> Document:
    recipe, table = document.recipe, _table(document)
    users = [f"“{each.name}”" for each in recipe.derived if name in each.formula.columns]
    users += ["a condition"] * any(name in each.columns for each in recipe.conditions)
    if users or name == _label(document):
        raise InputError(
            f"“{name}” is needed by {listed(users)}."
            if users
            else f"“{name}” is the label. Choose another first."
        )
    recipe = replace(recipe, derived=tuple(each for each in recipe.derived if each.name != name))
    features = [each for each in _features(document) if each != name]
    return _prepared(document, table.only(set(table.by_name) - {name}), recipe, features, _label(document))


def set_condition(document: Document, which: Condition, text: str) -> Document:
    """Keep rows, or hold them out, by a condition. An empty one takes that back."""
    formula, table = formula_for(document, text) if text.strip() else (None, _table(document))
    met = _met(formula, table) if formula else np.zeros(len(table.rows))
    if formula and not np.isin(met[~np.isnan(met)], (0, 1)).all():
        raise InputError(
            f"“{formula.text}” is not true or false. Compare it with something, as in {formula.text} > 0."
        )
    if which == "test_where" and (formula or document.recipe.test_where):
        table = replace(table, held_out=np.where(table.rows > table.own_rows, table.held_out, met == 1))
    recipe = (
        replace(document.recipe, where=formula)
        if which == "where"
        else replace(document.recipe, test_where=formula)
    )
    prepared = _prepared(document, table, recipe, _features(document), _label(document))
    if formula and which == "test_where" and (document.why_seen or prepared.points.held_out.all()):
        raise InputError(document.why_seen or "That holds out every row, and leaves none to fit.")
    return prepared


def rename(document: Document, old: str, new: str) -> Document:
    """Rename a column wherever it is used. Further files still have it under its first name."""
    table, new, recipe = _table(document), _checked_name(new), document.recipe
    if new != old and new in table.by_name:
        raise InputError(f"There is already a column named “{new}”.")

    def named(name: str) -> str:
        return new if name == old else name

    variables = tuple(
        replace(each, name=new, heading=each.heading or old) if each.name == old else each
        for each in table.variables
    )
    table = replace(table, variables=variables, id_name=table.id_name and named(table.id_name))
    recipe = Recipe(
        tuple(Derivation(named(name), formula.renamed({old: new})) for name, formula in recipe.derived),
        *(each and each.renamed({old: new}) for each in (recipe.where, recipe.test_where)),
    )
    label, rows = _label(document), ~table.left_out
    schema = _schema(
        document, table, recipe, list(map(named, _features(document))), label and named(label), rows
    )
    case = tuple((named(name), value) for name, value in document.case)
    return replace(document, table=table, recipe=recipe, schema=schema, case=case)


def refiltered(document: Document) -> Document:
    """Apply the recipe to rows that have just been added."""
    return _prepared(document, _table(document), document.recipe, _features(document), _label(document))


def with_inputs(document: Document, rows: Ints, cells: dict[str, Floats]) -> tuple[Document, Floats]:
    """Set cells of old or new rows. Return the document with that table, and the rows' features."""
    table = whole_table(document)
    table = table.on_rows(np.union1d(table.rows, rows))
    places = table.places_of(rows)
    table = table.with_variables(
        table.by_name[name].with_cells(places, Variable(name, own)) for name, own in cells.items()
    )
    table = rederived(table, document, but=document.label)
    values = document.schema.values_of(table.by_name, places)
    if lacking := [
        name for name, own in zip(document.features, values.T, strict=True) if np.isnan(own).any()
    ]:
        raise InputError(f"“{lacking[0]}” has no value there.")
    return replace(
        document, table=table, last_row=max(document.last_row, int(table.rows.max(initial=0)))
    ), values


def _table(document: Document) -> DataTable:
    if reason := why_not_prepared(document):
        raise InputError(reason)
    return whole_table(document)


def _features(document: Document) -> list[str]:
    return [each.name for each in document.schema.columns]


def _label(document: Document) -> str | None:
    return document.schema.label.name if document.schema.label else None


def _checked_name(name: str) -> str:
    name = " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A column needs a name, of at most {LONGEST_NAME} characters.")
    return name


def _met(formula: Formula, table: DataTable) -> Floats:
    """Return 1 where a condition holds, 0 where it does not, and NaN where a gap leaves it open."""
    value = formula.evaluate("", table.by_name, len(table.rows))
    if value.numbers is None:
        raise InputError(f'“{formula.text}” is text. Compare it with something, as in {formula.text} == "…".')
    return value.numbers


def _prepared(
    document: Document,
    table: DataTable,
    recipe: Recipe,
    features: Sequence[str],
    label: str | None,
    relabel: bool = False,
) -> Document:
    if not features:
        raise InputError("At least one column must stay a feature.")
    kept, notes = _kept_rows(table, recipe, features)
    if len(kept) and not kept.any():
        raise InputError(" ".join(["No row would be left.", *notes]))
    schema = _schema(document, table, recipe, features, label, kept)
    places, is_same_label = np.flatnonzero(kept), label == _label(document) and not relabel
    classes, labels = _classes(
        document.classes if is_same_label else (), table.by_name[label] if label else None, kept
    )
    if bare := np.count_nonzero(labels == UNLABELLED) * bool(label):
        notes.append(f"No label in {plural(int(bare), 'row')}: classified, not fitted.")
    used = needs_of([*features, label or ""], recipe.derived)
    notes += [note for each in table.variables if each.name in used for note in each.notes]
    prepared = replace(
        document,
        points=Points.of(
            schema.values_of(table.by_name, places), labels, table.held_out[places], table.rows[places]
        ),
        classes=classes,
        schema=schema,
        table=replace(table, left_out=~kept),
        recipe=recipe,
        reduction=None,
        last_row=max(document.last_row, int(table.rows.max(initial=0))),
        notes=(*notes, *table.notes),
    )
    if not is_same_label:
        prepared = replace(
            prepared,
            chosen_priors=False,
            settings=replace(document.settings, costs=None, threshold=1.0),
            show=replace(document.show, posterior_of=1),
            instruments=replace(document.instruments, whitened_class=None, ghosts=(), pair=(0, 1)),
        )
    return _reframed(prepared, document, is_same_label)


def _kept_rows(table: DataTable, recipe: Recipe, features: Sequence[str]) -> tuple[Bools, list[str]]:
    kept, notes = np.ones(len(table.rows), bool), []

    def leave_out(rows: Bools, reason: str) -> None:
        if len(numbers := table.rows[rows & kept]):
            which = listed([str(row) for row in numbers[:7].tolist()], 7) if len(numbers) <= 7 else ""
            notes.append(f"Left out {plural(len(numbers), 'row')}{f' ({which})' if which else ''} {reason}.")
            kept[rows] = False

    if recipe.where:
        met = _met(recipe.where, table)
        leave_out(np.isnan(met), f"where a missing value leaves it open whether {recipe.where.text}")
        leave_out(met == 0, f"that do not meet {recipe.where.text}")
    formulas = dict(recipe.derived)
    for name in features:
        own = table.by_name[name]
        gaps = ~own.is_known if own.numbers is None else ~(np.abs(own.numbers) <= MAX_MAGNITUDE)
        if gaps.any():
            reason = (
                f"where {formulas[name].text} has no value"
                if name in formulas
                else f"with a missing value in “{name}”"
            )
            leave_out(gaps, reason)
    if recipe.test_where and (
        count := np.count_nonzero(kept & np.isnan(_met(recipe.test_where, table)) & ~table.held_out)
    ):
        notes.append(
            f"In {plural(int(count), 'row')} a missing value leaves it open whether "
            f"{recipe.test_where.text}. Such rows are fitted."
        )
    return kept, notes


def _schema(
    document: Document,
    table: DataTable,
    recipe: Recipe,
    features: Sequence[str],
    label: str | None,
    kept: Bools,
) -> Schema:
    def column(name: str, levels: tuple[str, ...] = ()) -> SourceColumn:
        own = table.by_name[name]
        return SourceColumn(name, own.position, levels, own.missing, own.heading)

    def feature(own: Variable) -> SourceColumn:
        if own.numbers is not None:
            return column(own.name)
        if len(levels := own.levels(kept)) < 2:
            raise InputError(f"“{own.name}” cannot be a feature: it has only one value in these rows.")
        return column(own.name, levels)

    def source(own: Variable) -> SourceColumn:
        """Its levels only say that it is text, and give a choice where they are few."""
        return column(
            own.name, () if own.numbers is not None else ("",) if own.is_private else own.words[:MAX_CLASSES]
        )

    needed = needs_of([*features, label or ""], recipe.derived)
    derived = tuple(each for each in recipe.derived if each.name in needed)
    sources = {name for each in derived for name in each.formula.columns} - {each.name for each in derived}
    return Schema(
        tuple(feature(table.by_name[name]) for name in features),
        column(label) if label else None,
        document.schema.width,
        derived,
        tuple(source(each) for each in table.variables if each.name in sources),
    )


def _classes(
    known: Sequence[ClassInfo], label: Variable | None, kept: Bools
) -> tuple[tuple[ClassInfo, ...], Ints]:
    """Return the classes, those that are known first, and the kept rows' labels."""
    if label is None:
        return tuple(known) or named_classes("AB"), np.full(np.count_nonzero(kept), UNLABELLED)
    classes = tuple(known)
    for level in label.levels(kept):
        if level not in [each.level for each in classes]:
            is_taken = level in [each.name for each in classes]
            *_, new = named_classes([f"{level} (2)" if is_taken else level], classes)
            classes += (replace(new, renamed_from=level * is_taken),)
    if len(classes) > MAX_CLASSES:
        raise InputError(f"That makes {len(classes)} classes; gdaviz takes at most {MAX_CLASSES}.")
    return classes or named_classes("AB"), label.places_among([each.level for each in classes])[kept]


def _reframed(document: Document, before: Document, is_same_label: bool) -> Document:
    """Keep the picture where it still shows the same two columns, and otherwise frame the new one."""

    def shown(own: Document) -> tuple[str, ...]:
        return tuple(each.name for each in own.schema.inputs) if own.in_columns else own.features

    is_alike = document.features == before.features and document.schema.derived == before.schema.derived
    follows_label = document.dimension > 2 and document.plane.kind == "fisher" and not document.in_columns
    if is_alike and not before.reduction and (is_same_label or not follows_label):
        return document
    document = replace(document, classes=tuple(replace(each, truth=None) for each in document.classes))
    curved = replace(document, plane=replace(before.plane, in_columns=True, turned=None))
    is_curved = curved.in_columns and (before.in_columns or document.dimension > 2)
    stays = (
        curved if is_curved else replace(document, plane=replace(before.plane, in_columns=False, turned=None))
    )
    if (
        len(shown(stays)) == 2
        and shown(stays) == shown(before)
        and (is_curved or not document.schema.derives_features)
    ):
        return replace(stays, instruments=replace(stays.instruments, axis=None, whitening=0.0))
    plane = replace(stays.plane, axes=(0, 1))
    if plane.kind == "features" and before.dimension > 2:
        names = [before.features[each] for each in before.plane.axes if each < before.dimension]
        first, second, *_ = [
            *dict.fromkeys([*(each for each in names if each in document.features), *document.features]),
            "",
            "",
        ]
        plane = (
            replace(plane, axes=(document.features.index(first), document.features.index(second)))
            if second
            else plane
        )
    compare = (
        "off" if document.show.compare == "planes" and document.dimension <= 2 else document.show.compare
    )
    return replace(
        document,
        plane=plane,
        show=replace(document.show, compare=compare),
        instruments=Instruments(),
        home=None,
        orientation=Orientation(),
    )
