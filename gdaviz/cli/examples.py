"""gdaviz examples"""

import argparse

from gdaviz.files.examples import EXAMPLE_PREFIX, examples


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Any of them can be a SOURCE, as in: gdaviz fit example:iris"


def run(arguments: argparse.Namespace) -> int:
    every = examples()
    width = max(len(each.name) for each in every)
    for each in every:
        print(f"{EXAMPLE_PREFIX}{each.name:{width}}  {each.shows}")
    return 0
