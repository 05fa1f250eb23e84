"""`train`, `compare` and `export`."""

from typing import Annotated

from typer import Option

from ngram_engine.models.smoothers import SMOOTHERS, Smoothing
from ngram_engine.runtime.kinds import type_by_name
from ngram_engine.runtime.outputs import check_output, is_standard_output
from ngram_engine.text.files import list_files
from ngram_tui.commands.models import options as opt
from ngram_tui.commands.models.querying import open_model
from ngram_tui.commands.models.scoring import score_fields
from ngram_tui.commands.options import Encoding, Json, TokenizerName, Unit
from ngram_tui.commands.output import note, progress_line, show, show_json, show_lines
from ngram_tui.views.plain import printable


def train(
    corpus: opt.Texts,
    output: opt.Output,
    order: opt.Order = 3,
    unit: Unit = "word",
    tokenizer: TokenizerName = "prose",
    smoothing: opt.Smoother = "kneser-ney",
    lam: opt.Lam = 0.8,
    k: opt.AddK = 1.0,
    cutoff: opt.Cutoff = 5,
    min_count: opt.MinCount = "1",
    max_vocab: opt.MaxVocab = None,
    vocab: opt.Vocab = None,
    memory: opt.Memory = None,
    temp_dir: opt.TempDir = None,
    encoding: Encoding = "utf-8",
    force: opt.Force = False,
    json: Json = False,
) -> None:
    """Count a corpus, estimate a language model and save it.

    An output that ends in .arpa or .arpa.gz is written as ARPA.

    \b
    Examples:
      ngram-tui train corpus.txt -o my.ngram
      ngram-tui train texts/ -o chars.ngram -n 7 --unit character --smoothing witten-bell
    """
    from ngram_engine import save_model, train
    from ngram_engine.models import format_to_save

    sources, chosen = list_files(corpus), Smoothing(smoothing, lam, k, cutoff)
    for setting in chosen.unused:
        note(f"--{setting} does nothing with --smoothing {smoothing}.")
    folder = check_output(
        output, [*corpus, *sources, vocab], writes=format_to_save(output), force=force
    )
    with progress_line() as progress:
        model = train(
            sources,
            order,
            chosen,
            tokenizer=tokenizer,
            unit=unit,
            encoding=encoding,
            min_count=opt.numbers(min_count, "--min-count"),
            max_vocab=max_vocab,
            vocab=vocab,
            memory=memory,
            # The system's temporary folder is often in memory itself.
            temp_dir=temp_dir or folder,
            progress=progress,
        )
        save_model(model, output, progress=progress)
    training = model.training
    assert training
    if json or is_standard_output(output):
        for text in model.notes:
            note(text)
    if is_standard_output(output):
        return
    if json:
        totals = {"tokens": training.tokens, "sentences": training.sentences}
        sizes = {"vocabulary": len(model.vocabulary), "ngrams": model.ngrams}
        show_json({**totals, **sizes, "smoothing": smoothing, "notes": model.notes})
    else:
        from ngram_tui.views.models import model_summary

        show(model_summary(model))


def compare(
    corpus: opt.Texts,
    test: Annotated[str, Option("--test", "--held-out", metavar="TEXT", help="Text to score.")],
    orders: Annotated[str, Option("--orders", "-n", metavar="N,N,..", help="Orders.")] = "1,2,3",
    smoothing: Annotated[str, Option(metavar="S,S,..", help="Smoothers.")] = ",".join(SMOOTHERS),
    unit: Unit = "word",
    tokenizer: TokenizerName = "prose",
    lam: opt.Lam = 0.8,
    k: opt.AddK = 1.0,
    cutoff: opt.Cutoff = 5,
    min_count: opt.MinCount = "1",
    max_vocab: opt.MaxVocab = None,
    vocab: opt.Vocab = None,
    memory: opt.Memory = None,
    temp_dir: opt.TempDir = None,
    encoding: Encoding = "utf-8",
    json: Json = False,
) -> None:
    """Rank smoothers and orders on held-out text, counting once.

    \b
    Example:
      ngram-tui compare train.txt --test valid.txt -n 2,3,5
    """
    from ngram_engine import compare
    from ngram_tui.views.models import comparison_grid

    with progress_line() as progress:
        found = compare(
            corpus,
            test,
            opt.numbers(orders, "--orders"),
            [Smoothing(name, lam, k, cutoff) for name in smoothing.replace(",", " ").split()],
            tokenizer=tokenizer,
            unit=unit,
            encoding=encoding,
            min_count=opt.numbers(min_count, "--min-count"),
            max_vocab=max_vocab,
            vocab=vocab,
            memory=memory,
            temp_dir=temp_dir,
            progress=progress,
        )
        results = sorted(found, key=lambda result: result.score.perplexity)
    for text in results[0].score.notes:
        note(text)
    if json:
        rows = [
            {"smoothing": r.smoothing, "order": r.order, **score_fields(r.score), "notes": r.notes}
            for r in results
        ]
        show_json({"results": rows, "best": rows[0]})
    else:
        show(comparison_grid(results))


def export(
    model: opt.Model,
    output: opt.Output,
    tokenizer: opt.ArpaTokenizer = None,
    unit: opt.ArpaUnit = None,
    encoding: opt.ArpaEncoding = "utf-8",
    force: opt.Force = False,
    json: Json = False,
) -> None:
    """Write a model as ARPA, or an ARPA file as a model file.

    An output that ends in .ngram is a model file, which opens much faster. Any other is ARPA.

    \b
    Examples:
      ngram-tui export my.ngram -o my.arpa.gz
      ngram-tui export theirs.arpa -o theirs.ngram
    """
    from ngram_engine import export_arpa, save_model

    writes = "model" if type_by_name(output).format == "model" else "arpa"
    check_output(output, [model], writes=writes, force=force)
    with progress_line() as progress:
        loaded = open_model(model, tokenizer, unit, encoding)
        write = save_model if writes == "model" else export_arpa
        write(loaded, output, progress=progress)
    if is_standard_output(output):
        return
    if json:
        name, kind = loaded.tokenizer.name, loaded.tokenizer.unit
        show_json({"output": output, "tokenizer": name, "unit": kind, "ngrams": loaded.ngrams})
    else:
        show_lines([f"Wrote {printable(output)}."])
