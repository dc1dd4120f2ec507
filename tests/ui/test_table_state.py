"""Any run of edits to a table, held against a plain pandas model, and saved and recovered at each step."""

import io
import os
import tempfile
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from gdaviz.figure.style import Style
from gdaviz.files.scene import load_scene, save_scene
from gdaviz.files.tables import parse_table
from gdaviz.files.tables.source import with_test_rows
from gdaviz.model.edits import classes, data, points, preparing
from gdaviz.model.edits.sharing import only_what_is_in_use
from gdaviz.ui.core.coroutines import run_here
from gdaviz.ui.core.store import Store
from gdaviz.ui.io import clipboard
from gdaviz.ui.io.recovery_copy import RecoveryCopy
from gdaviz.ui.widgets.fonts import measure
from tests.files.documents import contents, survey, survey_text

AS_READ = pd.read_csv(io.StringIO(survey_text())).set_axis(range(1, 31)).assign(test=False)
TEST_FILE = (
    "person,email,sex,consent,height,weight,pulse,group\nT1,t1,f,yes,150,50,61,A\nT2,t2,m,no,171,70,,B\n"
)
FILTERS = ("", 'consent == "yes"', "height > 160", 'group != "B"', "pulse > 66")
DERIVED = {"bulk": "weight / height", "tall": "height > 165"}
OFFERED = ("height", "weight", "pulse", "sex", "bulk")
picks = st.integers(0, 10**6)


@dataclass
class Model:
    """The table as a user thinks of it. A class is its word in the label's column."""

    frame: pd.DataFrame
    read: pd.DataFrame
    features: list
    label: str = "group"
    where: str = ""
    spared: set = field(default_factory=set)
    tall_by_hand: dict = field(default_factory=dict)
    names: dict = field(default_factory=dict)  # by label and word
    last_row: int = 30

    @property
    def whole(self):
        frame = self.frame.assign(bulk=self.frame.weight / self.frame.height)
        tall = (frame.height > 165).map({True: "1", False: "0"}).where(frame.height.notna()).astype(object)
        for row, word in self.tall_by_hand.items():
            if row in tall.index:
                tall[row] = word
        return frame.assign(tall=tall)

    def meets(self, frame):
        if not self.where:
            return pd.Series(True, frame.index)
        return frame.eval(self.where) & frame[self.where.split()[0]].notna()

    @property
    def kept(self):
        frame = self.whole
        return frame[self.meets(frame) | frame.index.isin(self.spared)].dropna(subset=self.features)

    def touch(self, rows):
        meets = self.meets(self.whole)
        self.spared = (self.spared - set(rows)) | {row for row in rows if not meets[row]}

    def set_label(self, rows, word):
        if self.label != "tall":
            self.frame.loc[rows, self.label] = word
            return
        for row in rows:
            self.tall_by_hand.pop(row, None)
            if self.whole.tall[row] != word:
                self.tall_by_hand[row] = word

    def append(self, frame):
        rows = list(range(self.last_row + 1, self.last_row + 1 + len(frame)))
        self.last_row += len(frame)
        self.frame = pd.concat([self.frame, frame.set_axis(rows).reindex(columns=self.frame.columns)])
        return rows


