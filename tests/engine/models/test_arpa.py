import contextlib
import gzip
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine import (
    NgramError,
    Sentences,
    export_arpa,
    generate,
    load_model,
    next_words,
    score,
    score_sentences,
    train,
)
from ngram_engine.models import SMOOTHERS
from tests.engine.models import reference

ARPA = """\\data\\
ngram 1=5
ngram 2=2

\\1-grams:
-2\t<unk>
-99\t<s>\t-0.25
-0.5\t</s>
-0.75\tcat\t-0.125
-1\tdog\t-5e-1

\\2-grams:
-0.1\t<s> cat
-0.2\tcat dog

\\end\\
"""
TEXTS, SCORES = ["cat dog", "cat emu"], [-0.1 - 0.2 - 0.5 - 0.5, -0.1 - 0.125 - 2 - 0.5]


def parse(text):
    """ARPA as a dictionary, n-gram -> (log probability, back-off), and its order."""
    entries, order = {}, 0
    for line in text[text.rindex("\\1-grams:") :].split("\n"):
        if "-grams:" in line:
            order += 1
        elif len(fields := line.replace("<UNK>", "<unk>").split()) > 1:
            backoff = float(fields[-1]) if len(fields) > order + 1 else 0
            entries[tuple(fields[1 : order + 1])] = float(fields[0]), backoff
    return entries, order


def reference_score(entries, order, line):
    def log_prob(gram):
        if gram in entries or len(gram) == 1:
            return entries.get(gram, (-100,))[0]
        return entries.get(gram[:-1], (0, 0))[1] + log_prob(gram[1:])

    words = ("<s>", *(w if (w,) in entries else "<unk>" for w in line.split()), "</s>")
    return sum(log_prob(words[max(0, i - order) : i]) for i in range(2, len(words) + 1))


@pytest.mark.parametrize(
    "saved",
    [
        ARPA,
        "\ufeff" + ARPA,
        ARPA.replace("\n", "\r\n"),
        ARPA.replace("\n", " \n"),
        ARPA.replace("\n\n", "\n"),
        ARPA.replace("\t", " "),
        ARPA.replace("-99", "-inf"),
        ARPA.replace("<unk>", "<UNK>"),
        ARPA.replace("=", " =   "),
        ARPA.rstrip(),
        "The format is:\n\\data\\ and then\n\\1-grams:\n\\end\\\n" + ARPA,
    ],
)
def test_as_other_toolkits_write_it(write, tiny_parts, saved):
    assert score_sentences(load_model(write("m.arpa", saved)), TEXTS) == pytest.approx(SCORES)


def test_missing_unknown_word_and_zero_weights(write):
    no_unk = ARPA.replace("-2\t<unk>\n", "").replace("1=5", "1=4")
    result = score(load_model(write("m.arpa", no_unk)), Sentences(["cat emu"]))
    assert (result.oov, result.log_prob) == (1, pytest.approx(SCORES[1] - 98))
    model = load_model(write("m.arpa", ARPA.replace("-0.125", "-inf")))
    assert score_sentences(model, TEXTS) == pytest.approx([SCORES[0], -math.inf])


@pytest.mark.parametrize("word", ["hot\u3000dog", "hot\fdog", "\v", "\x1c\x85"])
def test_words_are_separated_as_in_kenlm(write, word):
    model = load_model(write("m.arpa", ARPA.replace("dog", word)))
    assert next_words(model, "cat", 1) == [(word, pytest.approx(10**-0.2))]


@pytest.mark.parametrize("header", [("1=5", "1=6"), ("1=5", "1=4"), ("2=2", "2=3")])
def test_a_whole_file_with_a_miscounted_header_is_read_with_a_note(write, cli, header):
    path = write("m.arpa", ARPA.replace(*header))
    assert score_sentences(load_model(path), TEXTS) == pytest.approx(SCORES)
    status, _, err = cli("score", path, write("text", "cat dog"))
    assert status == 0 and "header promises" in err


def test_irstlm_intermediate_probabilities_are_interpolated(write):
    model = load_model(write("m.ilm", "iARPA\n\n" + ARPA.replace("-0.2\t", "-0.6\t")))
    assert dict(next_words(model, "cat"))["dog"] == pytest.approx(10**-0.6 + 10 ** (-0.125 - 1))


@pytest.mark.parametrize("tokenizer", ["prose", "whitespace"])
@pytest.mark.parametrize("unit", ["word", "character"])
def test_the_file_records_its_tokenizer(tmp_path, tokenizer, unit):
    model, path = (
        train(Sentences("Red fish, blue."), tokenizer=tokenizer, unit=unit),
        tmp_path / "m",
    )
    export_arpa(model, path)
    assert load_model(path).tokenizer == model.tokenizer
    assert load_model(path, tokenizer="whitespace").tokenizer.name == "whitespace"
    assert path.read_text().startswith(("#", "\\data"))  # all that KenLM passes over


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (ARPA[: ARPA.index("-0.2\t")], "cut short"),
        (ARPA.replace("2=2", "2=9"), "promises 9 2-grams"),
        ("qARPA 2 256 256\n" + ARPA, "quantised"),
        (ARPA.replace("\\end\\", ""), "cut short"),
        (ARPA.replace("cat dog", "cat emu"), "line 14: 'emu' is not among"),
        (ARPA.replace("cat dog", "<s> cat"), "listed twice"),
        (ARPA.replace("-0.75", "nan"), "line 9"),
        (ARPA.replace("-0.75", "3"), "line 9"),
        (ARPA.replace("2=2", "3=2"), "must list"),
        (ARPA.replace("2=2", "2=99999999999"), "limits"),
        ("", "neither a model file nor ARPA"),
    ],
)
def test_damage_is_named(write, saved, cause):
    with pytest.raises(NgramError, match=cause) as caught:
        load_model(write("broken.arpa", saved))
    assert "broken.arpa" in str(caught.value)


