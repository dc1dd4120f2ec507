"""The order of the menus. Each feature only names the group that its commands are in."""

from collections.abc import Iterable

from gdaviz.ui.core.commands import Command, Menu, MenuGroup

# Each menu's sections, which separators part, and each section's groups.
MENU_BAR: dict[str, tuple[tuple[str, ...], ...]] = {
    "&File": (
        ("new", "new with one feature", "new window", "open", "open pictures"),
        ("save",),
        ("export", "export comparison"),
        ("close",),
    ),
    "&Edit": (
        ("undo",),
        ("clipboard",),
        ("select", "escape", "clear", "clear writing"),
        ("tools", "classes"),
    ),
    "&Data": (
        ("samples",),
        ("truth",),
        ("table", "selection", "reduction", "end selection", "pictures"),
        ("test rows",),
        ("kept results",),
    ),
    "&Model": (
        ("models",),
        ("priors", "decisions"),
        ("whitening", "axis", "estimates"),
        ("pinned boundary", "probe"),
        ("report", "notes", "case"),
    ),
    "&View": (
        ("views", "report figure"),
        ("zoom",),
        ("layers",),
        ("roc", "cards"),
        ("appearance",),
    ),
    "&Lessons": (
        ("gallery",),
        ("playing",),
        ("writing",),
    ),
    "&Help": (
        ("manual",),
        ("about",),
    ),
}


def menus(groups: Iterable[MenuGroup]) -> list[Menu]:
    """Gather the groups into the menus. Every group must have its place."""
    waiting, found = dict(groups), []
    for title, sections in MENU_BAR.items():
        entries: list[Command | Menu | None] = []
        for section in sections:
            if entries:
                entries.append(None)
            entries += (entry for name in section for entry in waiting.pop(name))
        found.append(Menu(title, entries))
    assert not waiting, f"MENU_BAR lacks {list(waiting)}"
    return found
