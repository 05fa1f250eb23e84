"""`spell`."""

from typing import Any

from typer import Exit

from ngram_engine import spell
from ngram_engine.runtime import NgramError, check_output, count, options_of
from ngram_engine.text import ENCODING, list_files
from ngram_tui.commands.output import note, progress_line
from ngram_tui.commands.spell.evaluation import measure
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.spell import ACCEPT, DIFF, FIX, MEASURE, PREDICTIONS, SKIP_DATA, TEXT, TRUTH
from ngram_tui.usages.usage import flag
from ngram_tui.usages.values import Values

_CLASHES = [
    ("measure", "fix", "diff", "accept"),
    ("diff", "json"),
    ("measure", "fix", "diff", "by_word"),
    ("measure", "predictions"),
    ("measure", "truth"),
]


def check(values: Values) -> None:
    """Find confused words and typos. The exit status is 1 if there are any.

    Settings and words also come from the project's pyproject.toml or ngram-tui.toml.

    \b
    Examples:
      ngram-tui spell essay.md
      ngram-tui spell . --exclude vendor --by-word
      ngram-tui spell docs --train my-writing --diff
      ngram-tui spell test.txt --rule good-turing --tables results --truth truth.txt
    """
    from ngram_tui.commands.spell.printing import Printer

    project = spell.Project(values[spell.PROJECT] or values[TEXT])
    given = filter(values.is_given, options_of(spell.CheckerOptions))
    options = project.options(**{name: values[name] for name in given})
    if values[MEASURE]:
        options["typos"] = False
    encoding, exclude = options.get("encoding", ENCODING.default), values[spell.EXCLUDE]
    files = project.documents(values[TEXT], exclude, skip_data=values[SKIP_DATA], encoding=encoding)
    _refuse_misuse(values, files)
    others = project.others(files, values[spell.PROJECT], exclude=exclude, encoding=encoding)
    printer = Printer(values, files, encoding)
    with progress_line() as progress:
        checker = spell.build_checker(rule=values[spell.RULE], progress=progress, **options)
    for message in checker.notes:
        note(message)
    if values[MEASURE]:
        return measure(checker, files, encoding, values[JSON])
    with progress_line(streaming=True) as progress:
        run: dict[str, Any] = {"encoding": encoding, "project": others, "progress": progress}
        if values[FIX]:
            printer.fix(spell.corrections(checker, files, **run))
        elif values[DIFF]:
            printer.diff(spell.corrections(checker, files, **run))
        elif least := values[ACCEPT]:
            printer.show(_accepting(list(checker.check_files(files, **run)), least, checker))
        else:
            printer.show(checker.check_files(files, **run))
    printer.close()
    raise Exit(1 if printer.found else 0)


def _accepting(
    findings: list["spell.Finding"], least: int, checker: "spell.Checker"
) -> list["spell.Finding"]:
    """Add the likely terms to the word list, and give the other findings."""
    groups = spell.group_by_word(findings)
    terms = [group for group in groups if group.may_be_term and len(group.indices) >= least]
    if terms:
        checker.word_list.add(*sorted((term.word for term in terms), key=str.lower))
    note(f"Added {count(len(terms), 'word')} to {checker.word_list.path}")
    settled = {index for term in terms for index in term.indices}
    return [finding for index, finding in enumerate(findings) if index not in settled]


def _refuse_misuse(values: Values, files: "spell.DocumentList") -> None:
    for names in _CLASHES:
        if len(given := [name for name in names if values[name]]) > 1:
            raise NgramError(f"{flag(given[0])} does not go with {flag(given[1])}.", "Choose one.")
    may_be_none: bool = values[SKIP_DATA]
    if not (files or files.excluded or may_be_none):
        cause = "there is no prose here, such as Markdown, plain text or source code."
        raise NgramError(cause, "Name the files to check.", path=values[TEXT][0])
    if (values[PREDICTIONS] or values[TRUTH]) and len(files) > 1:
        raise NgramError("a location file is about one text.", "Check one file at a time.")
    inputs = [*files, *list_files(values["train"] or ()), *list_files(values["tables"] or ())]
    inputs += [values[name] for name in ("model", "confusions", "truth", "words")]
    if inputs.count("-") > 1:
        raise NgramError("standard input can be read only once.", "Give a file for the others.")
    if predictions := values[PREDICTIONS]:
        check_output(predictions, inputs)
