"""How a document's data were prepared, in sentences."""

import numpy as np

from gdaviz.model.data.expressions import Formula
from gdaviz.model.document import Document
from gdaviz.model.edits.preparing import names_in_use
from gdaviz.model.remarks import listed, plural


def preparation(document: Document) -> str:
    schema, recipe, points = document.schema, document.recipe, document.points
    names = [each.name for each in schema.columns]
    needed = names_in_use(document)
    label = f"The label is “{document.label}”" if schema.label else "There is no label"
    said = [f"{label}, and the {'feature is' if len(names) == 1 else 'features are'} {listed(names, 12)}."]
    if derived := [f"{name} = {_written(formula)}" for name, formula in recipe.derived if name in needed]:
        said.append(f"Derived: {'; '.join(derived)}.")
    if document.reduction:
        said.append(f"They were reduced to {listed(document.reduction.names, 4)}.")
    if recipe.where:
        said.append(f"Only rows where {_written(recipe.where)} were kept.")
    test = int(np.count_nonzero(points.held_out))
    left_out = int(np.count_nonzero(document.table.left_out)) if document.table else 0
    counts = [f"{plural(sum(each.count for each in points.moments.values()), 'row')} fitted"]
    counts += [
        f"{test:,} held out for testing" + (f" ({_written(recipe.test_where)})" if recipe.test_where else "")
    ] * bool(test)
    why = "by that condition or for a missing value" if recipe.where else "for a missing value"
    counts += [f"{left_out:,} left out {why}"] * bool(left_out)
    return " ".join([*said, f"{', '.join(counts)}."])


def _written(formula: Formula) -> str:
    values = ", ".join(f"{text} is {value:.6g}" for text, value in formula.summaries)
    return f"{formula.text} [{values}]" if values else formula.text
