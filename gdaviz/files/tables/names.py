"""What a column's name says about its role."""

import re

from gdaviz.files.tables.cells import name_key


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SURE_LABELS = _words(
    "class classes label labels target classlabel classname classid klasse classe clase класс 类别 クラス"
)
_LIKELY_LABELS = _words(
    "species diagnosis outcome response variety cultivar survived especie espèce spezies ytrue"
)
_POSSIBLE_LABELS = _words(
    "group grp category type kind cluster status result quality condition treatment digit "
    "art gruppe kategorie sorte typ groupe catégorie grupo categoría tipo"
)
_SURE_IDS = _words(
    "id index idx rownames rowname rowid rownumber rownum uuid # samplecodenumber serialno slno sno"
)
_POSSIBLE_IDS = _words(
    "row no nr num number nummer № obs observation case sample subject patient participant student record "
    "item point serial code key name person"
)
DATES = _words("date datum fecha datetime timestamp")
REMARKS = _words("notes comment comments remark remarks description bemerkung kommentar")
FOLDS = _words("train istrain istest fold kfold")
PREDICTIONS = _words("ypred yhat pred predicted")
YEARS = _words("year yr jahr année año")
SUMMARY_WORDS = _words(
    "total totals grandtotal sum mean average avg summe gesamt mittelwert moyenne promedio"
)


def label_rank(name: str) -> int:
    """Rate a name as a label's: from 3, for one that only a label has, down to 0."""
    key = name_key(name)
    if key in _SURE_LABELS or key in _LIKELY_LABELS:
        return 3 if key in _SURE_LABELS else 2
    return int(key in _POSSIBLE_LABELS or not (_SURE_LABELS | _LIKELY_LABELS).isdisjoint(_parts(name)))


def id_rank(name: str) -> int:
    """Rate a name as an id's: 2 if only an id has it, 1 if an id may have it, else 0."""
    key, parts = name_key(name), _parts(name)
    if key in _SURE_IDS or re.fullmatch(r"unnamed\d+", key) or "id" in parts[:1] + parts[-1:]:
        return 2
    return int(key in _POSSIBLE_IDS or (len(parts) > 1 and parts[-1] in ("no", "nr", "number", "code")))


def names_a_counter(name: str) -> bool:
    """Say whether a column of this name that counts 1, 2, 3… is a row number. R and pandas make up most."""
    return bool(re.fullmatch(r"[inN]|[Tt]rial|X(\.\d)?|\.\.\.1|level_0", name))


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
