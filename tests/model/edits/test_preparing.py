from dataclasses import replace

import numpy as np
import pytest

from gdaviz.files.lessons.lesson import Lesson, Step
from gdaviz.files.lessons.storing import load_lesson, save_lesson
from gdaviz.files.scene import load_scene, save_scene
from gdaviz.files.tables import parse_table
from gdaviz.files.tables.source import with_test_rows
from gdaviz.model.basics.errors import InputError
from gdaviz.model.describing.provenance import digest, preparation
from gdaviz.model.edits import classes, data, points, preparing, sharing, suggestions
from gdaviz.model.evaluation.uncertainty import group_interval
from tests.files.documents import contents, document_from_text, prepared

TEXT = """patient,a,b,c,site,kind
Ann,1,5,10,north,u
Bob,2,,20,south,u
Cy,3,7,30,north,u
Di,4,1,40,south,v
Ed,5,2,,north,v
Flo,6,4,60,south,v
Gus,7,3,70,north,w
"""


def table():
    return document_from_text(TEXT, "kind", ["a", "b"])


def rows_of(document):
    own = document.points
    names = [document.classes[label].name if label >= 0 else "" for label in own.labels]
    return dict(zip(own.rows.tolist(), zip(*own.values.T.tolist(), names, strict=True), strict=True))


def test_rows_come_and_go_with_the_gaps_of_the_features_in_use():
    document = preparing.tick(preparing.tick(table(), "c", True), "b", False)
    assert list(rows_of(document)) == [1, 2, 3, 4, 6, 7] and rows_of(document)[2] == (2, 20, "u")
    assert document.notes[0] == "Left out 1 row (row 5) with a missing value in “c”."


def test_edits_of_the_points_outlast_any_change_of_features():
    document = points.move(table(), np.array([0]), [[1.5, 5.5]])
    document = points.relabel(points.remove(document, np.array([1])), np.array([1]), 0)
    document = classes.rename(points.add(document, [9, 9], 1), 0, "first")
    document = points.hold_out(document, np.array([3]), True)
    edited = rows_of(document)
    for name, on in (("c", True), ("b", False), ("b", True), ("c", False)):
        document = preparing.tick(document, name, on)
        assert 3 not in rows_of(document)
    assert rows_of(document) == edited and document.points.rows[document.points.held_out].tolist() == [6]
    assert rows_of(preparing.tick(document, "b", False))[2] == (2, "first")


def test_text_becomes_a_feature_for_each_later_level_among_the_kept_rows():
    document = preparing.choose(table(), ["a", "kind"], "site")
    assert document.features == ("a", "kind=v", "kind=w") and rows_of(document)[7] == (7, 0, 1, "north")
    assert preparing.set_condition(document, "where", "a < 7").features == ("a", "kind=v")


def test_a_test_file_gets_the_recipe_with_the_median_of_the_first_table_s_kept_rows():
    document = preparing.derive(preparing.rename(table(), "c", "dose"), "high", "dose > median(dose)")
    document = preparing.derive(preparing.set_label(document, "high"), "ratio", "a / b", as_feature=True)
    document = preparing.set_condition(document, "where", 'site == "north"')
    tested = with_test_rows(
        document, parse_table("c,b,a,site\n31,2,8,north\n30,4,8,north\n99,1,1,south\n50,0,1,north")
    )
    assert [row for row in rows_of(tested).items() if row[0] > 7] == [
        (8, (8, 2, 4, "1")),
        (9, (8, 4, 2, "0")),
    ]
    assert preparing.set_condition(tested, "where", "").points.held_out.sum() == 3
    with pytest.raises(InputError, match="lacks “site”"):
        with_test_rows(document, parse_table("c,b,a\n36,2,8\n1,2,3"))


def test_a_renamed_class_still_takes_its_rows_from_a_test_file():
    tested = with_test_rows(classes.rename(table(), 0, "first"), parse_table("a,b,kind\n1,2,u\n3,4,v"))
    assert tested.class_names == ("first", "v", "w") and tested.points.labels[-2:].tolist() == [0, 1]


