"""Putting a checker together from a user's options."""

import os
from typing import TypedDict, Unpack

from ngram_engine.models import CUTOFF, LanguageModel, count_corpus
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.spell.checker import Checker
from ngram_engine.spell.confusions.confusables import Confusables
from ngram_engine.spell.confusions.sets import built_in_confusions, read_confusions
from ngram_engine.spell.findings import RULES
from ngram_engine.spell.rules.textbook import TextbookRule
from ngram_engine.spell.word_list import WordList
from ngram_engine.text.files import StrPath
from ngram_engine.text.passages import Source
from ngram_engine.text.tokenizer import Tokenizer


class CheckerOptions(TypedDict, total=False):
    train: Source | None  # a corpus of the user's own
    model: StrPath | LanguageModel | None  # or a model of one, for the context rule
    tables: StrPath | None  # or the files of `stats --out`, for the textbook rules
    confusions: StrPath | None  # instead of the built-in sets
    typos: bool
    english: bool  # whether to use the general English model
    sensitivity: float  # 0 to 1
    cutoff: int  # Good-Turing's k
    tokenizer: str
    words: StrPath | WordList | None  # instead of the personal word list
    encoding: str


def build_checker(
    *, rule: str = "context", progress: Progress = silent, **options: Unpack[CheckerOptions]
) -> Checker:
    """With no options: general English, the built-in confusion sets, and typos."""
    if unknown := options.keys() - CheckerOptions.__optional_keys__:
        raise TypeError(f"unknown options: {', '.join(sorted(unknown))}")
    _validate(rule, options)
    encoding, tokenizer = options.get("encoding", "utf-8"), options.get("tokenizer", "prose")
    listed = options.get("confusions")
    confusables = Confusables(
        read_confusions(listed, encoding) if listed else built_in_confusions()
    )
    words = options.get("words")
    word_list = words if isinstance(words, WordList) else WordList(words)
    common = confusables, Tokenizer(tokenizer), word_list
    if rule == "context":
        return _context_checker(*common, options, progress)
    if tables := options.get("tables"):
        return Checker(TextbookRule.of_tables(rule, tables), *common)
    corpus = options["train"] or []
    counted = count_corpus(corpus, 2, tokenizer=tokenizer, encoding=encoding, progress=progress)
    return Checker(TextbookRule.of_corpus(rule, counted, options.get("cutoff", 5)), *common)


def _validate(rule: str, options: CheckerOptions) -> None:
    given = [name for name in ("train", "model", "tables") if options.get(name)]
    if rule not in RULES:
        raise NgramError(f"unknown rule {rule!r}. Use {', '.join(RULES)}.", setting="rule")
    if not 0 <= options.get("sensitivity", 0.5) <= 1:
        raise NgramError("--sensitivity must be from 0 to 1.", setting="sensitivity")
    CUTOFF.check(options.get("cutoff", 5))
    if len(given) > 1:
        raise NgramError("give only one of --train, --model and --tables.", setting=given[1])
    if rule != "context" and given in ([], ["model"]):
        raise NgramError(
            f"--rule {rule} compares bigram counts{', which a model does not keep' * len(given)}. "
            "Give --train CORPUS, or --tables DIR from `stats --out`.",
            setting=given[0] if given else "train",
        )
    if rule == "context" and given == ["tables"]:
        message = "--tables serves the textbook rules. Add --rule laplace or --rule good-turing."
        raise NgramError(message, setting="tables")
    if not given and not options.get("english", True):
        raise NgramError("--no-english leaves no model. Add --train or --model.", setting="english")
    words = options.get("words")
    if isinstance(words, str | os.PathLike) and not os.path.exists(words):
        message = "no such file. Check the path, or start the list with `words --add`."
        raise NgramError(message, path=words, setting="words")


def _context_checker(
    confusables: Confusables,
    tokenizer: Tokenizer,
    word_list: WordList,
    options: CheckerOptions,
    progress: Progress,
) -> Checker:
    # The textbook rules start sooner without these.
    from ngram_engine.models import load_model
    from ngram_engine.spell.english.loading import load_english
    from ngram_engine.spell.judging.sureness import Sureness
    from ngram_engine.spell.rules.context import ContextRule
    from ngram_engine.spell.rules.own_model import OwnModel, personal_entries
    from ngram_engine.spell.typos.dictionary import Dictionary
    from ngram_engine.spell.typos.finder import TypoFinder
    from ngram_engine.spell.typos.lexicon import Lexicon, lexicon_arrays

    encoding, own = options.get("encoding", "utf-8"), None
    if corpus := options.get("train"):
        own = OwnModel.train(corpus, tokenizer, encoding, progress)
    elif isinstance(model := options.get("model"), LanguageModel):
        own = OwnModel(model)
    elif model:
        own = OwnModel(load_model(model, encoding=encoding, progress=progress))
    mixed, typos = options.get("english", True), options.get("typos", True)
    # Even unmixed, English says whether its words and the built-in sets suit the user's text.
    english = load_english(progress) if mixed or typos or not options.get("confusions") else None
    notes = []
    if english and own and not own.is_english(english.lexicon):
        english, notes = None, ["Your text is plainly not English, so only its model is used."]
        confusables = confusables if options.get("confusions") else Confusables([])
    rule = ContextRule(english if mixed else None, own, confusables, progress)
    sensitivity = options.get("sensitivity", 0.5)
    checker = Checker(rule, confusables, tokenizer, word_list, sensitivity, notes=notes)
    general, personal = english.lexicon if english else None, list(word_list)
    lexicons = [general] if general else []
    if own and (typos or not general):
        lexicons.append(own.lexicon(general, personal, progress))
    elif personal:
        lexicons.append(Lexicon(lexicon_arrays(personal_entries(personal))))
    dictionary = Dictionary(lexicons, english=bool(english))
    checker.sureness = Sureness(dictionary, rule.speller)
    if typos:
        checker.typos = TypoFinder(dictionary, word_list, rule.weigh_typos)
    return checker
