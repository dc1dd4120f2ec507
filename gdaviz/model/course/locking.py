"""What a question fixes, and a student therefore cannot change until it is answered."""

from collections.abc import Callable

from gdaviz.model.basics.errors import InputError
from gdaviz.model.document import Document

_FIXED: dict[str, Callable[[Document], object]] = {
    "these points": lambda document: document.points,
    "these classes and priors": lambda document: [(each.prior, each.truth) for each in document.classes],
    "these priors": lambda document: document.chosen_priors,
    "these costs": lambda document: (document.settings.costs, document.settings.threshold),
    "this case": lambda document: document.case,
}


def check_question_stands(before: Document, after: Document) -> None:
    """Raise InputError for an edit that changes what a question is about. A new probe is free to move."""
    changed = [what for what, read in _FIXED.items() if read(before) != read(after)]
    if changed:
        raise _locked(changed[0])


def check_probes_stand(before: Document, after: Document) -> None:
    """Do the same for a question that places the probe."""
    check_question_stands(before, after)
    if before.instruments.probes != after.instruments.probes:
        raise _locked("the probe where it is")


def _locked(what: str) -> InputError:
    return InputError(
        f"The question is about {what}. Answer it or show the answer, and then change anything."
    )
