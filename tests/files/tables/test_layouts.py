"""Classes that are not in a column of their own, within one text or sheet."""

import random
from dataclasses import replace
from itertools import zip_longest

import pytest

from gdaviz.files.tables import TableQuestion, choose_roles, parse_table, with_labels
from gdaviz.model.basics.errors import InputError
from gdaviz.model.describing.provenance import digest
from tests.files.tables.helpers import (
    csv_of,
    dataset,
    labelled,
    matched,
    notes_of,
    points,
    read_as,
    rows_of,
    table_of,
    workbook,
)

NAMES = ["len", "wid", "mass", "depth"]
CLASSES = points()
ROWS = labelled(CLASSES)


def under_headings(classes, names, chance):
    style = chance.choice(["{}", "{}:", "# {}", "--- {} ---"])
    header, gap = chance.choice(["none", "top", "each", "first"]), chance.choice([[], [[]]])
    lines = [names] * (header == "top")
    for place, (name, matrix) in enumerate(classes.items()):
        has_names = header == "each" or (header == "first" and not place)
        lines += [style.format(name).split(" ") if chance.spaced else [style.format(name)]]
        lines += [names] * has_names + matrix.tolist() + gap
    return lines


def side_by_side(classes, names, chance):
    gap = [""] * (not chance.spaced and chance.random() < 0.5)
    repeat, width = chance.random() < 0.3, len(names)
    titles = [cell for name in classes for cell in [name, *[name if repeat else ""] * (width - 1), *gap]]
    rows = zip_longest(*(matrix.tolist() for matrix in classes.values()), fillvalue=[""] * width)
    filler = "NA" if chance.spaced else ""
    body = [[filler if cell == "" else cell for part in row for cell in part] for row in rows]
    body = [
        [cell for at in range(0, len(row), width) for cell in [*row[at : at + width], *gap]] for row in body
    ]
    return [[title for title in titles if title or not chance.spaced], [*names, *gap] * len(classes), *body]


def in_columns(classes, names, chance):
    *features, label = zip(*labelled(classes), strict=True)
    lines = [[name, *values] for name, values in zip(names, features, strict=True)]
    lines.insert(chance.choice([0, len(lines)]), [chance.choice(["class", "tree"]), *label])
    if chance.random() < 0.3:
        return [line[1:] for line in lines]
    return [["sample", *(f"s{at}" for at in range(len(label)))]] * (chance.random() < 0.5) + lines


def one_hot(classes, names, chance):
    prefix, (yes, no) = chance.choice(["", "tree_"]), chance.choice([(1, 0), ("TRUE", "FALSE"), (1, -1)])
    lines = [[names, [prefix + name for name in classes]]]
    lines += [[row, [yes if own == name else no for name in classes]] for *row, own in labelled(classes)]
    is_first = chance.random() < 0.3
    return [marks + values if is_first else values + marks for values, marks in lines]


def fill_down(classes, names, chance):
    lines = [[chance.choice(["group", "tree"]), *names]] * (chance.random() < 0.7)
    for name, matrix in classes.items():
        lines += [[name if not at else "", *row] for at, row in enumerate(matrix.tolist())]
    return lines


WRITERS = {
    "headings": under_headings,
    "side-by-side": side_by_side,
    "columns": in_columns,
    "one-hot": one_hot,
    "fill-down": fill_down,
}


def written(layout, seed):
    """The bytes of a file in that layout, and the rows that it should give."""
    chance = random.Random(seed)
    delimiter = chance.choice([",", ";", "\t", " ", "sheet"])
    chance.spaced = delimiter == " "
    sizes = [chance.choice([5, 8, 20]) for _ in range(chance.randint(2, 4))]
    classes = points(seed, sizes, chance.randint(2, 4), chance.choice([0, 1, 1, 2]))
    lines = WRITERS[layout](classes, NAMES[: classes["ash"].shape[1]], chance)
    lines = chance.choice([[], [], [["Leaves"], []]]) + lines
    if delimiter == "sheet":
        return workbook(Data=lines), labelled(classes)
    width = max(map(len, lines)) * (not chance.spaced and chance.random() < 0.5)  # as a spreadsheet saves it
    mark = "," if delimiter == ";" else "."
    cells = [[str(cell).replace(".", mark) for cell in line] + [""] * (width - len(line)) for line in lines]
    return "".join(delimiter.join(line) + "\r\n" for line in cells).encode(), labelled(classes)


