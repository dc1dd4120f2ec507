"""One clean table, saved again in many ways at once, always reads the same."""

import random

import pytest

from tests.files.tables.helpers import opened, rows_of, workbook


def resave(seed):
    """The bytes of a file, and the rows and feature names that it should give."""
    chance = random.Random(seed)

    def sometimes(share=0.3):
        return chance.random() < share

    delimiter = chance.choice([",", ", ", ";", "\t", " ", "   ", "|", "sheet"])
    spaced = not delimiter.strip(" ")
    classes = chance.choice([["A", "B"], ["oak", "red elm", "None"], ["0", "1"], ["Käfer", "Möwe"]])
    width, count, digits = chance.randint(1, 4), chance.choice([8, 12, 40]), chance.choice([1, 2, 4])
    rows = [
        [round(chance.gauss(0, 30), digits) for _ in range(width)] + [classes[row % len(classes)]]
        for row in range(count)
    ]
    names = ["length", "mass (g)", "x3", "Höhe"][:width]
    has_header, label_first = sometimes(0.7), sometimes()
    comma, quote_all = sometimes(), sometimes(0.2)
    lines = [[*names, "class"]] * has_header + rows
    lines = [[line[-1], *line[:-1]] if label_first else list(line) for line in lines]
    if has_header and sometimes():
        lines = [[number or chance.choice(["", "Id", "No."]), *line] for number, line in enumerate(lines)]
    above = chance.choice([[], [], [["Results of May 2024"], []], [["# exported, by hand"]], [["Trees"]]])
    if sometimes():
        lines.insert(chance.randrange(1, len(lines)), [])
    if delimiter == "sheet":
        return workbook(Data=above + lines), rows, names if has_header else None

    def spell(cell):
        text = str(cell).replace(".", ",") if comma and isinstance(cell, float) else str(cell)
        needs_quotes = (" " in text or not text) if spaced else delimiter[0] in text
        return f'"{text}"' if quote_all or needs_quotes else text

    ending = delimiter * sometimes(0.2)
    written = [" ".join(line) for line in above] + [
        delimiter.join(map(spell, line)) + ending for line in lines
    ]
    text = chance.choice(["\n", "\r\n", "\r"]).join(written + [""] * chance.randint(0, 2))
    return text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"])), rows, names if has_header else None


@pytest.mark.parametrize("batch", range(4))
def test_the_same_rows_come_back(tmp_path, one_process, batch):
    for seed in range(100 * batch, 100 * batch + 100):
        file, rows, names = resave(seed)
        data = opened(tmp_path, file)
        assert rows_of(data) == rows, seed
        assert names is None or list(data.schema.features) == names, seed
