"""The spelling assignment's files that come from the corpus: what `stats` and `tokenize` write."""

from pathlib import Path

import ngram_engine as engine
from ngram_engine.datasets import TableOptions
from ngram_engine.models import CUTOFF
from ngram_engine.runtime import Progress
from ngram_engine.text import TOKENIZER, UNIT
from ngram_tui.widgets.export import Export
from ngram_tui.widgets.form_values import FormValues


def corpus_exports(values: FormValues, order: int) -> list[Export]:
    corpus, tokenizer, table = values.required("corpus"), values[TOKENIZER], values.of(TableOptions)

    def write_tables(folder: Path, progress: Progress) -> None:
        engine.corpus_statistics(
            corpus,
            order,
            values[CUTOFF],
            out=folder,
            tokenizer=tokenizer,
            unit=values[UNIT],
            table=table,
            progress=progress,
        )

    def write_tokens(path: Path, progress: Progress) -> None:
        # Saving has already asked before it replaces a file.
        engine.write_token_stream(
            corpus, path, tokenizer=tokenizer, table=table, force=True, progress=progress
        )

    from ngram_engine.models import FREQUENCIES, GOOD_TURING, NGRAMS

    tables = NGRAMS, FREQUENCIES, GOOD_TURING
    title = f"The count tables of {order}-grams: {', '.join(tables)}"
    return [
        Export(title, "results", write_tables, files=tables),
        Export("The corpus, as a token stream", "train_tokens.txt", write_tokens),
    ]
