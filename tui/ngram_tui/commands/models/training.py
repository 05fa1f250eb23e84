"""`train`, `compare` and `export`."""

import ngram_engine as engine
from ngram_engine.models import ORDER, ORDERS, CountingOptions, Smoothing
from ngram_engine.runtime import FORCE, check_output, type_by_name
from ngram_engine.text import ENCODING
from ngram_tui.commands.models.querying import open_model
from ngram_tui.commands.models.scoring import score_fields
from ngram_tui.commands.output import note, progress_line, show, show_json, show_lines
from ngram_tui.usages.models import CORPUS, HELD_OUT, MODEL, SMOOTHERS, reading
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.values import Values
from ngram_tui.views.plain import printable


def train(values: Values) -> None:
    """Count a corpus, estimate a language model and save it.

    An output that ends in .arpa or .arpa.gz is written as ARPA.

    \b
    Examples:
      ngram-tui train corpus.txt -o my.ngram
      ngram-tui train texts/ -o chars.ngram -n 7 --unit character --smoothing witten-bell
    """
    from ngram_engine.models import corpus_files, format_to_save

    sources = corpus_files(values[CORPUS], **reading(values, note))
    output, json = values["output"], values[JSON]
    smoothing, counting = values.of(Smoothing), values.of(CountingOptions)
    for setting in smoothing.unused:
        note(f"--{setting} does nothing with --smoothing {smoothing.name}.")
    inputs = [*values[CORPUS], *sources, counting["vocab"]]
    folder = check_output(output, inputs, writes=format_to_save(output), force=values[FORCE])
    counting["temp_dir"] = counting["temp_dir"] or folder  # a disk that has room for a model
    with progress_line() as progress:
        model = engine.train(
            sources,
            values[ORDER],
            smoothing,
            progress=progress,
            **counting,
            **reading(values, note),
        )
        engine.save_model(model, output, progress=progress)
    training = model.training
    assert training
    if json or output == "-":
        for text in model.notes:
            note(text)
    if output == "-":
        return
    if json:
        totals = {"tokens": training.tokens, "sentences": training.sentences}
        sizes = {"vocabulary": len(model.vocabulary), "ngrams": model.ngrams}
        show_json({**totals, **sizes, "smoothing": smoothing.name, "notes": model.notes})
    else:
        from ngram_tui.views.models import model_summary

        show(model_summary(model))


def compare(values: Values) -> None:
    """Rank smoothers and orders on held-out text, counting once.

    \b
    Example:
      ngram-tui compare train.txt --test valid.txt -n 2,3,5
    """
    from ngram_tui.views.models import comparison_grid

    smoothers = [values.of(Smoothing, name=name) for name in values[SMOOTHERS]]
    with progress_line() as progress:
        found = engine.compare(
            values[CORPUS],
            values[HELD_OUT],
            values[ORDERS],
            smoothers,
            progress=progress,
            **values.of(CountingOptions),
            **reading(values, note),
        )
        results = sorted(found, key=lambda result: result.score.perplexity)
    for text in results[0].score.notes:
        note(text)
    if values[JSON]:
        rows = [
            {"smoothing": r.smoothing, "order": r.order, **score_fields(r.score), "notes": r.notes}
            for r in results
        ]
        show_json({"results": rows, "best": rows[0]})
    else:
        show(comparison_grid(results))


def export(values: Values) -> None:
    """Write a model as ARPA, or an ARPA file as a model file.

    An output that ends in .ngram is a model file, which opens much faster. Any other is ARPA.

    \b
    Examples:
      ngram-tui export my.ngram -o my.arpa.gz
      ngram-tui export theirs.arpa -o theirs.ngram
    """
    output = values["output"]
    writes = "model" if type_by_name(output).format == "model" else "arpa"
    check_output(output, [values[MODEL]], writes=writes, force=values[FORCE])
    with progress_line() as progress:
        loaded = open_model(values, values[ENCODING])
        write = engine.save_model if writes == "model" else engine.export_arpa
        write(loaded, output, progress=progress)
    if output == "-":
        return
    if values[JSON]:
        name, kind = loaded.tokenizer.name, loaded.tokenizer.unit
        show_json({"output": output, "tokenizer": name, "unit": kind, "ngrams": loaded.ngrams})
    else:
        show_lines([f"Wrote {printable(output)}."])