@pytest.mark.parametrize("layout", WRITERS)
def test_a_layout_is_read_when_it_is_named_and_else_found_or_asked_about(tmp_path, one_process, layout):
    asked = 0
    for seed in range(80):
        file, rows = written(layout, seed)
        for given in (layout, None):
            table = table_of(tmp_path, file, layout=given)
            try:
                roles = choose_roles(table)
            except TableQuestion:  # what is offered must be right, but for which column is the label
                names = [column.cell(0) for column in table.columns]
                roles, asked = (
                    choose_roles(replace(table, ambiguity=None), str(names.index("ash") + 1)),
                    asked + 1,
                )
            assert rows_of(read_as(table, roles)) == rows, seed
    assert asked <= 8


def lines_of(name, end="\n", gap=" "):
    return "".join(gap.join(map(str, row)) + end for row in CLASSES[name].tolist())


ASH, ELM = lines_of("ash"), lines_of("elm")


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("Class 1", "Class 2", ("Class 1", "Class 2")),
        ("Trees of the north wood", "Trees of the south wood", None),
        ("Class 1 6", "Class 2 6", None),
        ("1", "2", ("1", "2")),
        ("6", "6", ("1", "2")),  # the sizes
        ("% red oak", "% elm", ("red oak", "elm")),
        ("len wid\n\nGroup A", "Group B", ("Group A", "Group B")),
    ],
)
def test_headings_name_their_classes(first, second, names):
    ash, elm = names or (first, second)
    assert rows_of(dataset(f"{first}\n{ASH}{second}\n{ELM}")) == labelled(
        {ash: CLASSES["ash"], elm: CLASSES["elm"]}
    )


def test_blocks_as_r_prints_them():
    def block(name):
        return f"${name}\n len wid\n" + "".join(
            f"{at} {line}\n" for at, line in enumerate(lines_of(name).splitlines(), 1)
        )

    data = dataset(f"{block('ash')}\n{block('elm')}")
    assert (data.schema.features, rows_of(data)) == (("len", "wid"), ROWS)


def test_a_heading_may_share_its_line_with_the_column_names():
    lines = [
        line
        for name, matrix in CLASSES.items()
        for line in [[name, "len", "wid"], *(["", *row] for row in matrix.tolist())]
    ]
    data = dataset(csv_of("", lines))
    assert (data.schema.features, rows_of(data)) == (("len", "wid"), ROWS)


def test_means_under_each_block_are_no_points():
    blocks = (f"{name}\n" + csv_of("", (["", *row] for row in CLASSES[name].tolist())) for name in CLASSES)
    assert rows_of(dataset(",len,wid\n" + "Mean,11.1,12.2\n".join([*blocks, ""]))) == ROWS


@pytest.mark.parametrize("remark", ["# second day", "second day", "len,wid,kind"])
def test_remarks_among_labelled_rows_are_no_headings(remark):
    mixed = ROWS[::2] + ROWS[1::2]
    text = "# first day\n" + csv_of("len,wid,kind", mixed[:6]) + f"{remark}\n" + csv_of("", mixed[6:])
    assert rows_of(dataset(text)) == mixed


def test_headings_above_rows_with_codes_of_their_own_are_asked_about():
    rows = [[*row[:2], at % 2] for at, row in enumerate(ROWS)]
    text = "Day 1\n" + csv_of("", rows[:6]) + "Day 2\n" + csv_of("", rows[6:])
    with pytest.raises(TableQuestion, match="“Day 1” and “Day 2” could name the classes"):
        dataset(text)
    assert dataset(text, layout="rows").class_names == ("0", "1")


