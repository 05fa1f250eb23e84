"""`spell`."""

from typer import Exit

from ngram_engine import spell
from ngram_engine.runtime import NgramError, check_output
from ngram_engine.text import ENCODING, list_files
from ngram_tui.commands.output import note, progress_line
from ngram_tui.commands.spell.evaluation import measure
from ngram_tui.usages.spell import DIFF, FIX, MEASURE, PREDICTIONS, TEXT, TRUTH
from ngram_tui.usages.values import Values

_CLASHES = [
    ("measure", "fix", "diff"),
    ("diff", "json"),
    ("measure", "predictions"),
    ("measure", "truth"),
]


def check(values: Values) -> None:
    """Find confused words and typos. The exit status is 1 if there are any.

    \b
    Examples:
      ngram-tui spell essay.md
      ngram-tui spell docs --train my-writing --diff
      ngram-tui spell test.txt --rule good-turing --tables results --truth truth.txt
    """
    from ngram_tui.commands.spell.printing import Printer

    files, options = spell.list_documents(values[TEXT]), values.of(spell.CheckerOptions)
    _refuse_misuse(values, files)
    if values[MEASURE]:
        options["typos"] = False
    printer = Printer(values)
    with progress_line() as progress:
        checker = spell.build_checker(rule=values[spell.RULE], progress=progress, **options)
    for message in checker.notes:
        note(message)
    if values[MEASURE]:
        return measure(checker, files, values)
    with progress_line(streaming=True) as progress:
        if values[FIX] or values[DIFF]:
            found = spell.corrections(checker, files, encoding=values[ENCODING], progress=progress)
            correct = printer.fix if values[FIX] else printer.diff
            correct(found, files)
        else:
            printer.show(checker.check_files(files, encoding=values[ENCODING], progress=progress))
    raise Exit(1 if printer.found else 0)


def _refuse_misuse(values: Values, files: list[str]) -> None:
    for names in _CLASHES:
        if len(given := [name for name in names if values[name]]) > 1:
            raise NgramError(f"--{given[0]} does not go with --{given[1]}.", "Choose one.")
    if not files:
        cause = "there is no prose here, such as .md or .txt."
        raise NgramError(cause, "Name the files to check.", path=values[TEXT][0])
    if (values[PREDICTIONS] or values[TRUTH]) and len(files) > 1:
        raise NgramError("a location file is about one text.", "Check one file at a time.")
    inputs = [*files, *list_files(values["train"] or ()), *list_files(values["tables"] or ())]
    inputs += [values[name] for name in ("model", "confusions", "truth", "words")]
    if inputs.count("-") > 1:
        raise NgramError("standard input can be read only once.", "Give a file for the others.")
    if predictions := values[PREDICTIONS]:
        check_output(predictions, inputs)
