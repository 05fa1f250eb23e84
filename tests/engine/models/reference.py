"""Each smoother from its textbook formula, on dictionaries: slow and obvious."""

from collections import Counter
from functools import cache

import numpy as np
from hypothesis import strategies as st

sentences = st.lists(st.sampled_from("abcde"), min_size=1, max_size=7).map(" ".join)
corpora = st.lists(sentences, min_size=1, max_size=25)


def count(lines, order):
    counts = Counter()
    for line in lines:
        words = ["<s>", *line.split(), "</s>"]
        for n in range(1, order + 1):
            counts.update(zip(*(words[i:] for i in range(n)), strict=False))
    return counts


class Reference:
    def __init__(self, lines, order, smoothing):
        self.order, self.smoothing = order, smoothing
        self.counts = count(lines, order)
        del self.counts["<s>",]
        self.words = sorted({gram[-1] for gram in self.counts} | {"<unk>"})
        self.prob = cache(getattr(self, smoothing.name.replace("-", "_")))

    def sentence_probs(self, line):
        words = ["<s>", *(w if w in self.words else "<unk>" for w in line.split()), "</s>"]
        return [
            self.prob(words[i], tuple(words[max(0, i - self.order + 1) : i]))
            for i in range(1, len(words))
        ]

    def lower(self, word, context):
        return self.prob(word, context[1:]) if context else 1 / len(self.words)

    def after(self, context):
        return {w: self.counts[*context, w] for w in self.words if self.counts[*context, w]}

    def mle(self, word, context):
        seen = self.after(context)
        return seen.get(word, 0) / sum(seen.values()) if seen else self.lower(word, context)

    def interpolation(self, word, context):
        lam = self.smoothing.lam
        return lam * self.mle(word, context) + (1 - lam) * self.lower(word, context)

    def laplace(self, word, context):
        seen, k = self.after(context), self.smoothing.k
        return (seen.get(word, 0) + k) / (sum(seen.values()) + k * len(self.words))

    def witten_bell(self, word, context):
        seen, lower = self.after(context), self.lower(word, context)
        if not seen:
            return lower
        return (seen.get(word, 0) + len(seen) * lower) / (sum(seen.values()) + len(seen))

    def adjusted(self, gram):
        if len(gram) == self.order or gram[0] == "<s>":
            return self.counts[gram]
        return sum(self.counts[word, *gram] > 0 for word in ["<s>", *self.words])

    def kneser_ney(self, word, context):
        seen = {w: self.adjusted((*context, w)) for w in self.after(context)}
        if not seen:
            return self.lower(word, context)
        n = Counter(self.adjusted(g) for g in self.counts if len(g) == len(context) + 1)
        discounts = [0, 0.5, 1, 1.5]
        if n[1] and n[2] and n[3]:
            y = n[1] / (n[1] + 2 * n[2])
            found = [c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3)]
            discounts = [0, *found] if min(found) > 0 else discounts
        own = seen.get(word, 0) - discounts[min(seen.get(word, 0), 3)]
        freed = sum(discounts[min(c, 3)] for c in seen.values())
        return (own + freed * self.lower(word, context)) / sum(seen.values())

    def good_turing(self, word, context):
        """Katz's own formula, for counts that need no fallback."""
        seen, k = self.after(context), self.smoothing.cutoff
        if not seen:
            return self.lower(word, context)
        n = Counter(c for gram, c in self.counts.items() if len(gram) == len(context) + 1)
        spared = (k + 1) * n[k + 1] / n[1]
        kept = {
            w: c if c > k else c * ((c + 1) * n[c + 1] / n[c] / c - spared) / (1 - spared)
            for w, c in seen.items()
        }
        total = sum(seen.values()) + (kept == seen)
        leftover = 1 - sum(kept.values()) / total
        if not context:
            return kept.get(word, 0) / total + leftover / len(self.words)
        if word in seen:
            return kept[word] / total
        return (
            leftover * self.lower(word, context) / (1 - sum(self.lower(w, context) for w in seen))
        )


class Table:
    """A finished model as a dictionary: n-gram -> (probability, back-off weight)."""

    def __init__(self, model):
        self.order, self.ngrams = model.order, {}
        self.words = [word for word in model.vocabulary.words() if word != "<s>"]
        for k, size in enumerate(model.ngrams):
            for node, ids in enumerate(model.trie.words(k + 1, np.arange(size, dtype=np.uint32))):
                backoff = model.backoffs[k][node] if k + 1 < model.order else 0
                values = 10 ** float(model.log_probs[k][node]), 10 ** float(backoff)
                self.ngrams[tuple(map(model.vocabulary.word, ids))] = values

    def prob(self, ngram):
        ngram = tuple(word if (word,) in self.ngrams else "<unk>" for word in ngram[-self.order :])
        if ngram in self.ngrams:
            return self.ngrams[ngram][0]
        return self.ngrams.get(ngram[:-1], (0, 1))[1] * self.prob(ngram[1:])

    def context_sums(self):
        contexts = [(), *(ngram for ngram in self.ngrams if len(ngram) < self.order)]
        return np.array([sum(self.prob((*c, word)) for word in self.words) for c in contexts])

    def stationary(self):
        """The long-run share of each window of tokens, found by following the whole chain."""
        shares = {("<s>",): 1.0}
        for _ in range(150):
            windows, after = Counter(), Counter()
            for history, share in shares.items():
                after[history] += share / 2  # a lazy chain has no period
                for word in self.words:
                    window = (*history, word)[-self.order :]
                    windows[window] += share * self.prob(window)
                    rest = ("<s>",) if word == "</s>" else window[1 - self.order :]
                    after[rest] += share * self.prob(window) / 2
            shares = after
        return windows
