"""Putting a checker together from a user's options."""

import os
from functools import partial
from typing import Unpack

from ngram_engine.models import LanguageModel, count_corpus
from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.options import with_defaults
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.runtime.wording import Phrase, Setting
from ngram_engine.spell.checker import Checker
from ngram_engine.spell.confusions.confusables import Confusables
from ngram_engine.spell.confusions.sets import built_in_confusions, read_confusions
from ngram_engine.spell.doubts.confusions import ConfusionFinder
from ngram_engine.spell.doubts.doubter import Doubter
from ngram_engine.spell.options import RULE, CheckerOptions
from ngram_engine.spell.rules.textbook import TextbookRule
from ngram_engine.spell.word_list import WordList
from ngram_engine.text.tokenizer import Tokenizer


def build_checker(
    *, rule: str = RULE.default, progress: Progress = silent, **options: Unpack[CheckerOptions]
) -> Checker:
    """With no options: general English, the built-in confusion sets, and typos."""
    RULE.check(rule)
    options = with_defaults(CheckerOptions, options)
    _validate(rule, options)
    encoding, tokenizer = options["encoding"], options["tokenizer"]
    listed = options.get("confusions")
    confusables = Confusables(
        read_confusions(listed, encoding) if listed else built_in_confusions()
    )
    words = options.get("words")
    word_list = words if isinstance(words, WordList) else WordList(words)
    if rule == "context":
        return _context_checker(confusables, Tokenizer(tokenizer), word_list, options, progress)
    if tables := options.get("tables"):
        textbook = TextbookRule.of_tables(rule, tables)
    else:
        corpus = options["train"] or []
        counted = count_corpus(corpus, 2, tokenizer=tokenizer, encoding=encoding, progress=progress)
        textbook = TextbookRule.of_corpus(rule, counted, options["cutoff"])
    return Checker(ConfusionFinder(confusables, textbook), Tokenizer(tokenizer), word_list)


def _validate(rule: str, options: CheckerOptions) -> None:
    given = [name for name in ("train", "model", "tables") if options.get(name)]
    train, model, tables = Setting("train"), Setting("model"), Setting("tables")
    if len(given) > 1:
        remedy = Phrase("Give only one of {}, {} and {}.", train, model, tables)
        raise NgramError("there can be only one model of yours.", remedy, setting=given[1])
    if rule != "context" and given in ([], ["model"]):
        cause = Phrase("{} compares bigram counts, which no model keeps.", Setting("rule", rule))
        remedy = Phrase("Give a corpus as {}, or its count tables as {}.", train, tables)
        raise NgramError(cause, remedy, setting=given[0] if given else "train")
    if rule == "context" and given == ["tables"]:
        remedy = Phrase("Add {} or {}.", Setting("rule", "laplace"), Setting("rule", "good-turing"))
        raise NgramError("count tables serve the textbook rules.", remedy, setting="tables")
    if not given and not options["english"]:
        cause = Phrase("{} leaves no model.", Setting("english", False))
        raise NgramError(cause, Phrase("Add {} or {}.", train, model), setting="english")
    words = options.get("words")
    if isinstance(words, str | os.PathLike) and not os.path.exists(words):
        advice = "Check the path, or start the list by adding a word to it."
        raise NgramError("no such file.", advice, path=words, setting="words")


def _context_checker(
    confusables: Confusables,
    tokenizer: Tokenizer,
    word_list: WordList,
    options: CheckerOptions,
    progress: Progress,
) -> Checker:
    # The textbook rules start sooner without these.
    from ngram_engine.models import load_model
    from ngram_engine.spell.doubts.articles import ArticleFinder
    from ngram_engine.spell.doubts.doubling import DoublingFinder
    from ngram_engine.spell.doubts.slips import SlipFinder
    from ngram_engine.spell.doubts.splits import SplitFinder
    from ngram_engine.spell.doubts.survey import Survey
    from ngram_engine.spell.doubts.typos import TypoFinder
    from ngram_engine.spell.doubts.variety import VarietyFinder
    from ngram_engine.spell.english.loading import load_english
    from ngram_engine.spell.judging.panel import Panel
    from ngram_engine.spell.judging.sureness import Sureness
    from ngram_engine.spell.lexicon.dictionary import Dictionary
    from ngram_engine.spell.lexicon.known_words import Lexicon, lexicon_arrays
    from ngram_engine.spell.rules.context import ContextRule
    from ngram_engine.spell.rules.own_model import OwnModel, personal_entries

    encoding, own = options["encoding"], None
    if corpus := options.get("train"):
        own = OwnModel.train(corpus, tokenizer, encoding, progress)
    elif isinstance(model := options.get("model"), LanguageModel):
        own = OwnModel(model)
    elif model:
        own = OwnModel(load_model(model, encoding=encoding, progress=progress))
    # Even unmixed, English says whether its words and the built-in sets suit the user's text.
    english = load_english(progress)
    lexicons, notes = [english.lexicon], []
    if own and not own.is_english(english.lexicon):
        lexicons, notes = [], ["Your text is plainly not English, so only its model is used."]
        confusables = confusables if options.get("confusions") else Confusables([])
    general = lexicons[0] if lexicons else None
    if own:
        lexicons.append(own.lexicon(general, list(word_list), progress))
    elif personal := personal_entries(list(word_list)):
        lexicons.append(Lexicon(lexicon_arrays(personal)))
    dictionary = Dictionary(lexicons, english=bool(general))
    mixed = english if general and options["english"] else None
    built_in = not options["confusions"]
    rule = ContextRule(mixed, own, confusables, progress)
    doubters: list[Doubter] = [confusions := ConfusionFinder(confusables, rule, built_in)]
    if options["typos"]:
        doubters.append(TypoFinder(dictionary, mixed, own))
    if mixed and built_in:
        doubters += SlipFinder(mixed, word_list), ArticleFinder(mixed), DoublingFinder(mixed)
    if mixed and options["typos"]:
        doubters.append(SplitFinder(mixed))
    variety = options["variety"]
    panel = Panel(
        partial(Survey, dictionary, english.marker, word_list),
        doubters,
        Sureness(dictionary, (mixed or own or english).speller),
        VarietyFinder(english.respellings(variety), word_list) if variety else None,
    )
    return Checker(confusions, tokenizer, word_list, options["sensitivity"], panel, notes)
