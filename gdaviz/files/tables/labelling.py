"""Guesses which column holds the classes."""

from enum import IntEnum

from gdaviz.files.tables.indicators import indicator_runs
from gdaviz.files.tables.names import label_rank
from gdaviz.files.tables.profiles import Profile

_FEW = 5  # levels: with no more, a column of whole numbers is hardly a measurement
_SOME = 12
_MANY_ROWS = 20


class Evidence(IntEnum):
    """How much a column looks like a label."""

    NONE = 0
    WEAK = 1  # whole numbers that repeat, as a count may; or a word for each row
    CODES = 2  # such as 1, 2 and 3 beside measurements
    TEXT = 3  # words that repeat, or numbers under a name that a label may have
    NAMED = 4  # by its name, or by the file


def evidence_for(label: Profile, profiles: list[Profile]) -> Evidence:
    """Rate a column as the label, beside those that could be features."""
    numeric = [profile for profile in profiles if profile is not label and profile.column.is_numeric]
    if not numeric or not label.could_be_classes:
        return Evidence.NONE
    if label.levels in (1, label.filled):
        return Evidence.WEAK
    if rank := label_rank(label.column.name):  # numbers under "quality" or "type" may yet be a feature
        return Evidence.TEXT if rank == 1 and label.column.is_numeric else Evidence.NAMED
    if not label.column.is_numeric:
        return Evidence.TEXT
    low, high = label.bounds
    is_numbered = (low in (0, 1) and high - low + 1 == label.levels) or (low == -high and label.levels == 2)
    stands_out = 2 * sum(other.levels > 1.5 * label.levels for other in numeric) > len(numeric)
    is_coded = (is_numbered and stands_out) or (label.levels <= 3 and label.filled >= 8 * label.levels)
    return Evidence.CODES if is_coded else Evidence.WEAK


def label_candidates(profiles: list[Profile], features: set[int]) -> list[Profile]:
    """Return the columns that could be the label, the likeliest first, or just one if it is clear."""
    found = _by_name_and_place(profiles, features)
    texts = [profile for profile in found if not profile.column.is_numeric]
    if len(found) > len(texts) == 1 and all(
        p.levels == texts[0].levels and p.is_constant_within(texts[0]) for p in found
    ):
        return texts  # the others are its classes again, in numbers
    if len(found) != 1 or label_rank(name := found[0].column.name) or name.lower() == "y":
        return found
    return [
        *_stronger_rivals(found[0], [p for p in profiles if p.position not in features], profiles),
        *found,
    ]


def _stronger_rivals(chosen: Profile, free: list[Profile], profiles: list[Profile]) -> list[Profile]:
    """Return the columns whose classes the measurements tell apart far better than the chosen one's."""
    others = [p for p in free if p is not chosen and p.could_be_classes and p.levels > 1]
    measurements = [profile for profile in profiles if profile.is_measurement]
    # Among many such columns, as in a survey, some are bound to go with a measurement.
    if not measurements or not 0 < len(others) <= _FEW or chosen.filled < 8 or chosen.levels == 1:
        return []
    own = chosen.separation(measurements)

    def is_rival(other: Profile) -> bool:
        if other.levels > (_SOME if other.is_grouped or not other.column.is_numeric else _FEW):
            return False
        if (
            other.column.is_numeric and other.levels > 2 and (other.bounds[0] > 1 or not other.is_whole)
        ):  # a count, not a code
            return False
        if other.is_grouped and not chosen.is_grouped and not chosen.is_clear(own):
            return True
        share = other.separation(measurements)
        is_neighbour = abs(other.position - chosen.position) == 1
        return other.is_clear(share) and share > (1.2 if is_neighbour else 3) * own

    return _likeliest_first([other for other in others if is_rival(other)])


def _by_name_and_place(profiles: list[Profile], features: set[int]) -> list[Profile]:
    free = [profile for profile in profiles if profile.position not in features]
    if sure := [profile for profile in free if label_rank(profile.column.name) == 3]:
        sure = _likeliest_first([profile for profile in sure if profile.could_be_classes] or sure)
        return [*sure, free[-1]] if _rivals_class(free[-1], sure[0]) else sure
    profiles = [profile for profile in profiles if profile.filled]
    if len(profiles) < 2:
        return []
    possible = [profile for profile in free if profile.could_be_classes]
    varied = [profile for profile in possible if profile.levels > 1]
    counters = [p for p in varied[:_SOME] if any(_numbers_rows_of(p, other) for other in varied[:_SOME])]
    varied = [profile for profile in varied if profile not in counters]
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


def _numbers_rows_of(counter: Profile, label: Profile) -> bool:
    return counter.levels > max(_FEW - 1, label.levels) and label.is_grouped and counter.counts_rows_of(label)


def _rivals_class(last: Profile, sure: Profile) -> bool:
    """Say whether a last column such as "survived" rivals one called "class", which may be a ticket's."""
    is_outcome = label_rank(last.column.name) == 2 and last.could_be_classes
    return sure.column.name.lower() == "class" and is_outcome and not sure.is_constant_within(last)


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
    runs = indicator_runs([profile.column for profile in profiles]) if profiles[-1].is_zero_one else []
    is_last = bool(runs) and runs[-1].stop == len(profiles) and profiles[-1].filled > _MANY_ROWS
    return profiles[runs[-1].start :][::-1] if is_last else []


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
