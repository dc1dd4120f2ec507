"""Which columns could hold the classes, and whether one of them can be taken without asking."""

from enum import IntEnum

from gdaviz.files.tables.content.names import label_rank
from gdaviz.files.tables.judging.profiles import FEW_CODES, Profile

_SOME = 12  # levels; a y with more is likelier to be a count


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


def label_candidates(profiles: list[Profile], has_features: bool = False) -> list[Profile]:
    """Return the columns that could be the label, the likeliest first; or just one, if it needs no asking."""
    profiles = [each for each in profiles if each.filled]
    if len(profiles) < 2 and not has_features:
        return [each for each in profiles if label_rank(each.column.name) == 3]
    found = _without_recodings(_candidates(profiles))
    named = [each for each in found if _has_label_name(each, profiles)]
    if len(named) == 1 or len(found) < 2:
        return named or found
    measurements = [each for each in profiles if each.is_measurement]
    contrasts = {each: each.contrast(measurements) for each in found[-100:]}
    if _ends_with_only_text(found, profiles[-1], contrasts):
        return found[-1:]

    def likelihood(each: Profile) -> tuple[int, bool, bool, bool, float]:
        contrast, is_at_an_end = contrasts.get(each, 0), each in (profiles[0], profiles[-1])
        rank = 2 if each in named else label_rank(each.column.name)
        return rank, contrast > 1, is_at_an_end, not each.column.is_numeric, contrast + each.position / 1e6

    return sorted(found, key=likelihood, reverse=True)


def _candidates(profiles: list[Profile]) -> list[Profile]:
    """Find repeating text and columns of a few codes; failing those, more codes; and then a lone class."""
    named = [each for each in profiles if label_rank(each.column.name) == 3 and not each.is_measurement]
    possible = [each for each in profiles if each.could_be_classes or each in named]
    varied = [each for each in possible if each.levels > 1 or each in named]
    plain = [
        each
        for each in varied
        if not each.column.is_numeric or each.holds_few_codes or _has_label_name(each, profiles)
    ]
    alone = [each for each in possible if each is profiles[-1] or not each.column.is_numeric]
    if repeating := [each for each in plain if each.levels < each.filled or each in named]:
        return repeating
    return plain or varied or alone[-1:]


def _without_recodings(candidates: list[Profile]) -> list[Profile]:
    """Drop the numbers that are just a text's classes again."""
    texts = [each for each in candidates if not each.column.is_numeric][:FEW_CODES]
    return [
        each
        for each in candidates
        if not each.column.is_numeric
        or not any(each.levels == text.levels and each.is_constant_within(text) for text in texts)
    ]


def _has_label_name(candidate: Profile, profiles: list[Profile]) -> bool:
    """Say whether it has a name that only labels have. Beside an x, a y of numbers is a coordinate."""
    name = candidate.column.name
    if name.lower() == "y":
        has_x = any(each.column.name == "x" for each in profiles)
        return not candidate.column.is_numeric or (candidate.levels <= _SOME and not has_x)
    return label_rank(name) > 1


def _ends_with_only_text(candidates: list[Profile], last: Profile, contrasts: dict[Profile, float]) -> bool:
    """Say whether the last column is the only text, and no other's name or classes speak for that one."""
    *others, final = candidates
    if final is not last or last.column.is_numeric:
        return False
    if any(not each.column.is_numeric or label_rank(each.column.name) for each in others):
        return False
    return contrasts[last] > 1 or max(contrasts.values()) <= 1
