"""A corpus as a token stream."""

import re
from pathlib import Path
from typing import Unpack

from ngram_engine.models.reading import ReadingOptions, TextReader
from ngram_engine.runtime.outputs import check_output, output_file
from ngram_engine.runtime.parallel import map_parts
from ngram_engine.runtime.progress import Progress, silent
from ngram_engine.text.files import Paths, StrPath
from ngram_engine.text.passages import no_text
from ngram_engine.text.tokenizer import Tokenizer
from ngram_engine.text.vocabulary import EOS, RESERVED

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def write_token_stream(
    text: Paths,
    output: StrPath,
    *,
    tokenizer: str = "prose",
    force: bool = True,
    progress: Progress = silent,
    **reading: Unpack[ReadingOptions],
) -> tuple[int, int]:
    """Write one token a line, sentences between `<s>` and `</s>`. Gives (tokens, sentences).

    Without `force`, the output replaces only a token stream or an empty file.
    """
    given = [text] if isinstance(text, str | Path) else list(text)
    reader = TextReader(**reading)
    sources, splitter = reader.files(given), Tokenizer(tokenizer)
    check_output(output, [*given, *sources], writes="tokens", force=force)
    passages = reader.passages(sources, progress, "Tokenising")
    lines = sentences = 0
    with output_file(output) as file:
        for words in map_parts(lambda p: splitter.split(p.text, stream=p.stream).words(), passages):
            lines, sentences = lines + len(words), sentences + words.count(RESERVED[EOS])
            block = "\n".join([*words, ""])
            if file.isatty():  # a token may hold an escape sequence
                block = _CONTROL.sub("\N{REPLACEMENT CHARACTER}", block)
            file.write(block.encode())
        if not lines:
            raise no_text(sources)
    return lines - 2 * sentences, sentences