def test_blocks_of_rows():
    data = dataset(ASH + ELM, layout="blocks:6, 6")
    assert rows_of(data) == labelled({"1": CLASSES["ash"], "2": CLASSES["elm"]})
    with pytest.raises(TableQuestion, match="blocks of 6 and 6") as caught:
        dataset(f"{ASH}\n{ELM}")
    assert "--layout blocks:6,6" in caught.value.option
    with pytest.raises(TableQuestion, match="No column") as caught:
        dataset(ASH + ELM)
    assert "--layout" in caught.value.option


def test_a_row_with_a_gap_keeps_its_place_in_the_blocks():
    data = dataset("1.5,2\nNA,3\n2.5,4\n7.5,8\n9.5,9\n", layout="blocks:3,2")
    assert [row[2] for row in rows_of(data)] == ["1", "1", "2", "2"]


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ("blocks:5,5", "add up to 10 rows, but .* has 12"),
        ("blocks", "number of rows"),
        ("blocks:12", "number of rows"),
        ("blocks:0,12", "number of rows"),
        ("diagonal", "no layout"),
        ("headings", "no headings"),
        ("one-hot", "no 0/1 columns"),
        ("fill-down", "no column of classes"),
        ("per-sheet", "only one"),
    ],
)
def test_a_layout_that_does_not_fit_says_why(layout, cause):
    with pytest.raises(InputError, match=cause) as caught:
        dataset(ASH + ELM, layout=layout)
    assert "--layout" in caught.value.option


BESIDE = [[*ash, *elm] for ash, elm in zip(*(matrix.tolist() for matrix in CLASSES.values()), strict=True)]


@pytest.mark.parametrize("header", ["ash_len,ash_wid,elm_len,elm_wid", "len ash,wid ash,len elm,wid elm"])
def test_classes_may_be_part_of_the_column_names(header):
    counted = [[a, 3 + at % 3, b, 4 + at % 2] for at, (a, _, b, _) in enumerate(BESIDE)]
    with pytest.raises(TableQuestion, match="side by side: “ash” and “elm”"):
        dataset(csv_of(header, counted))
    data = dataset(csv_of(header, BESIDE), layout="side-by-side")
    assert (data.schema.features, rows_of(data)) == (("len", "wid"), ROWS)


def test_groups_may_share_a_column_of_row_numbers_and_have_numbers_for_names():
    text = ",1,,2,\n" + csv_of("No.,len,wid,len,wid", ([at, *row] for at, row in enumerate(BESIDE, 1)))
    assert rows_of(dataset(text)) == labelled({"1": CLASSES["ash"], "2": CLASSES["elm"]})


@pytest.mark.parametrize(
    "text",
    [
        "ash,,elm,,\n" + csv_of("leaf len,leaf wid,leaf len,leaf wid,seen", ([*row, ""] for row in BESIDE)),
        "ash,,elm,,\n" + csv_of("len,wid,len,wid,day", ([*row, 3 + at % 3] for at, row in enumerate(BESIDE))),
        ",ash,,elm,\n" + csv_of("no,len,wid,len,wid", [*([1, *row] for row in BESIDE), ["Mean", 1, 2, 3, 4]]),
        "ash,,elm,\nlen,wid,len,wid\n" + csv_of("cm,across,cm,cm", BESIDE),
        "leaf ash elm\nlen wid len wid\n" + csv_of("", ([1, *row] for row in BESIDE)).replace(",", " "),
    ],
    ids=["a spare name", "a further column", "means", "units", "spaces"],
)
def test_what_surrounds_the_groups_is_left_out(text):
    assert rows_of(dataset(text)) == ROWS


def test_a_column_that_is_in_no_group_is_named():
    table = parse_table("ash,,elm,,\n" + csv_of("len,wid,len,wid,day", ([*row, 3.5] for row in BESIDE)))
    data = read_as(table, choose_roles(table))
    assert "“day”" in notes_of(data) and digest(data.document).lines[0].endswith("left out “day”")


