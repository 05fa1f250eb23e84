"""The peers of the classification benchmark, each run as a process of its own.

    python classify_peers.py sklearn|sklearn-words|sklearn-characters|fasttext TRAIN TEST [SAVE]
    python classify_peers.py predict SAVED LINES

TRAIN and TEST are tables of `label,text`.
"""

import csv
import os
import pickle
import random
import re
import sys
import tempfile
from pathlib import Path

# A Chinese character, a word or a punctuation mark. scikit-learn's own pattern is less accurate.
TOKEN = r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+|[^\w\s]"


def read(path):
    csv.field_size_limit(1 << 30)
    with open(path, encoding="utf-8", newline="") as file:
        labels, texts = zip(*list(csv.reader(file))[1:], strict=True)
    return texts, labels


def scikit_learn(texts, labels, tests, peer):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    words = TfidfVectorizer(token_pattern=TOKEN, ngram_range=(1, 2), sublinear_tf=True)
    if peer == "sklearn-words":
        features = words
    elif peer == "sklearn-characters":
        features = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True)
    else:
        features = make_union(
            words,
            TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
        )
    pipeline = make_pipeline(features, LinearSVC()).fit(texts, labels)
    return pipeline.predict(tests), pipeline


def fast_text(texts, labels, tests):
    import fasttext

    def tokens(text):
        return " ".join(re.findall(TOKEN, text.lower()))

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        lines = [f"__label__{y} {tokens(x)}\n" for x, y in zip(texts, labels, strict=True)]
        random.Random(0).shuffle(lines)  # it learns in file order
        path.write_text("".join(lines), "utf-8")
        model = fasttext.train_supervised(
            str(path), epoch=25, lr=1, wordNgrams=2, thread=os.cpu_count(), verbose=0
        )
    answers, _ = model.predict([tokens(text) for text in tests])
    return [answer[0].removeprefix("__label__") for answer in answers]


def main(peer, first, second, save=None):
    if peer == "predict":
        pipeline = pickle.loads(Path(first).read_bytes())
        lines = Path(second).read_text("utf-8").split("\n")[:-1]
        print("\n".join(pipeline.predict(lines)))
        return
    tests, truth = read(second)
    if peer == "fasttext":
        answers = fast_text(*read(first), tests)
    else:
        answers, pipeline = scikit_learn(*read(first), tests, peer)
        if save:
            Path(save).write_bytes(pickle.dumps(pipeline))
    print(sum(a == b for a, b in zip(answers, truth, strict=True)) / len(truth))


if __name__ == "__main__":
    main(*sys.argv[1:])
