"""The loops that people write today to score or label JSON Lines, each a process of its own.

python records_peers.py kenlm|fasttext MODEL INPUT OUTPUT
python records_peers.py train-fasttext LINES MODEL
"""

import json
import sys


def with_kenlm(path):
    import kenlm

    model = kenlm.Model(path)

    def add_results(record):
        record["perplexity"] = model.perplexity(record["text"])

    return add_results


def with_fasttext(path):
    import fasttext

    model = fasttext.load_model(path)

    def add_results(record):
        # `model.predict` wraps this call, and fails under NumPy 2.
        ((confidence, label),) = model.f.predict(record["text"] + "\n", 1, 0.0, "strict")
        record["predicted"], record["confidence"] = label.removeprefix("__label__"), confidence

    return add_results


def train_fasttext(lines, path):
    import fasttext

    fasttext.train_supervised(lines, epoch=25, lr=1, wordNgrams=2, verbose=0).save_model(path)


def main(peer, *paths):
    if peer == "train-fasttext":
        train_fasttext(*paths)
        return
    model, source, output = paths
    add_results = {"kenlm": with_kenlm, "fasttext": with_fasttext}[peer](model)
    with open(source, encoding="utf-8") as lines, open(output, "w", encoding="utf-8") as file:
        for line in lines:
            record = json.loads(line)
            add_results(record)
            file.write(json.dumps(record) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
