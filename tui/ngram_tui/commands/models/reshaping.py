"""`mix` and `shrink`."""

import math
import os

from ngram_engine import models
from ngram_engine.models import MOST_BYTES, MOST_NGRAMS, WEIGHTS
from ngram_engine.runtime import FORCE, NgramError, check_output, count, is_compressed
from ngram_engine.text import list_files
from ngram_tui.commands.models.querying import open_model
from ngram_tui.commands.output import note, progress_line, show, show_json
from ngram_tui.usages.models import MODEL, MODELS, TUNE, reading
from ngram_tui.usages.shared import JSON
from ngram_tui.usages.values import Values
from ngram_tui.views.plain import plain


def mix(values: Values) -> None:
    """Make one model from several, with weights that are given or tuned on held-out text.

    The models may differ in order and vocabulary. An output that ends in .arpa is ARPA.

    \b
    Examples:
      ngram-tui mix general.arpa medical.ngram --tune valid.txt -o mixed.arpa
      ngram-tui mix general.arpa medical.ngram --weights 0.7,0.3 -o mixed.ngram
    """
    from ngram_tui.views.reshaping import mixture_grid

    paths, tune, output = values[MODELS], values[TUNE], values["output"]
    texts = [tune, *list_files(tune)] if tune else []
    models.check_mixing(len(paths), values[WEIGHTS], tune)
    check_output(
        output, [*paths, *texts], writes=models.format_to_save(output), force=values[FORCE]
    )
    parts = [open_model(values, path=path) for path in paths]
    with progress_line() as progress:
        held_out = models.hold(tune, progress=progress, **reading(values, note)) if tune else None
        mixed = models.mix(parts, values[WEIGHTS], tune=held_out, progress=progress)
        models.save_model(mixed, output, progress=progress)
        scores = [models.score(m, held_out, progress=progress) for m in [*parts, mixed] if held_out]
    for text in scores[-1].notes if scores else ():
        note(text)
    weights = mixed.mixture_weights or []
    if values[JSON] and output != "-":
        *own, whole = [each.perplexity for each in scores] or [math.nan]
        results = {"perplexity": whole, "perplexities": own}
        show_json({"weights": weights, **results, "ngrams": mixed.ngrams, "output": output})
    elif output != "-":
        show(mixture_grid([*paths, output], [*parts, mixed], weights, scores))


def shrink(values: Values) -> None:
    """Make the best model that fits a number of n-grams or a file size.

    \b
    Examples:
      ngram-tui shrink my.ngram --size 5M -o small.ngram
      ngram-tui shrink my.arpa --ngrams 1000000 -o small.arpa
    """
    output, ngrams, size = values["output"], values[MOST_NGRAMS], values[MOST_BYTES]
    writes = models.format_to_save(output)
    if size and (writes == "arpa" or is_compressed(output)):
        raise NgramError(
            "--size is met by packing, which only a plain model file can hold.",
            "End the name with .ngram, or give --ngrams.",
            path=output,
        )
    check_output(output, [values[MODEL]], writes=writes, force=values[FORCE])
    whole = open_model(values)
    with progress_line() as progress:
        small = models.shrink(whole, ngrams, size, progress=progress)
        models.save_model(small, output, progress=progress)
    if output == "-":
        return
    kept, written = sum(small.ngrams), os.path.getsize(output)
    if values[JSON]:
        show_json(
            {"ngrams": kept, "bytes": written, "ngrams_by_order": small.ngrams, "output": output}
        )
    else:
        share = f"{kept:,} of {count(sum(whole.ngrams), 'n-gram')}"
        show(plain(f"Wrote {share} to {output}, in {count(written, 'byte')}."))