class Work(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        document = survey()
        for name, text in DERIVED.items():
            document = preparing.derive(document, name, text)
        self.store, self.folder = Store(Style(measure), document), tempfile.TemporaryDirectory()
        self.model = Model(
            AS_READ.astype({"group": object, "sex": object}), AS_READ.copy(), ["height", "weight"]
        )
        self.done, self.undone, self.copied = [], [], None
        self.copy = RecoveryCopy(Path(self.folder.name) / "copy")

    def teardown(self):
        self.copy.release()
        self.folder.cleanup()

    @property
    def document(self):
        return self.store.document

    def edit(self, edit, change, may_refuse=False):
        """Make an edit to the document, and if it takes, the same change to the model."""
        steps, before = len(self.store.open_document.history.done), deepcopy(self.model)
        took = self.store.apply("Edit", edit)
        assert took or may_refuse
        if took:
            change(self.model)
        if len(self.store.open_document.history.done) > steps:
            self.done.append(before)
            self.undone.clear()

    def some(self, pick):
        indices = np.flatnonzero(np.random.default_rng(pick).random(len(self.document.points)) < 0.15)
        indices = indices if len(indices) else np.array([pick % len(self.document.points)])
        return indices, self.document.points.rows[indices].tolist()

    def has_points(self):
        return len(self.document.points) > 4

    @rule(name=st.sampled_from(OFFERED))
    def tick(self, name):
        features = [each for each in self.model.features if each != name]
        features += [] if name in self.model.features else [name]
        edit = lambda now: preparing.tick(now, name, name in features)  # noqa: E731
        self.edit(edit, lambda model: setattr(model, "features", features), may_refuse=True)

    @rule(text=st.sampled_from(FILTERS))
    def keep_rows(self, text):
        def change(model):
            model.where, model.spared = text, set()

        self.edit(lambda now: preparing.set_condition(now, "where", text), change, may_refuse=True)

    @rule(name=st.sampled_from(["group", "sex", "tall"]))
    def set_label(self, name):
        def change(model):
            others = [each for each in model.features if each != name]
            model.label = name
            model.features = [
                each for each in others if name != "tall" or each not in ("height", "bulk")
            ] or others

        self.edit(lambda now: preparing.set_label(now, name), change, may_refuse=True)

    @rule()
    def rename_a_column_and_back(self):
        there = lambda now: preparing.rename(now, "weight", "mass (kg)")  # noqa: E731
        self.edit(lambda now: preparing.rename(there(now), "mass (kg)", "weight"), lambda _: None)

    @rule(pick=picks, name=st.sampled_from(["A", "B", "C", "D", "1", "Cockles"]))
    def rename_a_class(self, pick, name):
        index = pick % len(self.document.classes)
        key = self.model.label, self.document.levels[index]
        self.edit(
            lambda now: classes.rename(now, index, name), lambda model: model.names.update({key: name}), True
        )

    @rule()
    def add_a_class(self):
        self.edit(classes.add, lambda _: None)
        assert self.document.levels[-1] not in set(self.model.whole[self.model.label])

    @precondition(lambda self: len(self.document.classes) > 2)
    @rule(pick=picks)
    def remove_a_class(self, pick):
        index = pick % len(self.document.classes)
        word = self.document.levels[index]

        def change(model):
            model.frame = model.frame[model.whole[model.label] != word]
            model.names.pop((model.label, word), None)

        self.edit(lambda now: classes.remove(now, index), change)

    @precondition(has_points)
    @rule(pick=picks, choice=picks)
    def relabel(self, pick, choice):
        (indices, rows), label = self.some(pick), choice % (len(self.document.classes) + 1) - 1
        word = self.document.levels[label] if label >= 0 else None

        def change(model):
            model.set_label(rows, word)
            model.touch(rows)

        self.edit(lambda now: points.relabel(now, indices, label), change)

    @precondition(has_points)
    @rule(pick=picks, value=st.integers(50, 190))
    def type_a_value(self, pick, value):
        index = pick % len(self.document.points)
        names = [name for name in self.document.features if name in ("height", "weight", "pulse")]
        if not names:
            return
        name, row = names[pick % len(names)], int(self.document.points.rows[index])

        def change(model):
            if model.frame.loc[row, name] != value:
                model.frame.loc[row, name] = value
                model.touch([row])

        self.edit(lambda now: points.set_value(now, index, now.features.index(name), float(value)), change)

    @precondition(lambda self: set(self.model.features) <= {"height", "weight", "pulse"})
    @rule(pick=picks, value=st.integers(50, 190))
    def add_a_point(self, pick, value):
        label, features = pick % len(self.document.classes), self.document.features
        word = self.document.levels[label]

        def change(model):
            rows = model.append(pd.DataFrame([dict.fromkeys(features, float(value)) | {"test": False}]))
            model.set_label(rows, word)
            model.touch(rows)

        self.edit(lambda now: points.add(now, [value] * len(features), label), change)

    @precondition(has_points)
    @rule(pick=picks)
    def delete(self, pick):
        indices, rows = self.some(pick)
        self.edit(
            lambda now: points.remove(now, indices),
            lambda model: setattr(model, "frame", model.frame.drop(rows)),
        )

    @precondition(has_points)
    @rule(pick=picks, held_out=st.booleans())
    def hold_out(self, pick, held_out):
        indices, rows = self.some(pick)

        def change(model):
            model.frame.loc[rows, "test"] = held_out
            model.read.loc[model.read.index.isin(rows), "test"] = held_out

        self.edit(lambda now: points.hold_out(now, indices, held_out), change)

    @rule()
    def train_on_all(self):
        def change(model):
            model.frame, model.read = model.frame.assign(test=False), model.read.assign(test=False)

        self.edit(data.train_on_all, change)

    @precondition(lambda self: "sex" not in self.model.features and self.model.last_row < 40)
    @rule()
    def add_a_test_file(self):
        def change(model):
            added = pd.read_csv(io.StringIO(TEST_FILE)).assign(test=True)
            model.read = pd.concat([model.read, added.set_axis(model.append(added))])

        self.edit(lambda now: with_test_rows(now, parse_table(TEST_FILE)), change, may_refuse=True)

    @precondition(has_points)
    @rule(pick=picks, cuts=st.booleans())
    def copy_or_cut(self, pick, cuts):
        indices, rows = self.some(pick)
        self.store.select(indices)
        run_here(clipboard.copy(self.store))
        self.copied = self.model.label, self.model.whole.loc[rows]
        if cuts:
            self.delete(pick)

    @precondition(lambda self: self.copied is not None and "sex" not in self.model.features)
    @rule()
    def paste(self):
        label, copied = self.copied
        usable, steps, before = (
            copied.dropna(subset=self.model.features),
            len(self.done),
            deepcopy(self.model),
        )
        run_here(clipboard.paste(self.store, None))
        if len(usable):
            rows = self.model.append(usable)
            if label == self.model.label == "tall":
                for row, word in zip(rows, usable.tall, strict=True):
                    self.model.set_label([row], word if isinstance(word, str) else None)
            self.model.touch(rows)
            self.done.append(before)
            self.undone.clear()
        assert len(self.store.open_document.history.done) == steps + bool(len(usable))

    @precondition(lambda self: points.has_hand_edits(self.document))
    @rule()
    def go_back_to_the_rows_as_read(self):
        def change(model):
            model.frame = model.read.astype({"group": object, "sex": object})
            model.spared, model.tall_by_hand = set(), {}

        self.edit(points.restore_rows, change)

    @precondition(lambda self: self.done)
    @rule()
    def undo(self):
        self.store.undo()
        self.undone.append(self.model)
        self.model = self.done.pop()

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        self.store.redo()
        self.done.append(self.model)
        self.model = self.undone.pop()

    @invariant()
    def the_points_are_the_model_s(self):
        document, model = self.document, self.model
        kept, own = model.kept, document.points
        assert sorted(preparing.feature_columns(document)) == sorted(model.features)
        if "sex" in model.features:  # its levels were settled when the columns were last chosen
            kept = kept[kept.sex.isin(next(each.levels for each in document.schema.columns if each.levels))]
        assert own.rows.tolist() == kept.index.tolist()
        for name, values in zip(document.features, own.values.T, strict=True):
            column, _, level = name.partition("=")
            assert (
                values.tolist() == (kept[column] == level if level else kept[column]).astype(float).tolist()
            )
        words = [document.levels[label] if label >= 0 else None for label in own.labels]
        assert words == [word if isinstance(word, str) else None for word in kept[model.label]]
        assert own.held_out.tolist() == kept.test.tolist()
        for each in document.classes:
            assert each.name == model.names.get((model.label, each.level), each.name)
        for name in ("person", "email"):
            assert document.cells(own.rows)[name].cells(np.arange(len(own))) == kept[name].fillna("").tolist()

    @invariant()
    def it_is_saved_and_recovered_whole(self):
        document, path = self.document, Path(self.folder.name) / "scene.gdaviz"
        save_scene(path, document)
        assert contents(load_scene(path)) == contents(document)
        self.copy.write(document, "work", None)
        assert contents(self.copy.read_document(self.copy.read_index())) == contents(document)

    @invariant()
    def what_is_in_use_has_the_same_points_and_no_name(self):
        document, path = self.document, Path(self.folder.name) / "shared.gdaviz"
        save_scene(path, only_what_is_in_use(document))
        shared = load_scene(path)
        assert "Name" not in path.read_text("utf-8") and "example.org" not in path.read_text("utf-8")
        assert np.array_equal(shared.points.values, document.points.values)
        names = [
            [each.class_names[label] for label in each.points.labels if label >= 0]
            for each in (shared, document)
        ]
        assert names[0] == names[1] and np.array_equal(shared.points.held_out, document.points.held_out)


def test_no_run_of_edits_loses_or_invents_anything(qapp):
    run_state_machine_as_test(
        Work,
        settings=settings(
            max_examples=int(os.environ.get("GDAVIZ_STATE_RUNS", "12")),
            stateful_step_count=30,
            derandomize=True,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