def test_a_derived_value_follows_its_column_and_cannot_be_set():
    document = preparing.derive(preparing.tick(table(), "c", True), "d", "a * c", as_feature=True)
    assert points.set_value(document, 0, 0, 3.0).points.values[0].tolist() == [3, 5, 10, 30]
    with pytest.raises(InputError, match="follows from other columns"):
        points.set_value(document, 0, 3, 3.0)
    with pytest.raises(InputError, match="needed by “e”"):
        preparing.remove_derived(preparing.derive(document, "e", "d + 1"), "d")


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda d: preparing.set_condition(d, "where", "a > 100"), "No row would be left"),
        (lambda d: preparing.set_condition(d, "where", "a"), "not true or false"),
        (lambda d: preparing.set_condition(d, "test_where", "a > 0"), "every row"),
        (lambda d: preparing.derive(d, "b", "a + 1"), "already a column"),
        (lambda d: preparing.derive(preparing.derive(d, "d", "a"), "d", "d + 1"), "no column “d”"),
        (lambda d: preparing.rename(d, "a", "site"), "already a column"),
        (lambda d: preparing.tick(preparing.tick(d, "a", False), "b", False), "must stay a feature"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_reason(edit, words):
    with pytest.raises(InputError, match=words):
        edit(table())


def test_a_lesson_holds_only_the_columns_and_the_rows_in_use(tmp_path):
    document = preparing.set_condition(replace(table(), saves_whole_table=True), "where", 'site == "north"')
    for scene, absent in (
        (document, ("Ann", "patient", '"c"', "60")),
        (table(), ("Ann", "south", "patient")),
    ):
        save_lesson(tmp_path / "a.gdalesson", Lesson(steps=(Step(scene),)))
        assert not any(word in (tmp_path / "a.gdalesson").read_text("utf-8") for word in absent)
        assert rows_of(load_lesson(tmp_path / "a.gdalesson").steps[0].scene) == rows_of(scene)


def test_a_large_table_and_a_reduced_one_are_saved_whole(tmp_path):
    rng = np.random.default_rng(1)
    lines = [
        f"r{n},{a:.3f},{b:.3f},{'' if n % 9 == 0 else n % 5},{'uv'[n % 2]}"
        for n, (a, b) in enumerate(rng.normal(size=(11_000, 2)))
    ]
    large = document_from_text("\n".join(["id,a,b,c,kind", *lines]), "kind")
    for document in (large, data.reduce(prepared(), data.first_axes(prepared(), "pca", 2, True))):
        save_scene(tmp_path / "scene.gdaviz", document)
        assert contents(load_scene(tmp_path / "scene.gdaviz")) == contents(document)


def test_text_that_would_grow_without_end_is_refused_by_its_limit():
    document = preparing.derive(table(), "d0", " + ".join(["site"] * 50))
    with pytest.raises(InputError, match="at most 1,000 characters"):
        preparing.derive(document, "d1", " + ".join(["d0"] * 50))


def test_a_point_that_is_moved_past_the_filter_stays_until_the_filter_changes():
    document = points.move(preparing.set_condition(table(), "where", "a < 5"), np.array([0]), [[9, 5]])
    assert list(rows_of(preparing.tick(document, "c", True))) == [1, 3, 4]
    assert list(rows_of(preparing.set_condition(document, "where", "a < 6"))) == [3, 4, 5]


def test_the_note_on_rows_that_the_test_condition_leaves_open_follows_hand_edits():
    def counts(document):
        return [int(note.split()[1]) for note in document.notes if "Such rows are fitted" in note]

    start = preparing.set_condition(table(), "test_where", "c == 30")
    ed = np.array([3])  # his c is missing
    assert counts(start) == [1]
    held = points.hold_out(start, ed, True)
    assert counts(held) == [] and counts(points.hold_out(held, ed, False)) == [1]
    assert counts(points.add(start, [[1, 1]], [0])) == [2]
    added = points.add(points.remove(start, ed), [[1, 1]], [0])
    assert counts(added) == [1]
    assert counts(points.remove(added, np.array([len(added.points) - 1]))) == []
    assert counts(points.remove(sharing.only_what_is_in_use(start), ed)) == []


def test_a_condition_is_not_blamed_for_rows_that_have_gaps_or_no_label():
    said = suggestions.preview_condition(table(), "where", "a < 6")
    assert said == "Keeps 5 of 7; 4 complete."
    unlabelled = points.add(table(), [[9, 1]], [-1])
    assert suggestions.preview_condition(unlabelled, "test_where", "a > 6") == "Holds out 1 of 7 rows."


def cohort():
    """Sixty people with four rows each. A third of the rows lack b."""
    rng = np.random.default_rng(0)
    rows = [
        f"p{row // 4},{rng.normal():.3f},{f'{rng.normal():.3f}' if row % 3 else ''},{'uvw'[row // 80]}"
        for row in range(240)
    ]
    return document_from_text("\n".join(["person,a,b,kind", *rows]), "kind", ["a", "b"])


@pytest.mark.parametrize("seed", range(5))
def test_rows_that_come_back_after_a_split_have_their_share_of_test_rows(seed):
    halved = data.split(preparing.set_condition(cohort(), "where", 'kind != "w"'), 0.25, seed)
    whole = preparing.tick(preparing.set_condition(halved, "where", ""), "b", False).points
    assert len(whole) == 240
    assert np.bincount(whole.labels, whole.held_out) == pytest.approx([20, 20, 20], abs=1)
    assert np.array_equal(whole.held_out[halved.points.rows - 1], halved.points.held_out)
    shared = sharing.only_what_is_in_use(halved)
    assert set(shared.recipe.test_marks.rows) <= set(halved.points.rows)


@pytest.mark.parametrize("seed", range(5))
def test_rows_that_come_back_after_a_split_stay_with_their_group(seed):
    grouped = preparing.set_groups(preparing.set_condition(cohort(), "where", 'kind != "w"'), "person")
    halved = data.split(grouped, 0.25, seed)
    whole = preparing.tick(preparing.set_condition(halved, "where", ""), "b", False).points
    assert set(whole.held_out.reshape(60, 4).sum(axis=1)) == {0, 4}
    assert whole.held_out[160:].sum() == 20


def test_the_line_tells_a_test_file_s_rows_from_those_of_a_split():
    further = parse_table("a,b,kind\n1,2,u\n2,1,v")
    assert "2 for testing (1 test file)" in digest(with_test_rows(cohort(), further)).lines[0]
    both = with_test_rows(data.split(cohort(), 0.5, 1), further)
    assert f"{both.points.test_count} for testing (2 from 1 test file)" in digest(both).lines[0]


def test_with_groups_the_test_interval_is_over_the_groups_and_test_rows_do_not_deal_the_folds():
    document = data.split(preparing.set_groups(preparing.tick(cohort(), "b", False), "person"), 0.3, 1)
    rows, fit = document.points, document.fit
    wrong = (fit.predictions.predicted != rows.labels)[rows.held_out]
    found = document.validation.assess_rows(fit, of_test=True)
    assert (
        found.group_interval == group_interval(wrong, (rows.rows[rows.held_out] - 1) // 4) != found.interval
    )
    folds = [
        [each.points.rows[fold].tolist() for fold in each.validation.split]
        for each in (document, data.remove_test_rows(document))
    ]
    assert folds[0] == folds[1]


def test_a_filter_that_keeps_every_row_moves_no_median():
    document = points.remove(preparing.derive(table(), "high", "a > median(a)"), np.array([0, 1]))
    filtered = preparing.set_condition(document, "where", "a > 0")
    assert filtered.recipe.derived == document.recipe.derived


def test_a_filter_keeps_its_median_once_the_other_rows_are_gone():
    shared = sharing.only_what_is_in_use(preparing.set_condition(cohort(), "where", "a > median(a)"))
    longer = preparing.set_condition(shared, "where", "a > median(a) and b < 99")
    assert len(longer.points) == len(shared.points)
    assert "by an earlier condition" in preparation(preparing.set_condition(shared, "where", ""))


def test_an_id_of_which_only_a_few_repeat_can_name_the_groups():
    rows = [f"s{max(row, 1)},{row * 0.37 % 2:.2f},{'uv'[row % 2]}" for row in range(20)]
    document = document_from_text("\n".join(["ID,a,kind", *rows]), "kind", ["a"])
    assert suggestions.possible_groups(document) == ["ID"]
