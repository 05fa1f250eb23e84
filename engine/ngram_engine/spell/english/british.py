"""British spellings, from American ones."""

import re
from collections.abc import Container
from itertools import compress
from operator import ne
from pathlib import Path

from ngram_engine.runtime.progress import Progress, Step

_OUR = (
    "arb ard arm behavi cand clam col demean enam endeav fav ferv flav harb hon hum lab neighb od "
    "parl ranc rig rum sav savi splend succ tum val vap vig"
)
_RE = "calib cent fib goit lit lust meag mit reconnoit sab scept sepulch somb theat"
_AFTER_RE = "(?:piece|fold|board|goer|less|ly|ness)?s?$"
_STEMS = (
    "airplane:aeroplane anesth:anaesth checkbook:chequebook defense:defence draft(?!e[er]):draught "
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
    (rf"{_START}({_OUR.replace(' ', '|')})or(?!i?ous|a[nrt]|i[afsz]|e[alst]|e$|v)", r"\1\2our"),
    (
        rf"{_START}({_RE.replace(' ', '|')})er(?={_AFTER_RE})",
        r"\1\2re",
    ),
    (rf"{_START}({_RE.replace(' ', '|')})er(?=ed$|ing$)", r"\1\2r"),
    (r"(?<=[bdnsv]e)(?<!starve)l(?=ing$)", "ll"),
    (r"(?<=...[iy])z(?=e[drs]?$|ers$|ing|ation|abl)", "s"),
    (r"(?<=..[^aeiou]e)(?<!lle)l(?=(?:ed|ers?)$)", "ll"),
    (r"(?<=colo)r(?=is)", "ur"),
    (r"(?<=tranquil)(?=is)", "l"),
    *((_START + pair.partition(":")[0], r"\1" + pair.partition(":")[2]) for pair in _STEMS.split()),
]
# In `capsize` the z belongs to `size`, and is no part of an ending.
_ROOT_WITH_Z = re.compile(r"(.*?)(?:s|se)iz(?:e[drs]?|ers|ing|abl[ey])")
# These count only if some list has the result.
_POSSIBLE = [
    (r"(?<=..)or", "our"),
    (r"(?<=[aeio])l(?=ed|ing|er|or|ous|ist)", "ll"),
    (r"ll(?=ment|ful|s?$)", "l"),
    (r"ens(?=es?$)", "enc"),
    (r"(?<=..)og(?=s?$)", "ogue"),
    (r"(?<=[hnpck])e(?=[mdso])", "ae"),
    (r"dgment", "dgement"),
    (r"rrhea", "rrhoea"),
    *(tuple(pair.split(":")) for pair in _STEMS.split()),
]
# British English has these beside the forms that the rules give, or in another sense.
_ALSO_BRITISH = re.compile(
    r".*(?:draft|inquir|practices?$|dgment|sulf|licens|instal|mediev|cyclop|paleo|ther$|oration)"
)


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
            if done < len(_CERTAIN) or (form in listed and len(form) > 4):
                origins.setdefault(form, origins[word])
    return {form: origin for form, origin in origins.items() if form != origin}


def varieties(british: dict[str, str], irregular: Path) -> dict[str, dict[str, str]]:
    """For `american` and `british`: the words that are wrong in it, each with what is right."""
    to_american = dict(british)
    # Of `colourize` and `colourise`, the later has been through more rules.
    to_british = {word: form for form, word in british.items() if not _ALSO_BRITISH.match(word)}
    to_british |= {
        form: to_british[word]
        for form, word in british.items()
        if to_british.get(word, form) != form
    }
    for line in irregular.read_text("utf-8").splitlines():
        if words := line.partition("#")[0].replace("<", "").split():
            for ending in "", *words[2:]:
                to_american[words[1] + ending] = words[0] + ending
                if "<" not in line:
                    to_british[words[0] + ending] = words[1] + ending
    return {"american": to_american, "british": to_british}
