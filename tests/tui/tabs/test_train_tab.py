import shlex
import threading
from xml.etree import ElementTree

import pytest

import ngram_engine
from ngram_data import SAMPLES
from ngram_engine import Sentences, Step, load_model, score, train
from ngram_engine.models import mix
from tests.app_driver import using


async def test_the_sample_trains_plots_and_answers_a_sentence(tmp_path):
    model = train(SAMPLES / "corpus.txt")
    perplexity = score(model, SAMPLES / "heldout.txt").perplexity
    async with using() as user:
        await user.sees("trains on the corpus")
        await user.run()
        line = model.statistics(2).line
        await user.sees(f"perplexity {perplexity:.3f}", f"b = {line.b:.3f}", "Good-Turing mass")
        await user.press("+", "a")
        await user.sees("order 3 of 3", "R^2")
        await user.press("tab", "down")
        counts = model.statistics(3)
        await user.sees(f"N_1 / N = {counts.frequencies[1]} / {counts.total} =", "seen once")
        await user.press("tab", "down", "right", "right")
        await user.sees(f"= 2 × {counts.frequencies[2]} / {counts.frequencies[1]} =")
        await user.view("Perplexity")
        await user.sees("Lower is better", f") = {perplexity:.3f}")
        await user.view("Model")
        await user.sees(" ".join(model.commonest(3)[0][0]))
        await user.view("Try")
        await user.type("the [/b] 123")
        await user.sees("b (unknown)", "the [/b] 123")
        await user.view("Generate")
        await user.press(*"in the", "enter")
        await user.sees("›in the ")
    assert not list(tmp_path.iterdir())


async def test_a_model_is_saved_exported_and_opened_again(write, tmp_path):
    corpus = write("fish.txt", "red fish\nblue fish\n" * 3 + "old red fish\n")
    async with using() as user:
        await user.fill("corpus", "fish.txt")
        assert not user.tab.form.values["test"], "the sample's held-out text went with the sample"
        await user.fill("order", "2")
        await user.run("enter")
        await user.save("The model", "fish.ngram")
        await user.save("ARPA", "fish.arpa")
        await user.save("SVG", "fish.svg")
        await user.save("as text", "fish.txt")
        await user.sees("also an input")
        await user.save("as text", "fish.svg")
        await user.sees("exists. Replace it?")
        await user.press("escape")
        await user.fill("corpus", "fish.arpa")
        await user.run("enter")
        await user.sees("2-gram model · vocabulary 7")
    assert corpus.read_text().startswith("red fish")
    assert ElementTree.parse(tmp_path / "fish.svg").getroot().tag.endswith("svg")
    assert load_model(tmp_path / "fish.ngram").ngrams == train(corpus, 2).ngrams


async def test_smoothers_are_ranked_and_the_command_line_gives_the_same(cli, tmp_path):
    async with using() as user:
        await user.fill("orders", "2,3")
        await user.fill("k", "0.5")
        await user.run("f8")
        await user.press("ctrl+l")
        await user.sees("ngram-tui compare")
        copied = user.app.clipboard
        await user.press("escape", "escape")
        await user.save("Smoothers", "table.csv")
        await user.press("j")
        await user.run("enter")
        screen = user.screen
    results = cli(*shlex.split(copied)[1:], "--json").json["results"]
    assert f"perplexity {results[1]['perplexity']:.3f}" in screen
    _, scored, _ = (cli(*shlex.split(line)[1:], "--json").json for line in user.tab.command_lines)
    assert scored["perplexity"] == pytest.approx(results[1]["perplexity"])
    saved = [line.split(",")[:3] for line in (tmp_path / "table.csv").read_text().splitlines()[1:]]
    expected = [[r["smoothing"], str(r["order"]), str(r["perplexity"] or "inf")] for r in results]
    assert saved == expected


