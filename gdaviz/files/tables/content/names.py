"""What a column's name says about its role."""

import re

from gdaviz.model.data.variables import name_key


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SURE_LABELS = word_set(
    "class classes label labels target classlabel classname classid klasse classe clase класс 类别 クラス"
)
_LIKELY_LABELS = word_set(
    "species diagnosis outcome response variety cultivar survived especie espèce spezies ytrue"
)
_POSSIBLE_LABELS = word_set(
    "group grp category type kind cluster status result quality condition treatment digit "
    "art gruppe kategorie sorte typ groupe catégorie grupo categoría tipo"
)
_SURE_IDS = word_set(
    "id index idx rownames rowname rowid rownumber rownum uuid # samplecodenumber serialno slno sno"
)
_POSSIBLE_IDS = word_set(
    "row no nr num number nummer № obs observation case sample subject patient participant student record "
    "item point serial code key name person specimen subj animal trial pid sid uid school household"
)
DATES = word_set("date datum fecha datetime timestamp dob birthdate dateofbirth")
STEPPED = word_set(
    "age temperature temp dose time day week month"
)  # measurements that may rise in steps of 1
REMARKS = word_set("notes comment comments remark remarks description bemerkung kommentar")
FOLDS = word_set("train istrain istest fold kfold")
_PREDICTIONS = word_set("ypred yhat phat pred predicted prediction proba discriminant")
_TRAINING = word_set("train training trn tr learn learning")
_TESTING = word_set("test testing tst te val valid validation dev holdout")
_GLUED = "[xyt]|data|set|labels?|class(?:es)?|targets?|features?|images?"
_ROLE = re.compile(f"({_GLUED})?({'|'.join(sorted(_TRAINING | _TESTING))})({_GLUED})?", re.IGNORECASE)
_FILTERS = word_set("filter train training holdout")
_FLAGS = word_set(
    "flag indicator ind is set sample select selected include included exclude excluded use keep valid"
)
YEARS = word_set("year yr jahr année año")
SUMMARY_WORDS = word_set(
    "total totals grandtotal sum mean average avg summe gesamt mittelwert moyenne promedio"
)


def label_rank(name: str) -> int:
    """Rate a name as a label's: from 3, for one that only a label has, down to 0."""
    key = name_key(name)
    if key in _SURE_LABELS or key in _LIKELY_LABELS:
        return 3 if key in _SURE_LABELS else 2
    return int(key in _POSSIBLE_LABELS or not (_SURE_LABELS | _LIKELY_LABELS).isdisjoint(name_parts(name)))


def id_rank(name: str) -> int:
    """Rate a name as an id's: 2 if only an id has it, 1 if an id may have it, else 0."""
    key, parts = name_key(name), name_parts(name)
    if key in _SURE_IDS or re.fullmatch(r"unnamed\d+", key) or "id" in parts[:1] + parts[-1:]:
        return 2
    return int(key in _POSSIBLE_IDS or (len(parts) > 1 and parts[-1] in ("no", "nr", "number", "code")))


def names_predictions(name: str, label: str) -> bool:
    """Say whether a name is that of a model's results: y_pred, SPSS's Dis1_1, or predlate for late."""
    is_saved_by_a_program = re.match(r"(Dis\d*|PRE|PGR|EST\d+)_\d+\b|(x\.)?LD\d\b", name)
    if is_saved_by_a_program or not _PREDICTIONS.isdisjoint(name_parts(name)):
        return True
    return bool(label) and name_key(name).startswith((f"pred{name_key(label)}", f"prob{name_key(label)}"))


def names_probabilities(name: str) -> bool:
    return not {"prob", "probability", "posterior", "fitted"}.isdisjoint(name_parts(name))


def names_frequencies(name: str) -> bool:
    return name_key(name) in ("freq", "frequency", "count", "counts", "häufigkeit", "anzahl", "effectif")


def flag_rank(name: str) -> int:
    """Rate a name as that of a 0/1 column which picks rows: 2 if only a filter has it, 1 if one may."""
    parts = set(name_parts(name))
    if parts & _FILTERS and parts <= _FILTERS | _FLAGS | _TESTING:
        return 2
    if len(parts) > 1 and parts & _TESTING and parts <= _FLAGS | _TESTING:
        return 2
    return int(bool(parts) and parts <= _FLAGS | _TESTING)


def split_role(title: str) -> tuple[str, str]:
    """Return what a title says of its rows ("train", "test" or ""), and the rest of it: X for Xtr."""
    pieces = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title))
    for at, piece in enumerate(pieces):
        if match := _ROLE.fullmatch(piece):
            rest = filter(None, [*pieces[:at], match[1], match[3], *pieces[at + 1 :]])
            return "train" if match[2].lower() in _TRAINING else "test", " ".join(rest)
    return "", " ".join(pieces)


def name_parts(name: str) -> list[str]:
    """Split a name into words in lower case: "testIndicator" and "test_indicator" have the same two."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
