"""Each smoother from its textbook formula, on dictionaries: slow and obvious."""

from collections import Counter
from functools import cache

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