async def test_errors_stand_beside_their_fields(write):
    write("latin.txt", b"caf\xe9 au lait\n")
    async with using() as user:
        await user.fill("corpus", "[red]gone[/b].txt")
        await user.run("enter")
        await user.sees("✗ Corpus: [red]gone[/b].txt: no such file")
        assert "✗" in user.screen.splitlines()[2]
        await user.fill("corpus", "latin.txt")
        assert "✗" not in user.screen
        await user.run()
        await user.sees("✗ Encoding: latin.txt, line 1")
        await user.fill("encoding", "latin-1")
        await user.fill("order", "many")
        await user.run()
        await user.sees("✗ “Order” takes a whole number from 1 to 32, not 'many'")
        await user.fill("order", "2")
        await user.run()
        await user.sees("✓ 2-gram model · 3 tokens")


async def test_a_job_shows_progress_leaves_other_tabs_usable_and_is_cancelled(monkeypatch):
    unwound = threading.Event()

    def endless(*arguments, progress, **options):
        if isinstance(arguments[0], Sentences):  # the warm-up
            return train(*arguments)
        try:
            while not unwound.wait(0.01):
                progress(Step("Counting", 25, 100, "tokens"))
        finally:
            unwound.set()

    async with using() as user:
        monkeypatch.setattr(ngram_engine, "train", endless, raising=False)
        await user.press("ctrl+r")
        await user.sees("Counting", "25%", "tokens/s", "s left", "Esc Cancel")
        await user.press("f4")
        await user.run()
        await user.sees("rows written", "Train…")
        await user.press("1", "escape")
        await user.sees("Cancelled.")
        await user.until(unwound.is_set)
        assert user.tab.model is None


async def test_a_bug_in_a_job_is_reported_on_the_tab(monkeypatch):
    async with using() as user:
        monkeypatch.setattr(ngram_engine, "train", lambda *_, **__: 1 / 0, raising=False)
        await user.run()
        await user.sees("a bug: ZeroDivisionError")


async def test_the_command_line_repeats_the_sampled_sentences(cli):
    async with using() as user:
        await user.run()
        await user.view("Generate")
        await user.sees("1 of 40")
        shown = [words for (words,) in user.tab.query_one("#sentences").grid.rows]
        lines = user.tab.command_lines
    *_, generated = (cli(*shlex.split(line)[1:], "--json").json for line in lines)
    assert generated["sentences"] == shown


async def test_a_model_is_mixed_and_shrunk_as_the_commands_would(cli, tmp_path):
    other = train(SAMPLES / "heldout.txt", 2)
    ngram_engine.save_model(other, tmp_path / "other.ngram")
    mixed = mix([train(SAMPLES / "corpus.txt"), other], tune=SAMPLES / "heldout.txt")
    lines = []
    async with using() as user:
        await user.run()
        await user.view("Mix")
        await user.type("other.ngram")
        await user.run("enter")
        perplexity = score(mixed, SAMPLES / "heldout.txt").perplexity
        await user.sees(f"{mixed.mixture_weights[1]:.3f}", f"{perplexity:.2f}")
        await user.save("The mixture", "tab-mixed.ngram")
        lines += user.tab.command_lines
        await user.view("Shrink")
        await user.run("enter")
        await user.press("left", "left")
        await user.sees("◉", "Perplexity against file size")
        await user.save("shrunk to", "tab-small.ngram")
        lines += user.tab.command_lines
    assert [cli(*shlex.split(line)[1:]).status for line in lines] == [0] * 6
    (small,) = tmp_path.glob("corpus-*K.ngram")
    assert small.read_bytes() == (tmp_path / "tab-small.ngram").read_bytes()
    assert (tmp_path / "corpus-mixed.ngram").read_bytes() == (
        tmp_path / "tab-mixed.ngram"
    ).read_bytes()


async def test_a_table_is_a_corpus(cli, write):
    write("t.csv", "title,body\nA b,c d e\nF,g h\n")
    write("test.txt", "a b\n")
    async with using() as user:
        await user.fill("corpus", "t.csv")
        await user.fill("test", "test.txt")
        await user.fill("text", "title")
        await user.run()
        await user.sees("3 tokens", "perplexity")
        lines = user.tab.command_lines
    assert [cli(*shlex.split(line)[1:]).status for line in lines] == [0] * 3
