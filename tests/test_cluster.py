"""A real Dask cluster of two worker processes, on loopback, gives what local threads give."""

import socket
import subprocess
import sys
import time

import pytest

from ngram_data import SAMPLES
from ngram_engine import NgramError, cluster, load_model, save_model, score, train

distributed = pytest.importorskip("distributed")

CORPUS, MESSAGES = SAMPLES / "corpus.txt", SAMPLES / "messages.csv"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    options["local_directory"] = str(tmp_path_factory.mktemp("dask"))
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as local,
        distributed.Client(local, set_as_default=False) as client,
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
    monkeypatch.setattr("ngram_engine.classify.model.classifier._BLOCK", 512)
    cli("classify", MESSAGES, "--save", tmp_path / "saved")
    remote, local = both_ways("predict", tmp_path / "saved", CORPUS, "--per-line")
    assert remote == local
    assert len(remote["predictions"]) == len(CORPUS.read_text("utf-8").splitlines())


def test_sweep(both_ways):
    remote, local = both_ways("sweep", MESSAGES)
    assert remote == local


def test_a_saved_model_travels_as_its_path(client, tmp_path):
    save_model(train(CORPUS), tmp_path / "model.ngram")
    model = load_model(tmp_path / "model.ngram")
    save_model(train(SAMPLES / "heldout.txt"), tmp_path / "model.ngram")
    with cluster(client.scheduler.address) as workers, pytest.raises(NgramError, match="changed"):
        score(model, CORPUS, workers=workers)


def test_a_worker_of_another_release_is_named(client, monkeypatch):
    monkeypatch.setattr("ngram_engine.__version__", "0.1")
    with (
        cluster(client.scheduler.address) as workers,
        pytest.raises(NgramError, match=r"a worker lacks ngram-tui 0\.1"),
    ):
        score(train(CORPUS), CORPUS, workers=workers)


@pytest.mark.parametrize(
    ("victim", "cause"), [("worker", "no worker is left"), ("scheduler", "stopped answering")]
)
def test_a_death_ends_the_job(tmp_path, monkeypatch, capfd, victim, cause):
    monkeypatch.setattr("ngram_engine.runtime.dask_executor.PATIENCE_SECONDS", 1)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
    address, local = f"127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    arguments = {"scheduler": ["--port", str(port)], "worker": [address, "--no-nanny"]}
    processes = {
        role: subprocess.Popen(
            [sys.executable, "-m", "dask", role, *own, *local],
            stderr=subprocess.DEVNULL,
            cwd=tmp_path,
        )
        for role, own in arguments.items()
    }
    monkeypatch.setattr("ngram_engine.runtime.cluster._CONNECT_SECONDS", 60)
    try:
        with cluster(address) as workers, pytest.raises(NgramError, match=cause):
            future = workers.executor.submit(time.sleep, 60)
            processes[victim].kill()
            future.result(timeout=30)
    finally:
        for process in processes.values():
            process.kill()
            process.wait()
    assert not capfd.readouterr().err


def test_an_absent_scheduler_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("ngram_engine.runtime.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        status, _, err = cli("score", CORPUS, CORPUS, "--scheduler", address)
    assert status == 2
    assert f"no Dask scheduler answers at {address}" in err
