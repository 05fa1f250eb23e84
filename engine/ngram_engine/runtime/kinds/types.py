"""Every type of file that the product knows, with its endings and its first bytes."""

from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    FOLDER = auto()
    EMPTY = auto()
    TEXT = auto()
    MARKUP = auto()
    SOURCE = auto()
    TABLE = auto()
    TOKEN_STREAM = auto()
    MODEL = auto()
    CLASSIFIER = auto()
    ARPA = auto()
    FOREIGN = auto()  # known, but not read


class FileType(NamedTuple):
    kind: Kind
    format: str  # its key in `TYPES`; for source code, the name of its Pygments lexer
    description: str  # completes "this is ..."
    endings: str = ""
    signature: bytes = b""  # a regular expression for the start of a binary file
    remedy: str = ""  # for someone who gave it where it does not belong


_TEXTS = [
    FileType(Kind.FOLDER, "folder", "a folder"),
    FileType(Kind.EMPTY, "empty", "an empty file"),
    FileType(Kind.TEXT, "text", "a text file", ".txt .text"),
    FileType(Kind.TOKEN_STREAM, "tokens", "a token stream"),
    FileType(Kind.MARKUP, "markdown", "a Markdown document", ".md .markdown .mdx .mkd .qmd .rmd"),
    FileType(Kind.MARKUP, "html", "an HTML document", ".html .htm .xhtml"),
    FileType(Kind.MARKUP, "rst", "a reStructuredText document", ".rst .rest .rst.txt"),
    FileType(Kind.MARKUP, "latex", "a LaTeX document", ".tex .latex .ltx"),
    FileType(Kind.MARKUP, "org", "an Org document", ".org"),
    FileType(Kind.MARKUP, "asciidoc", "an AsciiDoc document", ".adoc .asciidoc"),
    FileType(Kind.MARKUP, "notebook", "a Jupyter notebook", ".ipynb"),
]

SAVE_AS_TEXT = "Save it as plain text first."
_TABLES = [
    FileType(Kind.TABLE, "csv", "a CSV table", ".csv"),
    FileType(Kind.TABLE, "tsv", "a table of tab-separated values", ".tsv .tab"),
    FileType(Kind.TABLE, "delimited", "a table of separated values"),
    FileType(Kind.TABLE, "json", "a JSON file", ".json"),
    FileType(Kind.TABLE, "jsonl", "a JSON Lines file", ".jsonl .ndjson"),
    FileType(Kind.TABLE, "fasttext", "a file of fastText lines", ".ft .fasttext"),
    FileType(Kind.TABLE, "parquet", "a Parquet table", ".parquet .pq", b"PAR1\x15", SAVE_AS_TEXT),
    FileType(Kind.TABLE, "xlsx", "an Excel workbook", ".xlsx .xlsm .xlsb", b"", SAVE_AS_TEXT),
    FileType(Kind.TABLE, "xls", "an Excel workbook", ".xls", b"\xd0\xcf\x11\xe0", SAVE_AS_TEXT),
    FileType(Kind.TABLE, "ods", "an OpenDocument spreadsheet", ".ods", b"", SAVE_AS_TEXT),
]

_MODELS = [
    FileType(Kind.MODEL, "model", "a language model", ".ngram", b"\x89NGRAMLM"),
    FileType(Kind.CLASSIFIER, "classifier", "a classifier", ".classifier", b"\x89NGRAMCL"),
    FileType(Kind.ARPA, "arpa", "an ARPA model", ".arpa .lm"),
]

# Remedy -> the format, description, endings and signature of each type that it serves.
_FOREIGN = {
    "Only its own toolkit reads it. Use the ARPA file that it was built from.": [
        ("kenlm", "a KenLM binary model", ".klm .kenlm .binary .trie .probing", b"mmap lm http:"),
        ("srilm", "an SRILM binary model", "", b"SRILM_BINARY_NGRAM"),
        ("irstlm", "an IRSTLM binary model", ".blm", rb"Q?blmtI? \d+ \d"),
    ],
    "Turn it into ARPA with `pocketsphinx_lm_convert` or `sphinx_lm_convert`.": [
        ("sphinx", "a Sphinx binary model", ".lm.bin", b"Trie Language Model[\x01-\x08]"),
        ("sphinx-dump", "a Sphinx binary model", ".dmp", b".{4}Darpa Trigram LM\0"),
    ],
    "Only the program that wrote it can use it.": [
        ("fasttext-model", "a fastText model", ".ftz", b"\xba\x16\x4f\x2f"),
        ("fst", "an OpenFst graph", ".fst", b"\xd6\xfd\xb2\x7e"),
        ("pickle", "a Python pickle", ".pkl .pickle .joblib", b"\x80[\x02-\x05]"),
        ("network", "a neural network", ".onnx .safetensors .gguf .pt", b"GGUF.\0"),
        ("arrays", "a NumPy or HDF5 file", ".npy .npz .h5", b"\x93NUMPY|\x89HDF"),
    ],
    SAVE_AS_TEXT: [
        ("pdf", "a PDF document", ".pdf", rb"%PDF-\d"),
        ("word", "a Word document", ".docx .doc", b""),
        ("slides", "a PowerPoint presentation", ".pptx .ppt", b""),
        ("odt", "an OpenDocument file", ".odt .odp", b""),
        ("epub", "an EPUB book", ".epub", b""),
        ("rtf", "an RTF document", ".rtf", rb"\{\\rtf1"),
    ],
    "Export it as CSV or Parquet first.": [
        ("sqlite", "an SQLite database", ".sqlite .sqlite3", b"SQLite format 3\0"),
        ("arrow", "an Arrow file", ".arrow .feather", b"ARROW1\0"),
    ],
    "Unpack it, and give the file or folder inside.": [
        ("zip", "a ZIP archive", ".zip", b"PK\x03\x04|PK\x05\x06"),
        ("tar", "a tar archive", ".tar .tgz", b".{257}ustar(?:\0|  \0)"),
        ("archive", "an archive", ".7z .rar .lz4 .br", b"7z\xbc\xaf|Rar!\x1a|\x04\x22\x4d\x18"),
    ],
    "End its name with .gz, .bz2, .xz or .zst to match, or unpack it.": [
        ("gzip", "gzip data", "", b"\x1f\x8b\x08"),
        ("bzip2", "bzip2 data", "", rb"BZh\d1AY&SY"),
        ("xz", "xz data", "", b"\xfd7zXZ\0"),
        ("zstd", "Zstandard data", "", b"\\(\xb5/\xfd"),
    ],
    "": [
        ("picture", "a picture", ".png .jpg .jpeg .gif .webp", b"\x89PNG|\xff\xd8\xff|GIF8[79]a"),
        ("program", "a compiled program", ".exe .dll .pyc", b"\x7fELF"),
    ],
}

TYPES = {known.format: known for known in (*_TEXTS, *_TABLES, *_MODELS)} | {
    format: FileType(Kind.FOREIGN, format, description, endings, signature, remedy)
    for remedy, types in _FOREIGN.items()
    for format, description, endings, signature in types
}
