import copy
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_engine import Sentences, export_arpa, save_model, train
from ngram_engine import kenlm as ours
from tests.engine.models import reference

LINES = ["a b c a", "a b a", "c c b a b", "b", "a b c é"]
words = st.sampled_from(["a", "b", "c", "é", "A", "<unk>", "</s>", "<s>"])
sentences = st.lists(words, max_size=6).flatmap(
    lambda chosen: st.sampled_from([" ", "\t ", "\n"]).map(lambda gap: gap.join(chosen))
)


@pytest.fixture(scope="module")
def trained():
    return train(Sentences(LINES), 3)


@pytest.fixture(scope="module")
def folder(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kenlm")
    save_model(trained, folder / "m.ngram")
    export_arpa(trained, folder / "m.arpa")
    zero = (folder / "m.arpa").read_text().replace("-99\t<s>", "0\t<s>")  # as lmplz writes it
    (folder / "zero.arpa").write_text(zero)
    return folder


def word_by_word(module, model, sentence, bos):
    state = module.State()
    (model.BeginSentenceWrite if bos else model.NullContextWrite)(state)
    for word in sentence.split():
        after = module.State()
        full = model.BaseFullScore(state, word, module.State())
        assert model.BaseScore(state, word, after) == full.log_prob
        yield full.log_prob, full.ngram_length, full.oov
        state = after


def flat(rows):
    return [float(value) for row in rows for value in row]


@given(sentence=sentences.filter(lambda text: "<s>" not in text), bos=st.booleans())
def test_scores_follow_the_back_off_formula(trained, folder, sentence, bos):
    model, table = ours.Model(folder / "m.ngram"), reference.Table(trained)
    tokens = ["<s>", *sentence.split()][not bos :]
    expected = [table.prob(tokens[: end + 1]) for end in range(bos, len(tokens))]
    rows = list(model.full_scores(sentence, bos, eos=False))
    assert [10**log_prob for log_prob, _, _ in rows] == pytest.approx(expected, rel=1e-5)
    assert [oov for _, _, oov in rows] == [word in ("A", "<unk>") for word in sentence.split()]
    assert flat(word_by_word(ours, model, sentence, bos)) == pytest.approx(flat(rows))
    assert model.score(sentence, bos, False) == pytest.approx(sum(row[0] for row in rows), abs=1e-5)


@pytest.mark.parametrize(("own", "their"), [("m.ngram", "m.arpa"), ("zero.arpa", "zero.arpa")])
def test_kenlm_gives_the_same_answers(folder, own, their):
    theirs = pytest.importorskip("kenlm")
    model, peer = ours.Model(str(folder / own)), theirs.Model(str(folder / their))
    assert model.order == peer.order
    assert ours.Model(folder / their).path == peer.path
    for word in ("a", "A", "", "a b", "<s>", "</s>", "<unk>", "é".encode()):
        assert (word in model) == (word in peer)

    @given(sentences, st.booleans(), st.booleans())
    def agree(sentence, bos, eos):
        for ask in (
            lambda _, m: m.score(sentence, bos, eos),
            lambda _, m: m.score(sentence.encode()),
            lambda _, m: m.perplexity(sentence) ** 0.01,
            lambda _, m: flat(m.full_scores(sentence, bos=bos, eos=eos)),
            lambda module, m: flat(word_by_word(module, m, sentence, bos)),
        ):
            assert ask(ours, model) == pytest.approx(ask(theirs, peer), abs=1e-4)

    agree()


def test_states_are_values_and_a_model_pickles(folder):
    model, ends = pickle.loads(pickle.dumps(ours.Model(folder / "m.ngram"))), []
    for sentence in ("c a b", "emu a b", "c b"):
        state = ours.State()
        for word in sentence.split():
            model.BaseScore(copy.copy(state), word, state)
        ends.append(state)
    assert ends[0] == ends[1] != ends[2]
    assert len(set(ends)) == 2


def test_a_missing_file_raises_what_kenlm_raises(tmp_path):
    with pytest.raises(OSError, match="no such file"):
        ours.Model(tmp_path / "absent")
