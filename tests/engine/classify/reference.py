"""The assignment's model and classifier in plain dictionaries: slow, and plainly right.

python reference.py DATADIR N UNIT LAM    prints a row of filename,label for each test file
"""

import math
import sys
from collections import Counter, defaultdict
from pathlib import Path


def count_tuples(items, n):
    return Counter(
        tuple(items[start : start + length])
        for length in range(1, n + 1)
        for start in range(len(items) - length + 1)
    )


class PlainNGram:
    def __init__(self, n, unit, lam, openvocab=True):
        self.n, self.unit, self.lam, self.openvocab = n, unit, lam, openvocab

    def _marked(self, words):
        return ["<s>", *(words if self.unit == "word" else " ".join(words)), "</s>"]

    def estimate_from_text(self, sentences):
        seen, counts = {"<s>", "</s>"}, Counter()
        for words in sentences:
            tokens = []
            for token in self._marked(words):
                tokens.append("<UNK>" if self.openvocab and token not in seen else token)
                seen.add(token)
            counts.update(count_tuples(tokens, self.n))
        totals = Counter()
        for gram, count in counts.items():
            totals[gram[:-1]] += count
        self.relcounts = {length: {} for length in range(self.n)}
        for gram, count in counts.items():
            outcomes = self.relcounts[len(gram) - 1].setdefault(gram[:-1], {})
            outcomes[gram[-1]] = count / totals[gram[:-1]]
        self.vocabulary = {"<s>", "</s>", *self.relcounts[0].get((), ())} - {"<UNK>"}

    def _known(self, tokens):
        return tuple(token if token in self.vocabulary else "<UNK>" for token in tokens)

    def _interpolated(self, x, context):
        share = self.relcounts[len(context)].get(context, {}).get(x, 0)
        if not context:
            return share
        return self.lam * share + (1 - self.lam) * self._interpolated(x, context[1:])

    def get_prob(self, x, context):
        gram = self._known([*context, x][-self.n :])
        return self._interpolated(gram[-1], gram[:-1])

    def cross_entropy(self, words):
        tokens, bits = self._known(self._marked(words)), 0
        for at, token in enumerate(tokens):
            probability = self._interpolated(token, tokens[max(at - self.n + 1, 0) : at])
            bits -= math.log2(probability) if probability else -math.inf
        return bits / len(tokens)


def sentences(text):
    """The words of each line that is not blank. Only ASCII white space splits them."""
    lines = ([word.decode() for word in line.split()] for line in text.encode().split(b"\n"))
    return [words for words in lines if words]


class PlainClassifier:
    def __init__(self, texts, labels, n, unit, lam):
        by_label = defaultdict(list)
        for text, label in zip(texts, labels, strict=True):
            by_label[label] += sentences(text)
        self.models = {label: PlainNGram(n, unit, lam) for label in sorted(by_label)}
        for label, model in self.models.items():
            model.estimate_from_text(by_label[label])

    def cross_entropies(self, text):
        lines = sentences(text)
        return [
            sum(map(model.cross_entropy, lines)) / max(len(lines), 1)
            for model in self.models.values()
        ]

    def predict(self, text):
        entropies = self.cross_entropies(text)
        return list(self.models)[entropies.index(min(entropies))]


def main(folder, n, unit, lam):
    files = sorted(Path(folder).glob("train/*/*"))
    texts, labels = [file.read_text("utf-8") for file in files], [f.parent.name for f in files]
    classifier = PlainClassifier(texts, labels, int(n), unit, float(lam))
    for file in sorted(Path(folder).glob("test/*")):
        print(f"{file.name},{classifier.predict(file.read_text('utf-8'))}")


if __name__ == "__main__":
    main(*sys.argv[1:])