def test_a_row_of_alternating_labels_is_no_row_of_names():
    mixed = [row for pair in zip(ROWS[:6], ROWS[6:], strict=True) for row in pair]
    lengths, widths, trees = zip(*mixed, strict=True)
    assert rows_of(dataset(csv_of("", [["class", *trees], ["len", *lengths], ["wid", *widths]]))) == mixed


def test_one_column_a_class_is_one_feature():
    text = "ash,elm\n1.5,4.5\n2.5,5.5\n3.5,6.5\n2.25,\n"
    with pytest.raises(TableQuestion, match="side by side"):
        dataset(text)
    assert rows_of(dataset(text, layout="side-by-side"))[3:5] == [[2.25, "ash"], [4.5, "elm"]]


def test_a_long_table_that_is_folded_keeps_its_own_label():
    mixed = ROWS[::2] + ROWS[1::2]
    text = csv_of("len,wid,tree,len,wid,tree", (a + b for a, b in zip(mixed[:6], mixed[6:], strict=True)))
    assert rows_of(dataset(text)) == mixed


@pytest.mark.parametrize("place", [0, 4])
def test_groups_of_features_beside_a_label_are_no_classes(place):
    titles, names = ["Sepal", "", "Petal", ""], ["len", "wid", "len", "wid"]
    lines = [titles, names, *map(list, BESIDE)]
    for line, cell in zip(lines, ["", "species", *"aaabbb"], strict=True):
        line.insert(place, cell)
    data = dataset(csv_of("", lines))
    assert (data.class_names, data.values.tolist()) == (("a", "b"), BESIDE)


def test_rows_that_spaces_cannot_line_up_are_asked_about():
    with pytest.raises(TableQuestion, match="spaces cannot show"):
        dataset("ash elm\nx y x y\n1.5 2 3 4.5\n2.5 3 5 6.5\n3.5 1 4 5.5\n      7 8.5\n")


def test_a_class_in_each_row_is_asked_about():
    with pytest.raises(TableQuestion, match="one point in each column") as caught:
        dataset(csv_of("", [["len", *CLASSES["ash"][:, 0]], ["wid", *CLASSES["ash"][:, 1]]]))
    assert "--layout columns" in caught.value.option


def test_many_genes_with_the_classes_in_the_last_row():
    genes = points(1, (5, 5), 300)
    *features, label = zip(*labelled(genes), strict=True)
    text = csv_of("", [*([f"g{at}", *values] for at, values in enumerate(features)), ["class", *label]])
    assert rows_of(dataset(text)) == labelled(genes)


def test_a_wide_table_with_a_label_stays_as_it_lies():
    rows = [[*row[:-1], str(int(row[-1] == "elm"))] for row in labelled(points(2, (4, 4), 60))]
    assert rows_of(dataset(csv_of("", rows))) == rows


DUMMIES = [[*row[:2], *(int(at % 3 == k) for k in range(3)), row[2]] for at, row in enumerate(ROWS)]


@pytest.mark.parametrize("label", ["class", "tree"])
def test_dummy_features_are_no_classes(label):
    assert rows_of(dataset(csv_of(f"len,wid,clay,loam,sand,{label}", DUMMIES))) == DUMMIES


def test_dummies_after_another_possible_label_are_asked_about():
    with pytest.raises(TableQuestion, match="just one of “clay”, “loam” and “sand”"):
        dataset(csv_of("tree,len,wid,clay,loam,sand", ([row[-1], *row[:-1]] for row in DUMMIES)))


def test_one_class_against_the_rest_leaves_out_the_other_classes_columns():
    text = csv_of("len,wid,clay,loam,sand", (row[:-1] for row in DUMMIES))
    assert dataset(text, label="clay", layout="rows").schema.features == ("len", "wid")


def test_a_row_in_no_class_is_unlabelled_and_one_in_two_is_refused():
    text = "x,a,b\n1.5,1,0\n2.5,0,1\n3.5,0,0\n"
    assert rows_of(dataset(text, layout="one-hot")) == [[1.5, "a"], [2.5, "b"], [3.5, None]]
    with pytest.raises(InputError, match="Row 4 is in more than one class"):
        dataset(text + "4.5,1,1\n", layout="one-hot")


