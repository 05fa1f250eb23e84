"""British spellings, from American ones."""

import re
from collections.abc import Container

_OUR = (
    "arb ard arm behavi cand clam col demean enam endeav fav ferv flav harb hon hum lab neighb od "
    "parl ranc rig rum sav savi splend succ tum val vap vig"
)
_RE = "calib cent fib goit lit lust meag mit reconnoit sab scept sepulch somb theat"
_STEMS = (
    "airplane:aeroplane anesth:anaesth checkb:chequeb defense:defence draft:draught "
    "dgment:dgement esophag:oesophag estrogen:oestrogen gray:grey gynec:gynaec hemato:haemato "
    "hemo:haemo inquir:enquir maneuvering:manoeuvring maneuvera:manoeuvra maneuvere:manoeuvre "
    "maneuver:manoeuvre mold:mould molt:moult mollusk:mollusc mustach:moustach paleo:palaeo "
    "pedic:paedic plow:plough practice:practise rrhea:rrhoea skeptic:sceptic sulf:sulph"
)
# These hold wherever they match: honourable, but not honourary.
_CERTAIN = [
    (rf"({_OUR.replace(' ', '|')})or(?!i?ous|ar|at|if|i[sz]|e$)", r"\1our"),
    (rf"({_RE.replace(' ', '|')})er(?=(?:s|piece|fold|board|goer|less|ly|ness)?s?$)", r"\1re"),
    (rf"({_RE.replace(' ', '|')})er(?=ed$|ing$)", r"\1r"),
    (r"(?<=...[iy])z(?=e[drs]?$|ers$|ing|ation|abl)", "s"),
    (r"(?<=..[^aeiou]e)l(?=(?:ed|ings?|ers?)$)", "ll"),
    *(tuple(pair.split(":")) for pair in _STEMS.split()),
]
# These count only if some list has the result.
_POSSIBLE = [
    (r"(?<=..)or", "our"),
    (r"(?<=[tbg])er(?=s?$)", "re"),
    (r"(?<=[aeio])l(?=ed|ing|er|or|ous|ist)", "ll"),
    (r"ll(?=ment|ful|s?$)", "l"),
    (r"ens(?=es?$)", "enc"),
    (r"og(?=s?$)", "ogue"),
    (r"(?<=[hnpck])e(?=[mdso])", "ae"),
]


def british_spellings(american: list[str], listed: Container[str]) -> dict[str, str]:
    """Each British form, and the American word that it comes from."""
    found = {word: word for word in american}
    for rules, certain in (_CERTAIN, True), (_POSSIBLE, False):
        for pattern, replacement in rules:
            change = re.compile(pattern, re.MULTILINE)
            forms = change.sub(replacement, "\n".join(found)).split("\n")
            for form, (word, origin) in zip(forms, list(found.items()), strict=True):
                if form != word and (certain or form in listed):
                    found.setdefault(form, origin)
    return {form: origin for form, origin in found.items() if form != origin}
