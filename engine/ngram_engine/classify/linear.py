"""The linear model: a support vector machine for each label, over TF-IDF of the tries' nodes."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ngram_engine.classify.features import tf_idf
from ngram_engine.classify.sparse import Rows
from ngram_engine.classify.weights import by_feature
from ngram_engine.runtime.arrays import F32, F64, I64
from ngram_engine.runtime.parallel import map_parts, ranges
from ngram_engine.runtime.progress import Progress, Step

K = dict(
    cost=0.5,
    tol=0.1,
    idfp=0.5,
    base=0.5,
    riv=6,
    mindf=2,
    small=0.01,
    alpha=1,
    rnd=2,
    cw=0,
    budget=0,
    mode="a",
    wdf=1,
)
_BLOCK = 1 << 18  # entries weighted at once


class LinearModel(NamedTuple):
    idfs: list[F32]  # by unit
    weights: list[Rows]  # by unit
    intercepts: F64

    def margins(self, counts: Sequence[Rows]) -> F64:
        parts = zip(counts, self.idfs, self.weights, strict=True)
        products = (tf_idf(rows, idf).times(w, len(self.intercepts)) for rows, idf, w in parts)
        return sum(products, self.intercepts)


def import_solver() -> Any:
    from sklearn.svm import LinearSVC

    return LinearSVC


def fit_linear(
    counts: Sequence[Rows],
    sizes: Sequence[int],
    examples: I64,
    targets: I64,
    labels: int,
    progress: Progress,
) -> LinearModel:
    targets = targets[examples]
    entries = sum(len(rows.columns) for rows in counts)
    step = max(1, _BLOCK * len(counts[0].bounds) // (entries + 1))
    blocks = [examples[a:b] for a, b in ranges(len(examples), step)]
    idfs = []
    for unit, (rows, size) in enumerate(zip(counts, sizes, strict=True)):
        df = np.zeros(size, np.int64)
        for block in blocks:
            np.add.at(df, rows.take(block).columns, 1)
            progress(Step(""))
        idf = (np.log((1 + len(examples)) / (1 + df)) + 1) ** K["idfp"]
        keep = df >= (K["mindf"] if unit else K["wdf"])
        if unit and K["budget"] and (df * keep).sum() > K["budget"] * len(examples):
            r = np.random.default_rng(0).random(size)
            key = {"a": r, "b": df + r, "c": r * np.sqrt(df)}[K["mode"]]
            o = np.argsort(key)
            keep[o[np.cumsum((df * keep)[o]) > K["budget"] * len(examples)]] = False
        idfs.append((idf * keep).astype(np.float32))
    used = np.flatnonzero(np.concatenate(idfs))
    numbers = np.zeros(sum(sizes), np.int32)
    numbers[used] = np.arange(len(used))
    firsts = np.cumsum([0, *sizes])

    def weigh(block: I64) -> Any:
        parts = []
        for rows, idf in zip(counts, idfs, strict=True):
            bounds, columns, values = tf_idf(rows.take(block), idf)
            parts.append(
                sparse.csr_array((values, columns, bounds.astype("i")), (len(block), len(idf)))
            )
        joined = sparse.hstack(parts, "csr")
        joined.eliminate_zeros()
        shape = len(block), len(used)
        return sparse.csr_array((joined.data, numbers.take(joined.indices), joined.indptr), shape)

    matrix = sparse.vstack(list(map_parts(weigh, blocks)), "csr")
    df = np.bincount(matrix.indices, minlength=len(used))
    energy = np.bincount(matrix.indices, matrix.data**2, minlength=len(used)) / len(examples)
    members = sparse.csr_array(
        (np.ones(len(targets), "f"), (targets, np.arange(len(targets)))), (labels, len(targets))
    )
    chosen = None
    if K["riv"] and labels > K["riv"] + 1:
        centroids = (members @ matrix).tocsr()
        centroids.data = (
            np.sqrt(centroids.data)
            * np.log((1 + len(examples)) / df)[centroids.indices].astype("f") ** 2
        )
        from sklearn.preprocessing import normalize

        c = normalize(centroids).T.tocsr()
        sc = Rows(matrix.indptr.astype(np.int64), matrix.indices.astype("i"), matrix.data).times(
            Rows(c.indptr.astype(np.int64), c.indices.astype("i"), c.data), labels
        )
        sc[np.arange(len(targets)), targets] = np.inf
        chosen = sc >= np.sort(sc, 1)[:, [-K["riv"] - 1]]
        chosen |= np.random.default_rng(0).random(sc.shape) < K["rnd"] / labels
    columns, intercepts = [], []
    for label in range(1 if labels == 2 else labels):
        progress(Step(""))
        inside = np.bincount(matrix[targets == label].indices, minlength=len(used)) + K["alpha"]
        outside = df - inside + 2 * K["alpha"]
        scale = np.abs(np.log(inside / outside * (outside.sum() / inside.sum()))) + K["base"]
        scale *= np.sqrt(2 / (energy * scale**2).sum())
        rows = np.arange(len(targets)) if chosen is None else np.flatnonzero(chosen[:, label])
        part = matrix if chosen is None else matrix[rows]
        part = sparse.csr_array(
            (part.data * scale.take(part.indices), part.indices, part.indptr), part.shape
        )
        with warnings.catch_warnings(action="ignore"):
            y = targets[rows] == label
            cw = {True: (len(targets) / labels / y.sum()) ** K["cw"], False: 1} if K["cw"] else None
            svm = import_solver()(
                C=K["cost"], tol=K["tol"], dual=True, max_iter=40, random_state=0, class_weight=cw
            ).fit(part, y)
        weights = (svm.coef_[0] * scale).astype(np.float32)
        kept = np.flatnonzero(np.abs(svm.coef_[0]) > K["small"])
        columns.append((used[kept].astype(np.int32), weights[kept]))
        intercepts.append(svm.intercept_[0])
    if labels == 2:
        columns.append((columns[0][0], -columns[0][1]))
        intercepts.append(-intercepts[0])
    joined = by_feature(columns, sum(sizes))
    return LinearModel(
        idfs, [joined.part(a, b) for a, b in zip(firsts, firsts[1:])], np.array(intercepts)
    )
