import numpy as np
import pytest

from ngram_data import SAMPLES
from ngram_engine import NgramError, Sentences, Smoothing, load_model, save_model, train
from ngram_engine.models import count_corpus


@pytest.mark.parametrize("least", [[1], [2, 2, 3]])
def test_a_model_made_on_disk_is_identical(tmp_path, monkeypatch, least):
    monkeypatch.setattr("ngram_engine.runtime.workspace._SMALL", 64)
    monkeypatch.setattr("ngram_engine.runtime.workspace._LEAST_BUDGET", 1)
    corpus, spill = SAMPLES / "corpus.txt", tmp_path / "spill"
    spill.mkdir()
    assert count_corpus(corpus, 4, memory="1K", temp_dir=spill).workspace.spilled > 50_000
    save_model(train(corpus, 4, min_count=least), tmp_path / "memory")
    save_model(train(corpus, 4, min_count=least, memory="1K", temp_dir=spill), tmp_path / "disk")
    assert (tmp_path / "disk").read_bytes() == (tmp_path / "memory").read_bytes()
    assert not list(spill.iterdir())


def test_too_many_tokens_are_refused(monkeypatch):
    monkeypatch.setattr("ngram_engine.text.token_limit.MAX_TOKENS", 5)
    with pytest.raises(NgramError, match="limit of 5 tokens"):
        train(Sentences(["a b c d"]))


@pytest.mark.parametrize("line", ["a b c\n", "<s>\na\nb\nc\n</s>\n"])
def test_files_past_the_limit_are_refused_unread(monkeypatch, write, line):
    files, steps = [write(f"{n}.txt", line * 10_000) for n in range(3)], []
    monkeypatch.setattr("ngram_engine.text.token_limit._SAMPLES", 8)
    monkeypatch.setattr("ngram_engine.text.token_limit.MAX_TOKENS", 100_000)
    with pytest.raises(NgramError, match="limit of 100,000 tokens"):
        train(files, progress=steps.append)
    assert not steps
    monkeypatch.setattr("ngram_engine.text.token_limit.MAX_TOKENS", 150_000)
    assert train(files).training.tokens == 90_000


def test_cancelling_at_any_step_leaves_the_old_model(write, tmp_path):
    path, steps = write("old.ngram", "old"), []

    def run(progress):
        save_model(train(Sentences(["a b"]), progress=progress), path, progress=progress)

    run(steps.append)
    assert {"Reading", "Counting 3-grams", "Estimating 3-grams", "Saving"} <= {
        s.stage for s in steps
    }
    path.write_text("old")
    for allowed in range(len(steps)):
        with pytest.raises((StopIteration, RuntimeError)):
            run(lambda step, turns=iter(range(allowed)): next(turns))  # noqa: B008
        assert path.read_text() == "old"
        assert list(tmp_path.iterdir()) == [path]


def test_sentences_may_be_a_string_lines_or_lists_of_words():
    shapes = "red fish\nblue fish", ["red fish", "blue fish"], [["red", "fish"], ["blue", "fish"]]
    for shape in shapes:
        counts = dict(train(Sentences(shape), 1).commonest(1))
        assert (counts["fish",], counts["<s>",], len(counts)) == (2, 2, 5)


@pytest.mark.parametrize("order", [0, 3])
def test_an_order_that_the_model_lacks_is_refused(order):
    model = train(Sentences("red fish"), 2)
    for ask in (model.commonest, model.statistics):
        with pytest.raises(NgramError, match="orders 1 to 2"):
            ask(order)


def test_numpy_numbers_serve_as_settings(tmp_path):
    smoothing = Smoothing("good-turing", cutoff=np.int64(3))
    save_model(train(Sentences("a b a"), 2, smoothing, min_count=np.int64(2)), tmp_path / "m")
    model = load_model(tmp_path / "m")
    assert (model.training.smoothing.cutoff, model.ngrams[0]) == (3, 4)
