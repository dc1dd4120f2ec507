"""The options that say how a model is fitted. One that is not given leaves a scene's own setting."""

import argparse
from dataclasses import fields, replace
from typing import get_args

from gdaviz.cli.output import print_notes
from gdaviz.model.api import check_threshold, prior_weights
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.classifiers.protocol import normalised_priors
from gdaviz.model.document import Document
from gdaviz.model.edits import classes
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.covariances import Shrinkage, Towards, Within
from gdaviz.model.settings import Divisor, Settings

SETTINGS = tuple(each.name for each in fields(Settings))
MODEL_OPTIONS = (*SETTINGS, "priors")


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("model", "A scene's own settings hold, unless given here.").add_argument
    add("--model", type=str.lower, choices=list(MODELS), help="default: qda")
    add("--priors", metavar="equal|counts|P1,P2,…", help="in class order, normalised (default: counts)")
    add("--divisor", choices=get_args(Divisor), help="unbiased as in R (default), or mle as in scikit-learn")
    add(
        "--threshold",
        type=float,
        metavar="T",
        help="the odds that the first of two classes needs (default: 1)",
    )
    add("--axes", type=int, metavar="K", help="how many axes Fisher's model uses (default: 1)")
    add("--within", choices=get_args(Within), help="Fisher's spread within the classes (default: pooled)")
    add("--pooling", type=float, metavar="α", help="from 0, which is QDA, to 1, which is LDA")
    add(
        "--shrinkage",
        type=_shrinkage,
        metavar="γ|auto",
        help="from 0 to 1, or chosen from the data: how far covariances move to a simpler shape",
    )
    add(
        "--towards", choices=get_args(Towards), help="that shape (default: diagonal; sphere for drawn points)"
    )


def with_model_options(document: Document, arguments: argparse.Namespace) -> Document:
    given = {name: value for name in SETTINGS if (value := getattr(arguments, name)) is not None}
    saved = document.settings.as_model(arguments.model) if arguments.model else document.settings
    if arguments.shrinkage == "auto":
        saved = replace(saved, towards="diagonal")
    settings = replace(saved, **given)
    fitted = list(document.points.moments or range(len(document.classes)))
    if "threshold" in given:
        check_threshold(settings, len(fitted))
    for name, applies, needs in (
        *(
            (name, name in settings.kind.options, f"--model {model}")
            for model in MODELS
            for name in MODELS[model].options
        ),
        ("pooling", not settings.kind.pools, "--model qda"),
        ("towards", settings.shrinkage, "--shrinkage"),
    ):
        if name in given and not applies:
            print_notes([f"--{name} changes the model only with {needs}."])
    document = replace(document, settings=settings)
    if arguments.priors is None:
        return document
    if arguments.priors == "counts":
        return classes.counted_priors(document)
    chosen = dict(zip(fitted, parse_priors(arguments.priors, len(fitted)), strict=True))
    return classes.choose_priors(
        document, [chosen.get(i, 1 / len(fitted)) for i in range(len(document.classes))]
    )


def parse_priors(text: str, class_count: int) -> list[float]:
    try:
        weights: str | list[float] = "equal" if text == "equal" else [float(word) for word in text.split(",")]
    except ValueError:
        raise InputError(
            f"“{text}” is not a list of priors.", "Use --priors equal, or --priors 0.9,0.1."
        ) from None
    try:
        priors: list[float] = normalised_priors(prior_weights(weights, class_count) or ()).tolist()
    except InputError as error:
        raise InputError(str(error), "Change --priors.") from error
    return priors


def _shrinkage(text: str) -> Shrinkage:
    try:
        return "auto" if text.lower() in ("auto", "automatic") else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"“{text}” is neither a number nor auto") from None
