"""gdaviz examples"""

import argparse

from gdaviz.cli.output import show
from gdaviz.files.examples import EXAMPLE_PREFIX, examples


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Any of them can be a SOURCE, as in: gdaviz fit example:iris"


def run(arguments: argparse.Namespace) -> int:
    every = examples()
    width = max(len(each.name) for each in every)
    show("\n".join(f"{EXAMPLE_PREFIX}{each.name:{width}}  {each.shows}" for each in every))
    return 0
