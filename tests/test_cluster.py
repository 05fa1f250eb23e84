"""A real Dask cluster of two worker processes, on loopback, gives what local threads give."""

import pickle
import socket

import pytest

from ngram_data import SAMPLES
from ngram_engine import load_model, save_model, score_sentences, train

distributed = pytest.importorskip("distributed")

CORPUS, MESSAGES = SAMPLES / "corpus.txt", SAMPLES / "messages.csv"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    options["local_directory"] = str(tmp_path_factory.mktemp("dask"))
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def both_ways(cli, client, monkeypatch):
    """Run a command on the cluster and check that it did work there; then run it locally."""
    monkeypatch.setattr("ngram_engine.text.files.BLOCK_BYTES", 512)

    def executed():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    def both_ways(*command):
        before = executed()
        remote = cli(*command, "--json", "--scheduler", client.scheduler.address).json
        assert executed() > before + 1
        return remote, cli(*command, "--json").json

    return both_ways


@pytest.mark.parametrize("name", ["model.ngram", "model.arpa"])
@pytest.mark.parametrize("options", [[], ["--per-line"], ["--per-token"]])
def test_score(both_ways, tmp_path, name, options):
    save_model(train(SAMPLES / "heldout.txt"), tmp_path / name)
    remote, local = both_ways("score", tmp_path / name, CORPUS, *options)
    assert remote == local


def test_predict(both_ways, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("ngram_engine.classify.model.classifier._SHORT", 512)
    cli("classify", MESSAGES, "--save", tmp_path / "saved")
    remote, local = both_ways("predict", tmp_path / "saved", CORPUS, "--per-line")
    assert remote == local
    assert len(remote["predictions"]) == len(CORPUS.read_text("utf-8").splitlines())


def test_sweep(both_ways):
    remote, local = both_ways("sweep", MESSAGES)
    assert remote == local


def test_a_saved_model_travels_as_its_path(client, tmp_path):
    save_model(train(CORPUS), tmp_path / "model.ngram")
    model, lines = load_model(tmp_path / "model.ngram"), ["the river", "no such words"]
    assert len(pickle.dumps(model)) < 500
    scores = client.submit(score_sentences, model, lines).result()
    assert scores.tolist() == score_sentences(model, lines).tolist()


def test_an_absent_scheduler_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("ngram_engine.runtime.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        status, _, err = cli("score", CORPUS, CORPUS, "--scheduler", address)
    assert status == 2
    assert f"no Dask scheduler answers at {address}" in err
