"""What a reader should know before trusting an accuracy."""

from collections.abc import Iterator

from ngram_engine.classify.evaluate.metrics import Metrics
from ngram_engine.classify.methods import Method, Textbook
from ngram_engine.datasets import Dataset, Document, copy_key
from ngram_engine.runtime.progress import Progress, Step
from ngram_engine.runtime.wording import count, some

_BETWEEN_REPORTS = 256  # documents


def on_training(dataset: Dataset, train: list[Document], labels: list[str]) -> Iterator[str]:
    yield from dataset.notes
    if skipped := dataset.skipped:
        file, line, reason = skipped[0]
        yield f"Skipped {count(len(skipped), 'row')}, first {file}, line {line}: {reason}."
    if empty := sorted({document.label or "" for document in train} - {*labels}):
        yield f"These labels have no training text, and are left out: {some(empty)}."


def on_test(
    train: list[Document], test: list[Document], labels: list[str], progress: Progress
) -> Iterator[str]:
    known = {None, *labels}
    yield from on_strangers([d.label or "" for d in test if d.label not in known])
    if repeated := _repeated(train, test, progress):
        yield (
            f"Training has copies of {count(len(repeated), 'test document')} of {len(test):,}, "
            f"which can flatter the accuracy: {some(repeated, 3)}."
        )
    if not test:
        yield "Each label has only one document, so none could be held out to test on."
    elif all(document.label is None for document in test):
        yield "The test documents have no true labels, so there is no accuracy."


def on_strangers(labels: list[str]) -> Iterator[str]:
    if labels:
        yield (
            f"Counted as wrong: {count(len(labels), 'test document')} with a label that "
            f"training never saw: {some(sorted({*labels}))}."
        )


def on_accuracy(metrics: Metrics | None, method: Method) -> Iterator[str]:
    if not metrics or metrics.accuracy >= metrics.baseline:
        return
    if not isinstance(method, Textbook):
        cause = "The training documents are too few, or unlike the test documents."
    elif method.lam == 1 and method.n > 1:
        cause = "At lam 1 one unseen n-gram makes a text impossible, so most texts tie."
    else:
        cause = (
            "Each label's model gives all its unknown tokens the large probability of <UNK>, so "
            "the label that knows the fewest of a text's tokens tends to win."
        )
    yield f"The accuracy is below chance: always giving the commonest label does better. {cause}"


def _repeated(train: list[Document], test: list[Document], progress: Progress) -> list[str]:
    """The test documents that training has too, whatever their case and spacing."""
    keys = []
    for done, document in enumerate(train + test):
        if done % _BETWEEN_REPORTS == 0:
            progress(Step("Looking for repeated documents"))
        keys.append(hash(copy_key(document.text)))
    trained, tested = set(keys[: len(train)]) - {hash("")}, keys[len(train) :]
    return [document.name for document, key in zip(test, tested, strict=True) if key in trained]
