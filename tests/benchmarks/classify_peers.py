"""The peers of the classification benchmark, each run as a process of its own.

    python classify_peers.py sklearn|sklearn-words|sklearn-characters|fasttext TRAIN TEST [SAVE]
    python classify_peers.py predict SAVED LINES
    python classify_peers.py fasttext-small TRAIN TEST BYTES
    python classify_peers.py one-text TRAIN TEST

TRAIN and TEST are tables of `label,text`.
"""

import csv
import os
import pickle
import random
import re
import sys
import tempfile
import timeit
from pathlib import Path

# A Chinese character, a word or a punctuation mark. scikit-learn's own pattern is less accurate.
TOKEN = r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+|[^\w\s]"
ROW_BYTES = 68  # of a word or bigram in a quantised fastText model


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


def tokens(text):
    return " ".join(re.findall(TOKEN, text.lower()))


def fast_text(texts, labels, size=None):
    """With `size`, it is pruned, trained again and quantised. Also gives its file's size."""
    import fasttext

    with tempfile.TemporaryDirectory() as folder:
        path, saved = Path(folder, "train.txt"), Path(folder, "model.ftz")
        lines = [f"__label__{y} {tokens(x)}\n" for x, y in zip(texts, labels, strict=True)]
        random.Random(0).shuffle(lines)  # it learns in file order
        path.write_text("".join(lines), "utf-8")
        options = {"thread": os.cpu_count(), "verbose": 0}
        model = fasttext.train_supervised(str(path), epoch=25, lr=1, wordNgrams=2, **options)
        if not size:
            return model, None
        model.quantize(str(path), cutoff=size // ROW_BYTES, retrain=True, qnorm=True, **options)
        model.save_model(str(saved))
        return model, saved.stat().st_size


def fast_text_answers(model, tests):
    answers, _ = model.predict([tokens(text) for text in tests])
    return [answer[0].removeprefix("__label__") for answer in answers]


def one_text(texts, labels, tests):
    """Microseconds a call, for us and for fastText, whose texts are tokenised beforehand."""
    from ngram_engine import train_classifier

    def timed(predict, texts):
        passes = timeit.repeat(lambda: [predict([text]) for text in texts], number=1)
        return min(passes) / len(texts) * 1e6

    ours, (theirs, _) = train_classifier(texts, labels), fast_text(texts, labels)
    return [timed(ours.predict, tests), timed(theirs.predict, list(map(tokens, tests)))]


def accuracy(answers, truth):
    return sum(a == b for a, b in zip(answers, truth, strict=True)) / len(truth)


def main(peer, first, second, save=None):
    if peer == "predict":
        pipeline = pickle.loads(Path(first).read_bytes())
        lines = Path(second).read_text("utf-8").split("\n")[:-1]
        print("\n".join(pipeline.predict(lines)))
        return
    tests, truth = read(second)
    if peer == "one-text":
        print(one_text(*read(first), tests))
        return
    if peer == "fasttext-small":
        model, size = fast_text(*read(first), int(save))
        print([100 * accuracy(fast_text_answers(model, tests), truth), size])
        return
    if peer == "fasttext":
        answers = fast_text_answers(fast_text(*read(first))[0], tests)
    else:
        answers, pipeline = scikit_learn(*read(first), tests, peer)
        if save:
            Path(save).write_bytes(pickle.dumps(pipeline))
    print(accuracy(answers, truth))


if __name__ == "__main__":
    main(*sys.argv[1:])
