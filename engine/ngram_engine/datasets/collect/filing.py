"""Filing rows in scratch storage a run at a time, on a thread, while the next run is read."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ngram_engine.datasets.collect.spool import RowLedger, TextSpool
from ngram_engine.datasets.tables.cells import Cells, Integers

RUN_BYTES = 1 << 24
RUN_ROWS = 1 << 17


class _Rows(NamedTuple):
    documents: Integers
    texts: Cells
    lines: Integers


class Filer:
    """A context. Once it ends well, the spool and the ledger hold every row and can be read."""

    def __init__(self, spool: TextSpool, ledger: RowLedger) -> None:
        self._spool, self._ledger = spool, ledger
        self._run: list[_Rows] = []
        self._rows = self._bytes = 0
        self._thread = ThreadPoolExecutor(1)
        self._filing: Future[None] | None = None

    def __enter__(self) -> None:
        pass

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._thread:
            if failure is None:
                while self._run or self._filing:
                    self._hand_over()
                self._spool.finish()

    def add(self, documents: Integers, texts: Cells, lines: Integers) -> None:
        self._run.append(_Rows(documents, texts, lines))
        self._rows += len(texts)
        self._bytes += len(texts.data)
        if self._bytes >= RUN_BYTES or self._rows >= RUN_ROWS:
            self._hand_over()

    def _hand_over(self) -> None:
        if self._filing:
            self._filing.result()
        self._filing = self._thread.submit(self._file, self._run) if self._run else None
        self._run, self._rows, self._bytes = [], 0, 0

    def _file(self, run: list[_Rows]) -> None:
        documents = np.concatenate([rows.documents for rows in run])
        lines = np.concatenate([rows.lines for rows in run])
        texts = Cells.joined([rows.texts for rows in run])
        run.clear()  # frees the blocks, now that they are copied
        self._spool.add(documents, texts)
        self._ledger.add(documents, texts, lines)
