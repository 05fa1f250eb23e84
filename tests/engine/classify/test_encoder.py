"""The pretrained sentence encoder. These skip where the hub cannot be reached."""

import pickle
import shutil

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression

from ngram_engine import NgramError, load_classifier, save_classifier, train_classifier
from ngram_engine.classify import Blend
from ngram_engine.classify.answers import softmax
from ngram_engine.classify.fit.logistic import fit_logistic
from ngram_engine.classify.model import encoder_files
from ngram_engine.runtime.progress import silent

NAME = "Xenova/all-MiniLM-L6-v2"
# None of these has a telling word of the sample's.
PARAPHRASES = {
    "Sauté shallots, then deglaze.": "cooking",
    "Kernel panic after upgrading Linux.": "computers",
    "Messi netted twice for Barcelona.": "football",
    "Itinerary: Kyoto, Osaka, Hiroshima.": "travel",
}


@pytest.fixture(scope="module")
def hub_folder():
    try:
        return encoder_files.find_encoder(NAME)[1]
    except NgramError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def blended(hub_folder, messages):
    return train_classifier(*messages, Blend(NAME))


def test_it_knows_words_that_training_never_had(blended):
    assert [label for label, _ in blended.predict(PARAPHRASES)] == [*PARAPHRASES.values()]
    assert blended.blend["sentence encoder"] > 0.5


def test_an_answer_does_not_depend_on_its_neighbours(blended):
    texts = [*PARAPHRASES, "", "\ud800 odd", "long " * 2000]
    assert blended.predict(texts) == [blended.predict([text])[0] for text in texts]


def test_the_explanation_has_the_encoders_share(blended):
    found = blended.explain("Fry the shallots, then add the wine.", top=999)
    assert found.evidence[0].ngram == "(sentence encoder)"
    shares, bias = dict(found.ranking), dict(zip(blended.labels, blended.bias, strict=True))
    lead = np.log(shares[found.label] / shares[found.rival]) - bias[found.label] + bias[found.rival]
    assert sum(item.weight for item in found.evidence) == approx(lead, abs=0.3)


def test_a_file_names_the_encoder_and_finds_it_again(blended, hub_folder, tmp_path, monkeypatch):
    save_classifier(blended, tmp_path / "saved")
    for copy in (load_classifier(tmp_path / "saved"), pickle.loads(pickle.dumps(blended))):
        assert copy.predict(PARAPHRASES) == blended.predict(PARAPHRASES)
    monkeypatch.setattr(encoder_files, "_download", lambda *_: None)
    with pytest.raises(NgramError, match=f"{NAME}, revision {hub_folder.name[:12]}.*Connect"):
        load_classifier(tmp_path / "saved")
    shutil.copytree(hub_folder, tmp_path / "all-MiniLM-L6-v2")
    assert load_classifier(tmp_path / "saved").predict(PARAPHRASES) == blended.predict(PARAPHRASES)


def test_an_encoder_in_a_folder_must_stay_as_it_was(hub_folder, messages, tmp_path):
    folder = shutil.copytree(hub_folder, tmp_path / "mine" / "encoder")
    small = train_classifier(*messages, Blend(folder), max_size="20K")
    save_classifier(small, tmp_path / "saved")
    assert (tmp_path / "saved").stat().st_size <= 20 << 10
    assert load_classifier(tmp_path / "saved").predict(PARAPHRASES) == small.predict(PARAPHRASES)
    (folder / "onnx" / "model_quantized.onnx").write_bytes(b"cut")
    with pytest.raises(NgramError, match=r"missing or has changed.*Restore that folder"):
        load_classifier(tmp_path / "saved")
    with pytest.raises(NgramError, match="does not run as a sentence encoder"):
        train_classifier(*messages, Blend(folder))


def test_what_is_no_encoder_is_named(messages, tmp_path, monkeypatch):
    monkeypatch.setattr(encoder_files, "_download", lambda *_: None)
    for name, message in [
        (tmp_path, "not an encoder in ONNX form"),
        ("no/such", "is not a folder"),
    ]:
        with pytest.raises(NgramError, match=message):
            train_classifier(*messages, Blend(name))
    monkeypatch.setattr(encoder_files, "find_spec", lambda name: None)
    with pytest.raises(NgramError, match=r"ngram-tui\[encoder\]"):
        train_classifier(*messages, Blend(NAME))


def test_logistic_regression_agrees_with_scikit_learns():
    draw = np.random.default_rng(0)
    targets = draw.integers(4, size=300)
    vectors = (draw.normal(size=(4, 20))[targets] / 20 + draw.normal(1, 0.2, (300, 20))).astype("f")
    weights, bias = fit_logistic(vectors, targets, 4, 10, silent)
    expected = LogisticRegression(C=10, tol=1e-8, max_iter=5000).fit(vectors.astype(float), targets)
    assert softmax(vectors @ weights + bias) == approx(expected.predict_proba(vectors), abs=0.01)
