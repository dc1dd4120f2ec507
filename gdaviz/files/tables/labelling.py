"""Guesses which column holds the classes."""

import numpy as np

from gdaviz.files.tables.names import label_rank
from gdaviz.files.tables.profiles import Profile

_FEW = 5  # levels: with no more, a column of whole numbers is hardly a measurement
_SOME = 12
_MANY_ROWS = 20


def label_candidates(profiles: list[Profile], features: set[int]) -> list[Profile]:
    """Return the columns that could be the label, the likeliest first, or just one if it is clear."""
    free = [profile for profile in profiles if profile.position not in features]
    if sure := [profile for profile in free if label_rank(profile.column.name) == 3]:
        sure = _likeliest_first([profile for profile in sure if profile.could_be_classes] or sure)
        return [*sure, free[-1]] if _rivals_class(free[-1], sure[0]) else sure
    profiles = [profile for profile in profiles if profile.filled]
    if len(profiles) < 2:
        return []
    possible = [profile for profile in free if profile.could_be_classes]
    varied = [profile for profile in possible if profile.levels > 1]
    # A column of occasional remarks is the label only if nothing else can be.
    fullest = max(profile.filled for profile in profiles)
    if any(2 * profile.filled >= fullest for profile in varied):
        sparse = {p for p in profiles if 2 * p.filled < fullest and not label_rank(p.column.name)}
        profiles, possible, varied = (
            [p for p in ps if p not in sparse] for ps in (profiles, possible, varied)
        )
    first, last = profiles[0], profiles[-1]
    if not varied:
        return [profile for profile in possible if profile is last or not profile.column.is_numeric][-1:]
    texts = [profile for profile in varied if not profile.column.is_numeric]
    if named := _named(varied, texts, profiles):
        return named
    if not last.column.is_numeric and last in possible and (last in texts or not texts):
        # One word all the way down a long table may be a unit or a source, not a lone class.
        is_doubtful = last.levels == 1 and last.filled > _MANY_ROWS and not label_rank(last.column.name)
        rivals = [profile for profile in varied if is_doubtful and profile.levels <= _FEW]
        return [*_likeliest_first(rivals), last]
    if texts:
        # Where every column is small whole numbers, the last one is nothing special.
        stands_out = last in varied and last.levels <= _FEW and len(varied) < len(profiles)
        if stands_out and all(4 < text.filled == text.levels for text in texts):  # names of the rows
            return [last]
        return [last, *texts] if stands_out else texts
    return _indicators(profiles) or _among_numbers(varied, first, last)


def _rivals_class(last: Profile, sure: Profile) -> bool:
    """Say whether a last column such as "survived" rivals one called "class", which may be a ticket's."""
    is_outcome = label_rank(last.column.name) == 2 and last.could_be_classes
    return sure.column.name.lower() == "class" and is_outcome and not sure.recodes(last)


def _named(varied: list[Profile], texts: list[Profile], profiles: list[Profile]) -> list[Profile]:
    last = profiles[-1]
    has_x = any(profile.column.name.lower() == "x" for profile in profiles)

    def rank(profile: Profile) -> int:
        if profile.column.name.lower() != "y":
            return label_rank(profile.column.name)
        if profile in texts:
            return 2
        # Beside x, or beside a column of class names, y is a coordinate.
        rivalled = (has_x and bool(texts)) if profile is last else (has_x or bool(texts))
        return 0 if rivalled else 2

    best = max(map(rank, varied))
    named = [profile for profile in varied if best and rank(profile) == best]
    if best == 1 and last not in named and last in varied and (last in texts or last.levels == 2):
        return [last, *named]
    if named == [last] and has_x and last.column.name.lower() == "y" and last not in texts:
        # In k,x,y the last two may be coordinates.
        return [*(p for p in varied if p.levels < last.levels and p.column.name.lower() != "x"), last]
    return [last] if last in named else named


def _indicators(profiles: list[Profile]) -> list[Profile]:
    """Return the last columns, if they are one 0/1 column for each class: none of them is the label."""
    ones = np.zeros(len(profiles[-1].column.numbers))
    for count, profile in enumerate(reversed(profiles), 1):
        if profile.filled <= _MANY_ROWS or profile.levels != 2 or not profile.is_whole:
            break
        ones += profile.column.numbers
        if (ones == 1).all():
            return profiles[-count:][::-1]
    return []


def _among_numbers(varied: list[Profile], first: Profile, last: Profile) -> list[Profile]:
    fewest = min(profile.levels for profile in varied)
    if last in varied:
        rivals = [profile for profile in varied if profile.levels < last.levels]
        if last.is_grouped or not rivals:
            return [last]
        if not last.column.named and last.levels <= _SOME and not (first in rivals and first.is_grouped):
            return [last]
        if first in rivals and first.is_grouped and last.levels > _SOME:
            return [first]
        return [last, *rivals] if last.levels <= _SOME else [*_likeliest_first(rivals), last]
    if first in varied and (first.levels == fewest or first.is_grouped):
        return [first]
    # In the middle, many different whole numbers are ages or counts.
    return _likeliest_first([profile for profile in varied if profile.levels <= _SOME or profile.is_grouped])


def _likeliest_first(profiles: list[Profile]) -> list[Profile]:
    return sorted(
        profiles, key=lambda profile: (profile.column.is_numeric, profile.levels, -profile.position)
    )
