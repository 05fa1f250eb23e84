"""`spell`."""

from typing import Annotated, Literal

from typer import Argument, Exit, Option

from ngram_engine.runtime.errors import NgramError
from ngram_tui.commands.options import Encoding, Json, TokenizerName
from ngram_tui.commands.output import note, progress_line
from ngram_tui.commands.spell.options import Confusions, WordFile


def spell(
    text: Annotated[list[str], Argument(help="Files or folders; - is standard input.")],
    train: Annotated[
        list[str] | None, Option(metavar="CORPUS", help="Learn from this text of your own too.")
    ] = None,
    model: Annotated[
        str | None, Option("--model", metavar="MODEL", help="Use this model of your own too.")
    ] = None,
    tables: Annotated[
        str | None, Option(metavar="DIR", help="The files of `stats --out`, for a textbook rule.")
    ] = None,
    confusions: Confusions = None,
    rule: Annotated[
        Literal["context", "laplace", "good-turing"],
        Option(help="context weighs both sides of a word. The textbook rules use the left bigram."),
    ] = "context",
    sensitivity: Annotated[
        float, Option(help="From 0 to 1. Higher finds more errors, and raises more false alarms.")
    ] = 0.5,
    no_typos: Annotated[bool, Option("--no-typos", help="Check only confusable words.")] = False,
    no_english: Annotated[
        bool, Option("--no-english", help="Use your model without the general English one.")
    ] = False,
    words: WordFile = None,
    fix: Annotated[bool, Option("--fix", help="Apply the findings that are sure.")] = False,
    diff: Annotated[bool, Option("--diff", help="Show what --fix would change.")] = False,
    predictions: Annotated[
        str | None, Option(metavar="FILE", help="Write the findings as a location file.")
    ] = None,
    truth: Annotated[
        str | None, Option(metavar="FILE", help="Score the findings against this location file.")
    ] = None,
    measure: Annotated[
        bool, Option("--measure", help="Try each confusable word as written and swapped.")
    ] = False,
    cutoff: Annotated[int, Option(help="Good-Turing leaves counts from here on as they are.")] = 5,
    tokenizer: TokenizerName = "prose",
    encoding: Encoding = "utf-8",
    json: Json = False,
) -> None:
    """Find confused words and typos. The exit status is 1 if there are any.

    \b
    Examples:
      ngram-tui spell essay.md
      ngram-tui spell docs --train my-writing --diff
      ngram-tui spell test.txt --rule good-turing --tables results --truth truth.txt
    """
    from ngram_engine.runtime.outputs import refuse_overwrite
    from ngram_engine.spell.building import build_checker
    from ngram_engine.spell.documents.listing import list_documents
    from ngram_engine.spell.evaluation.locations import read_locations
    from ngram_engine.text.files import list_files
    from ngram_tui.commands.spell import reports

    sources, corpus = list_documents(text), list_files(train or [])
    _refuse_clashes(measure=measure, fix=fix, diff=diff)
    _refuse_clashes(diff=diff, json=json)
    _refuse_clashes(measure=measure, predictions=predictions)
    _refuse_clashes(measure=measure, truth=truth)
    if not sources:
        raise NgramError(
            "there is no prose here, such as .md or .txt. Name the files to check.", path=text[0]
        )
    if (predictions or truth) and len(sources) > 1:
        raise NgramError("a location file is about one text. Check one file at a time.")
    if [*sources, *corpus, model, confusions, truth].count("-") > 1:
        raise NgramError("standard input can be read only once. Give a file for the others.")
    results = list_files(tables) if tables else []
    refuse_overwrite(predictions, [*sources, *corpus, *results, model, confusions, truth, words])
    actual = read_locations(truth, encoding) if truth else None
    with progress_line() as progress:
        checker = build_checker(
            rule=rule,
            train=train,
            model=model,
            tables=tables,
            confusions=confusions,
            typos=not (no_typos or measure),
            english=not no_english,
            sensitivity=sensitivity,
            cutoff=cutoff,
            tokenizer=tokenizer,
            words=words,
            encoding=encoding,
            progress=progress,
        )
    for message in checker.notes:
        note(message)
    if measure:
        return reports.show_measurement(checker, sources, encoding, json)
    report = reports.Report(actual, predictions, json)
    with progress_line(streaming=True) as progress:
        if fix or diff:
            report.correct(checker, sources, encoding, progress, apply=fix)
        else:
            report.show(checker.check_files(sources, encoding=encoding, progress=progress))
    raise Exit(1 if report.found else 0)


def _refuse_clashes(**options: object) -> None:
    if len(given := [f"--{name}" for name, value in options.items() if value]) > 1:
        raise NgramError(f"{given[0]} does not go with {given[1]}. Choose one.")
