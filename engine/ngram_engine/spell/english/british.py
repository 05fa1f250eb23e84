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
_AFTER_RE = "(?:piece|fold|board|goer|less|ly|ness)?s?$"
_STEMS = (
    "airplane:aeroplane anesth:anaesth checkb:chequeb defense:defence draft(?!e[er]):draught "
    "judgment:judgement esophag:oesophag estrogen:oestrogen gray:grey gynec:gynaec hemato:haemato "
    "hemo:haemo inquir:enquir maneuver(?=ing|a):manoeuvr maneuvere:manoeuvre "
    "maneuver(?![aei]):manoeuvre mold:mould smolder:smoulder molt(?!en):moult mollusk:mollusc "
    "mustach:moustach paleo:palaeo pedic(?=s?$):paedic plow:plough practice:practise "
    "skeptic:sceptic sulf:sulph"
)
# A stem counts where a word starts, or after a prefix: dishonour and litre, but not delimitre.
_START = (
    "^((?:amphi|anti|centi|de|deci|dis|down|en|epi|in|kilo|micro|milli|mis|multi|non|ortho|out"
    "|pre|re|snow|tri|un|up|water)??)"
)
# These hold wherever they match: honourable, but not honourary.
_CERTAIN = [
    (rf"{_START}({_OUR.replace(' ', '|')})or(?!i?ous|a[nrt]|i[afsz]|e[als]|e$)", r"\1\2our"),
    (
        rf"{_START}({_RE.replace(' ', '|')})er(?={_AFTER_RE})",
        r"\1\2re",
    ),
    (rf"{_START}({_RE.replace(' ', '|')})er(?=ed$|ing$)", r"\1\2r"),
    (r"(?<=...[iy])z(?=e[drs]?$|ers$|ing|ation|abl)", "s"),
    (r"(?<=..[^aeiou]e)l(?=(?:ed|ers?)$|ing$)", "ll"),
    *((_START + pair.partition(":")[0], r"\1" + pair.partition(":")[2]) for pair in _STEMS.split()),
]
# In `capsize` the z belongs to `size`, and is no part of an ending.
_ROOT_WITH_Z = re.compile(r"(.*?)(?:s|se)iz(?:e[drs]?|ers|ing|abl[ey])")
# These count only if some list has the result.
_POSSIBLE = [
    (r"(?<=..)or", "our"),
    (r"(?<=[tbg])er(?=s?$)", "re"),
    (r"(?<=[aeio])l(?=ed|ing|er|or|ous|ist)", "ll"),
    (r"ll(?=ment|ful|s?$)", "l"),
    (r"ens(?=es?$)", "enc"),
    (r"og(?=s?$)", "ogue"),
    (r"(?<=[hnpck])e(?=[mdso])", "ae"),
    (r"dgment", "dgement"),
    (r"rrhea", "rrhoea"),
    *(tuple(pair.split(":")) for pair in _STEMS.split()),
]


def british_spellings(
    american: list[str], listed: Container[str], progress: Progress
) -> dict[str, str]:
    """Each British form, and the American word that it comes from."""
    roots = ((word, _ROOT_WITH_Z.fullmatch(word)) for word in american)
    origins = {word: word for word, root in roots if not (root and root[1] in listed)}
    rules = [*_CERTAIN, *_POSSIBLE]
    for done, (pattern, replacement) in enumerate(rules):
        progress(Step("Adding British spellings", done, len(rules), "rules"))
        words = list(origins)
        forms = re.sub(pattern, replacement, "\n".join(words), flags=re.MULTILINE).split("\n")
        for form, word in compress(zip(forms, words, strict=True), map(ne, forms, words)):
            if done < len(_CERTAIN) or form in listed:
                origins.setdefault(form, origins[word])
    return {form: origin for form, origin in origins.items() if form != origin}
