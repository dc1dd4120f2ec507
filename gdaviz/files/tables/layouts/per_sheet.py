"""One class in each sheet, matrix or file."""

from dataclasses import replace

from gdaviz.files.tables.content.names import name_parts
from gdaviz.files.tables.content.table import Ambiguity, Table
from gdaviz.files.tables.judging.labelling import Evidence
from gdaviz.files.tables.layouts.parts import Part
from gdaviz.files.tables.layouts.stacking import offered, own_label, stack, stack_classes
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.basics.wording import quoted, quoted_list
from gdaviz.model.data.variables import name_key

# Words in the titles of tables that stand beside classes. The second kind can also name a class.
_NO_CLASS = {"all", "summary", "stats", "grid", "xnew", "mu", "mean", "means", "sigma", "cov", "covariance"}
_NO_CLASS_IF_SHORT = {"new", "unknown", "unknowns", "query", "results"}


def class_parts(parts: list[Part], tries: int) -> list[Part]:
    """Return the parts that could be one class each: those with the columns of one of the first few."""
    possible = [
        p for p in parts[: 2 * MAX_CLASSES] if _NO_CLASS.isdisjoint(name_parts(p.title)) and p.has_numbers
    ]
    for model in possible[:tries]:
        alike = [part for part in possible if model.columns_in(part)]
        longest = max(part.table.row_count for part in alike)
        alike = [part for part in alike if not _is_minor(part, longest)]
        training = [part for part in alike if part.role != "test"]
        stems = {name_key(part.stem) for part in training}
        if len(training) > 1:
            return [part for part in alike if name_key(part.stem) in stems]
        # "Control" and "Test" may be two classes, but X and Xtest are not.
        is_pair = len(alike) == 2 and [part.role for part in training] == [""]
        if is_pair and training[0].evidence <= Evidence.WEAK and not all(part.stem for part in alike):
            return alike
    return []


def per_sheet(name: str, every: list[Part], noun: str) -> Table:
    """Take each part as a class, leaving out only those that are plainly something else."""
    parts = class_parts(every, 3) or [part for part in every if part.has_numbers]
    if len(parts) < 2:
        raise InputError(f"{quoted(name)} has fewer than two tables of numbers.", "Change --layout.")
    return _with_note(as_classes(name, parts, noun)[0], parts, every)


def infer_per_sheet(name: str, parts: list[Part], every: list[Part], noun: str) -> Table:
    """Take parts with the same columns as classes, and ask if anything speaks for another reading."""
    table, evidence, _ = as_classes(name, parts, noun)
    shortest = min(part.table.row_count for part in parts)

    def is_odd(part: Part) -> bool:
        """Say whether a part that was left out could be the data, or one more class."""
        if part.evidence > Evidence.CODES:
            return True
        if part.role or not _NO_CLASS.isdisjoint(name_parts(part.title)):
            return False
        return not part.is_readable or (2 * part.table.row_count >= shortest and len(part.table.columns) > 1)

    table = _with_note(table, parts, every)
    titles = quoted_list([part.title for part in sorted(parts, key=lambda part: part.place)], 4)
    question = f"{titles} have the same columns, so each {noun} could be a class."
    if odd := list(filter(is_odd, _left_out(parts, every))):
        question += f" But there is also {quoted(odd[0].title)}."
    if all(part.sheet.turn and part.table.row_count < len(part.table.columns) for part in parts):
        option = "Give --layout columns if a point is a column, or --layout per-sheet if it is a row."
        message = f"{titles} could be one class each, with a point in each row or in each column."
        return replace(table, ambiguity=Ambiguity(message, option, "Choose the layout that fits."))
    is_sure = evidence <= Evidence.WEAK and not odd and all(part.stem for part in parts)
    return offered(table, question, is_sure)


def as_classes(name: str, parts: list[Part], noun: str) -> tuple[Table, Evidence, int | None]:
    """Stack one class a part; train_a and test_a are one. Also rate any other label, and give its place."""
    parts = sorted(parts, key=lambda part: part.place)
    training = [part for part in parts if part.role != "test"]
    stems = {name_key(part.stem): part.stem for part in training}
    tests = [part for part in parts if part.role == "test" and name_key(part.stem) in stems]
    has_stems = len(stems) == len(training) > 1 and all(stems) and len(tests) + len(training) == len(parts)

    def stacked(chosen: list[Part]) -> Table:
        titled = [(stems[name_key(part.stem)] if has_stems else part.title, part.table) for part in chosen]
        return stack_classes(name, titled, noun)

    table = stacked(training if has_stems else parts)
    # Made-up names such as a1 and a2 are those of one class's matrix.
    table = table.renamed(column.name if column.named else "" for column in table.columns)
    table = table.with_options(layout="per-sheet", sheet=None)
    evidence, position = own_label(table, parts[0].table.label)
    if has_stems and tests:
        table = stack(name, [("train", table), ("test", stacked(tests))], "set")
    return table, evidence, position


def _is_minor(part: Part, longest: int) -> bool:
    """Say whether a short part is a covariance matrix, or a few points to classify."""
    rows = part.table.row_count
    is_square = part.sheet.is_typed and rows == len(part.table.columns)
    return 3 * rows < longest and (is_square or not _NO_CLASS_IF_SHORT.isdisjoint(name_parts(part.title)))


def _left_out(parts: list[Part], every: list[Part]) -> list[Part]:
    others = [part for part in every if part not in parts]
    return [part for part in others if part.has_numbers or (not part.is_readable and not part.is_empty)]


def _with_note(table: Table, parts: list[Part], every: list[Part]) -> Table:
    if not (titles := [part.title for part in _left_out(parts, every)]):
        return table
    table = replace(table, dropped=(*table.dropped, *titles))
    return table.with_note(f"Took no class from {quoted_list(titles)}.")
