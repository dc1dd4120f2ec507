"""What can be kept of a document when its file is read in another way."""

from dataclasses import replace

import numpy as np

from gdaviz.model.data.table import DataTable
from gdaviz.model.document import Document
from gdaviz.model.edits.points import has_hand_edits
from gdaviz.model.write_up import ReportFigure


def like_own(document: Document, fresh: Document) -> DataTable | None:
    """Return the fresh table under the document's names, or None unless it has the same rows and columns."""
    own, table = document.table, fresh.table
    if own is None or table is None or document.has_fixed_reduction:
        return None
    headings = [each.heading or each.name for each in own.variables]
    if headings != list(table.by_name) or not np.array_equal(own.rows, table.rows):
        return None
    pairs = zip(table.variables, own.variables, strict=True)
    variables = tuple(replace(new, name=old.name, heading=old.heading) for new, old in pairs)
    return replace(table, variables=variables, id_name=own.id_name)


def has_work_on_rows(document: Document) -> bool:
    """Say whether starting afresh would drop anything that the user made."""
    recipe = document.recipe
    steps = recipe.derived, recipe.conditions, recipe.groups, recipe.test_marks, document.reduction
    is_renamed = document.class_names != document.levels
    has_figures = any(isinstance(part, ReportFigure) for part in document.report.parts or ())
    return any(steps) or has_hand_edits(document) or is_renamed or has_figures or bool(document.every_kept)


def afresh(document: Document, fresh: Document) -> Document:
    """Give a fresh document what does not depend on the rows: the model, the titles and the report's text."""
    report = document.report
    if report.parts:
        report = replace(
            report, parts=tuple(each for each in report.parts if not isinstance(each, ReportFigure))
        )
    return replace(
        fresh, settings=replace(document.settings, costs=None), titles=document.titles, report=report
    )