@given(
    lines=reference.corpora,
    order=st.integers(1, 4),
    name=st.sampled_from(sorted(set(SMOOTHERS) - {"mle"})),
    text=reference.sentences,
)
def test_export_means_the_same_to_any_reader(tmp_path, lines, order, name, text):
    model = train(Sentences(lines), order, name, tokenizer="whitespace")
    path, texts = tmp_path / "m.arpa.gz", [text, lines[0] + " z"]
    export_arpa(model, path)
    entries = parse(gzip.decompress(path.read_bytes()).decode())
    expected = pytest.approx(score_sentences(model, texts), abs=1e-5)
    assert [reference_score(*entries, line) for line in texts] == expected
    assert score_sentences(load_model(path), texts) == expected


@given(lines=reference.corpora, seed=st.integers(0, 999))
def test_any_line_order_and_missing_parts(write, tiny_parts, lines, seed):
    draw, sections = random.Random(seed), [[], [], [], []]
    for gram in reference.count(lines, 4):
        if len(gram) == 1 or draw.random() < 0.5:
            weight = f" {-draw.random():.4f}" * (len(gram) < 4)
            sections[len(gram) - 1].append(f"{-draw.random():.4f} {' '.join(gram)}{weight}\n")
    text = "\\data\\\n" + "".join(f"ngram {n}={len(s)}\n" for n, s in enumerate(sections, 1))
    for n, section in enumerate(sections, 1):
        text += f"\\{n}-grams:\n" + "".join(draw.sample(section, len(section)))
    model = load_model(write("m.arpa", text + "\\end\\\n"))
    expected = [reference_score(*parse(text), line) for line in lines]
    assert score_sentences(model, lines) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("unit", ["word", "character"])
def test_markers_in_text_and_spaces_survive(tmp_path, unit):
    lines = ["type </s> to stop", "the <s> tag", "or \\<s>"]
    model = train(Sentences(lines), 3, tokenizer="whitespace", unit=unit)
    assert model.training.sentences == 3
    export_arpa(model, tmp_path / "m.arpa")
    entries, _ = parse((tmp_path / "m.arpa").read_text())
    assert len(entries) == sum(model.ngrams)
    reread = load_model(tmp_path / "m.arpa")
    assert score_sentences(reread, lines) == pytest.approx(score_sentences(model, lines), abs=1e-5)


def test_unigrams_get_the_second_order_that_kenlm_needs(tmp_path):
    export_arpa(train(Sentences(["a b"]), 1), tmp_path / "model.arpa")
    assert (tmp_path / "model.arpa").read_text().endswith("\n\\2-grams:\n\n\\end\\\n")


def test_another_encoding_is_converted_as_the_error_says(write, cli, tmp_path):
    path = write("model.arpa", ARPA.replace("dog", "dög").encode("latin-1"))
    with pytest.raises(NgramError, match=r"line 10: .* export it as a model file"):
        load_model(path)
    cli("export", path, "-o", tmp_path / "model.ngram", "--encoding", "latin-1")
    assert score_sentences(load_model(tmp_path / "model.ngram"), ["cat dög"]) == pytest.approx(
        SCORES[0]
    )


def test_zero_probabilities_are_refused(tmp_path):
    with pytest.raises(NgramError, match="ARPA cannot express"):
        export_arpa(train(Sentences(["a b"]), 2, "mle"), tmp_path / "m.arpa")
    assert not list(tmp_path.iterdir())


@given(edits=st.lists(st.tuples(st.integers(0, len(ARPA)), st.text("\\-e.9 \n\t<s>c", max_size=4))))
def test_fuzzed_files_fail_cleanly_or_score(write, edits):
    text = ARPA
    for at, new in edits[:3]:
        text = text[:at] + new + text[at + 2 :]
    with contextlib.suppress(NgramError):
        model = load_model(write("m.arpa", text))
        assert not any(map(math.isnan, score_sentences(model, TEXTS)))
        assert len(generate(model, seed=0, max_tokens=9)[0].split()) <= 9


def test_files_from_five_toolkits(corpora):
    paths = sorted((corpora / "arpa").iterdir())
    assert len(paths) >= 8
    for path in paths:
        data = path.read_bytes()
        entries, order = parse((gzip.decompress(data) if path.suffix == ".gz" else data).decode())
        lines = [" ".join(w for w in g if w not in ("<s>", "</s>")) + " zzz" for g in entries]
        lines = lines[-150:]
        expected = [reference_score(entries, order, line) for line in lines]
        assert score_sentences(load_model(path), lines) == pytest.approx(expected, abs=1e-4), path