@pytest.mark.parametrize("slip", ["NaN", "inf", "about 9"])
def test_a_slip_in_the_row_that_names_the_class_costs_only_that_row(slip):
    rows = [[row[2] if at % 6 == 0 else "", row[0] if at else slip, row[1]] for at, row in enumerate(ROWS)]
    assert rows_of(dataset(csv_of("group,len,wid", rows))) == ROWS[1:]


def test_a_few_labels_in_each_class_are_not_filled_down():
    rows = [[row[2] if at % 6 < 2 else "", *row[:2]] for at, row in enumerate(ROWS)]
    data = dataset(csv_of("class,len,wid", rows))
    assert data.labels.tolist() == [0, 0, -1, -1, -1, -1, 1, 1, -1, -1, -1, -1]
    assert "No label in 8 rows" in notes_of(data)


def test_a_sparse_last_column_is_asked_about():
    rows = [[*row[:2], row[2] if at % 6 == 0 else ""] for at, row in enumerate(ROWS)]
    with pytest.raises(TableQuestion, match="empty in most rows"):
        dataset(csv_of("len,wid,tree", rows))
    assert rows_of(dataset(csv_of("len,wid,tree", rows), layout="fill-down")) == ROWS


@pytest.mark.parametrize("gap", [",", "\t", " "])
@pytest.mark.parametrize("names", [("ash", "elm"), ("1", "2")])
def test_a_header_may_lack_the_first_name(gap, names):
    rows = labelled(dict(zip(names, CLASSES.values(), strict=True)))
    data = dataset(csv_of("len,wid", ([row[2], *row[:2]] for row in rows)).replace(",", gap))
    assert (data.schema.features, rows_of(data)) == (("len", "wid"), rows)


def test_a_header_that_names_the_label_lacks_no_first_name():
    with pytest.raises(TableQuestion, match="names 3 columns"):
        dataset("class,x,y\nA,1,5,2\nB,3,5,4\nA,2,5,1\n")


def test_a_header_may_lack_the_last_name():
    data = dataset(csv_of("len,wid", ROWS))
    assert (data.schema.features, rows_of(data)) == (("len", "wid"), ROWS)


def test_a_header_of_numbers_that_is_unlike_the_rows_is_asked_about():
    text = csv_of("0,0,1", ([*row[:2], int(row[2] == "elm")] for row in ROWS))
    with pytest.raises(TableQuestion, match="unlike the rest"):
        dataset(text)
    assert [len(dataset(text, header=header).rows) for header in (True, False)] == [12, 13]


def test_a_test_table_is_read_in_the_layout_that_gives_the_fitted_classes():
    fitted = dataset(csv_of("len,wid,class", ROWS))
    for text in ("ash,,elm,\n" + csv_of("len,wid,len,wid", BESIDE), f"ash\n{ASH}elm\n{ELM}"):
        assert rows_of(matched(parse_table(text), fitted.schema, fitted.class_names)) == ROWS


def test_dummies_stay_features_in_new_points_and_beside_a_file_of_labels():
    fitted = dataset(csv_of("len,wid,clay,loam,sand,class", DUMMIES))
    bare = parse_table(csv_of("len,wid,clay,loam,sand", (row[:-1] for row in DUMMIES)))
    assert bare.options.layout == "one-hot"
    assert matched(bare, fitted.schema, fitted.class_names).values.tolist() == fitted.values.tolist()
    assert with_labels(bare, parse_table("a\nb\n" * 6)).names == [
        "len",
        "wid",
        "clay",
        "loam",
        "sand",
        "label",
    ]


def test_a_file_of_labels_may_have_one_column_a_class():
    table = with_labels(parse_table(ASH), parse_table("1 0 0\n0 1 0\n0 0 1\n" * 2))
    assert [table.columns[-1].cell(row) for row in range(6)] == list("123123")
