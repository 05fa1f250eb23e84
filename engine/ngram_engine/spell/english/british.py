"""British spellings, from American ones."""

import re
from collections.abc import Container
from itertools import compress
from operator import ne

from ngram_engine.runtime.progress import Progress, Step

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


def british_spellings(
    american: list[str], listed: Container[str], progress: Progress
) -> dict[str, str]:
    """Each British form, and the American word that it comes from."""
    origins = {word: word for word in american}
    rules = [*_CERTAIN, *_POSSIBLE]
    for done, (pattern, replacement) in enumerate(rules):
        progress(Step("Adding British spellings", done, len(rules), "rules"))
        words = list(origins)
        forms = re.sub(pattern, replacement, "\n".join(words), flags=re.MULTILINE).split("\n")
        for form, word in compress(zip(forms, words, strict=True), map(ne, forms, words)):
            if done < len(_CERTAIN) or form in listed:
                origins.setdefault(form, origins[word])
    return {form: origin for form, origin in origins.items() if form != origin}
