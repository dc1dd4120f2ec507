"""Turns the table of commands into Qt's actions and menus, and keeps them up to date."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from operator import length_hint

from PySide6.QtCore import QKeyCombination, QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from gdaviz.ui.core.commands import Command, Menu
from gdaviz.ui.core.guards import contained
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.icons import icon
from gdaviz.ui.widgets.labels import tip

_ROLES = {"about": QAction.MenuRole.AboutRole, "quit": QAction.MenuRole.QuitRole}


class Actions:
    def __init__(self, window: QMainWindow, store: Store) -> None:
        self._window, self._store = window, store
        self._owner = QObject(window)  # of the actions; the window would get an event for each
        self._actions: dict[str, tuple[Command, QAction]] = {}
        self._reasons: dict[str, str | None] = {}
        # Those with keys, and those that were handed out. The rest can wait until their menu opens.
        self._in_sight: dict[str, None] = {}
        self.table: list[Menu] = []
        self.menus: dict[str, QMenu] = {}

    def fill(self, menus: Iterable[Menu]) -> None:
        """Build the actions and the menu bar, once."""
        self.table += menus
        for menu in self.table:
            self._window.menuBar().addMenu(self._menu(menu))
        self._in_sight |= {name: None for name, (command, _) in self._actions.items() if command.keys}
        self._store.changed.connect(self.refresh)
        self.refresh()

    def __getitem__(self, name: str) -> QAction:
        if name not in self._in_sight:
            self._in_sight[name] = None
            self.refresh([name])
        return self._actions[name][1]

    def __iter__(self) -> Iterator[str]:
        return iter(self._actions)

    def refresh(self, names: Iterable[str] | None = None) -> None:
        if self._store.gesture and names is None:
            return
        waiting = iter(list(self._in_sight if names is None else names))
        while length_hint(waiting):
            with contained():  # a fit that fails must not leave the rest, such as Undo, disabled
                for name in waiting:
                    self._refresh(name, *self._actions[name])

    def explain(self, keys: QKeyCombination) -> None:
        """Answer the keys of a disabled command. It may be possible by its turn; if not, that says why."""
        for name, (command, action) in self._actions.items():
            if self._reasons.get(name) and QKeySequence(keys) in action.shortcuts():
                self._run(command)

    def press(self, keys: QKeyCombination) -> None:
        """Run the command that has those keys, or say why it cannot be run."""
        for command, action in self._actions.values():
            if QKeySequence(keys) in action.shortcuts():
                self._run(command)
                return

    def run(self, name: str) -> None:
        """Run a command, or say why it cannot be run."""
        self._run(self._actions[name][0])

    def _refresh(self, name: str, command: Command, action: QAction) -> None:
        if command.checked:
            action.setChecked(command.checked(self._store))
        if command.why_not and (reason := command.why_not(self._store)) != self._reasons.get(name):
            self._reasons[name] = reason
            action.setEnabled(reason is None)
            action.setToolTip(tip(reason) if reason else _tooltip(command, action))

    def _menu(self, menu: Menu) -> QMenu:
        built = self.menus[menu.title.replace("&", "")] = QMenu(menu.title, self._window)
        built.setToolTipsVisible(True)
        names = [entry.name for entry in menu.entries if isinstance(entry, Command)]
        built.aboutToShow.connect(lambda: self.refresh(names))
        for entry in menu.entries:
            if entry is None:
                built.addSeparator()
            elif isinstance(entry, Menu):
                inner = self._menu(entry)
                if entry.is_listed:
                    built.addMenu(inner)
            else:
                built.addAction(self._action(entry))
        return built

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self._owner)
        action.setCheckable(command.checked is not None)
        action.setObjectName(command.name)
        # On macOS, Qt would otherwise move any entry that starts with a word such as "Options".
        action.setMenuRole(_ROLES.get(command.name, QAction.MenuRole.NoRole))
        if command.keys:
            action.setShortcuts(_shortcuts(command))
            self._window.addAction(action)  # so that its keys work with the menu bar hidden
        action.setToolTip(_tooltip(command, action))
        action.setWhatsThis(command.help)
        if command.icon:
            action.setIcon(icon(command.icon))
            action.setIconVisibleInMenu(False)
        action.triggered.connect(partial(self._run, command))
        self._actions[command.name] = command, action
        return action

    def _run(self, command: Command, _checked: bool = False) -> None:
        if command.interrupts:
            self._store.interrupt()
        if command.waits:
            self._wait_to_run(command)
        else:
            self._run_now(command)
        if self._store.is_busy:  # a ticked action has ticked itself, before its time
            self.refresh([command.name])

    def _wait_to_run(self, command: Command) -> None:
        store, before = self._store, self._store.choices_while_busy.copy()

        def run() -> None:
            if changed := [each for each in command.acts_on if store.choices_while_busy[each] > before[each]]:
                store.refuse(command.title, changed[0])
            else:
                self._run_now(command)

        store.when_ready(command.title, run)

    def _run_now(self, command: Command) -> None:
        if command.interrupts:
            self._store.interrupt()
        # The action's own state can be a step old: it rests during a gesture.
        if command.waits and self._store.is_busy:
            self._wait_to_run(command)
        elif command.why_not and (reason := command.why_not(self._store)):
            self._store.show_message(reason)
        else:
            self._store.turns.start(command.run)
        self.refresh()


def _shortcuts(command: Command) -> list[QKeySequence]:
    keys = [
        [QKeySequence(each)] if isinstance(each, str) else QKeySequence.keyBindings(each)
        for each in command.keys
    ]
    return list({key.toString(): key for each in keys for key in each}.values())


def _tooltip(command: Command, action: QAction) -> str:
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    return tip((command.help or action.iconText()) + (f" ({keys})" if keys else ""))
