"""The options that say how a model is fitted. One that is not given leaves a scene's own setting."""

import argparse
from dataclasses import fields, replace
from typing import Any, get_args

from gdaviz.cli.output import print_notes
from gdaviz.model.api.arguments import check_applies, decision_settings, prior_weights, reject_settings
from gdaviz.model.basics.errors import InputError
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.classifiers.protocol import normalised_priors
from gdaviz.model.document import Document
from gdaviz.model.edits import classes, decisions
from gdaviz.model.estimation.covariances import Shrinkage, Towards, Within
from gdaviz.model.evaluation.groups import check_groups
from gdaviz.model.settings import Divisor, Settings

_DECIDING = ("cutoff", "threshold", "costs", "reject", "reject_cost")
FITTING_OPTIONS = tuple(each.name for each in fields(Settings) if each.name not in _DECIDING)
MODEL_OPTIONS = (*FITTING_OPTIONS, *_DECIDING, "priors")


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("model", "A scene's own settings hold, unless given here.").add_argument
    add("--model", type=str.lower, choices=list(MODELS), help="default: qda")
    add("--priors", metavar="equal|counts|P1,P2,…", help="in class order, normalised (default: counts)")
    add("--divisor", choices=get_args(Divisor), help="unbiased as in R (default), or mle as in scikit-learn")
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
    add("--components", type=int, metavar="M", help="the Gaussians in each class of a mixture (default: 2)")
    add("--em-steps", type=int, metavar="N", help="stop the mixture's EM after so many steps")
    add("--neighbours", "--neighbors", type=int, metavar="K", help="how many vote under knn (default: 5)")
    add(
        "--standardise",
        "--standardize",
        action=argparse.BooleanOptionalAction,
        help="scale each feature to unit variance: for knn (default: no), or for PCA (default: yes)",
    )
    add = parser.add_argument_group("decisions", "The first three are one setting.").add_argument
    add("--cutoff", type=float, metavar="P", help="the posterior that the second of two classes must exceed")
    add("--threshold", type=float, metavar="T", help="the odds that the first of two classes needs")
    add("--costs", type=_costs, metavar="'0,1;10,0'", help="of each decision, row by row, true class down")
    add(
        "--reject",
        type=float,
        metavar="LEVEL",
        help="give no class where the largest posterior is below this: --reject-cost 1−LEVEL",
    )
    add(
        "--reject-cost",
        type=float,
        metavar="R",
        help="give no class where every class is expected to cost more",
    )


def add_fold_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("cross-validation").add_argument
    add("--folds", type=int, metavar="K", help="cross-validate, with this many stratified folds")
    add("--no-shuffle", action="store_true", default=None, help="deal each class's rows out in their order")
    add("--permutations", type=int, metavar="N", help="test the error against so many shuffles of the labels")


def with_fold_options(document: Document, arguments: argparse.Namespace) -> Document:
    if arguments.folds is None and arguments.no_shuffle:
        raise InputError("Only cross-validation is shuffled.", "Add --folds, or leave out --no-shuffle.")
    folds = document.folds
    if arguments.folds is not None:
        folds = replace(folds, count=arguments.folds, shuffle=not arguments.no_shuffle)
    if arguments.permutations is not None:
        folds = replace(folds, permutations=arguments.permutations or -1)  # none at all is refused
    document = replace(document, folds=folds)
    if (groups := document.validation.groups) is not None:
        check_groups(document.points.fitted_labels, groups, document.class_names, folds.count)
    return document


def given_decisions(arguments: argparse.Namespace, model: str, class_count: int) -> dict[str, Any]:
    """Check the decision options and --priors against a model, and return the former as Settings."""
    given = decision_settings(class_count, arguments.threshold, arguments.cutoff, arguments.costs)
    given |= reject_settings(arguments.reject, arguments.reject_cost)
    check_applies(Settings(model), arguments.priors not in (None, "counts"), bool(given))
    return given


def with_model_options(document: Document, arguments: argparse.Namespace) -> Document:
    given = {name: value for name in FITTING_OPTIONS if (value := getattr(arguments, name)) is not None}
    saved = document.settings.as_model(arguments.model) if arguments.model else document.settings
    if arguments.shrinkage == "auto":
        saved = replace(saved, towards="diagonal")
    settings = replace(saved, **given)
    fitted = list(document.points.moments or range(len(document.classes)))
    deciding = given_decisions(arguments, settings.model, len(fitted))
    for name, applies, needs in (
        *(
            (name, name in settings.kind.options, f"--model {model}")
            for model in MODELS
            for name in MODELS[model].options
        ),
        ("pooling", not settings.kind.blend.pooling, "--model qda"),
        ("towards", settings.shrinkage, "--shrinkage"),
    ):
        if name in given and not applies and not (name == "standardise" and arguments.reduce):
            print_notes([f"--{name} changes the model only with {needs}."])
    costs = deciding.pop("costs") if deciding.get("costs") else None
    document = replace(document, settings=replace(settings, **deciding))
    if costs:
        document = decisions.set_costs(document, fitted, costs)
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


def _costs(text: str) -> list[list[float]]:
    """Read rows that semicolons part, of numbers that commas or spaces part."""
    rows = [row.replace(",", " ").split() for row in text.replace("−", "-").strip(" []").split(";")]
    try:
        return [[float(cell) for cell in row] for row in rows if row]
    except ValueError:
        raise argparse.ArgumentTypeError(f"“{text}” is not a matrix of costs, such as '0,1;10,0'") from None


def listed_models(text: str) -> tuple[str, ...]:
    names = tuple(text.lower().replace(",", " ").split())
    if not names or not set(names) <= set(MODELS):
        raise argparse.ArgumentTypeError(f"name some of {', '.join(MODELS)}")
    return names
