import json
import tarfile
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from ngram_tui.commands.main import run
from tests.shared_data import CORPORA

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def private_config(tmp_path_factory, monkeypatch):
    """Keep tests away from the user's own settings and word list."""
    monkeypatch.setenv("NGRAM_TUI_CONFIG", str(tmp_path_factory.mktemp("config")))


@pytest.fixture(scope="session")
def corpora():
    if not CORPORA.is_dir():
        pytest.skip("the public corpora are absent; set NGRAM_CORPORA")
    return CORPORA


@pytest.fixture(scope="session")
def newsgroups(corpora, tmp_path_factory):
    """20 Newsgroups, unpacked: holds 20news-bydate-train and 20news-bydate-test."""
    folder = tmp_path_factory.mktemp("newsgroups")
    with tarfile.open(corpora / "20news-bydate.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "20news-bydate"


@pytest.fixture
def write(tmp_path):
    """write("name", text or bytes) -> the path of a new file, with its line ends untouched."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """cli("score", model, text, "--json") -> Outcome, run in this process."""

    def cli(*arguments):
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return cli


@pytest.fixture
def tiny_parts(monkeypatch):
    """Make every range and block tiny, so that small inputs cross all their boundaries."""
    monkeypatch.setattr("ngram_engine.runtime.parallel.RANGE", 3)
    monkeypatch.setattr("ngram_engine.runtime.parallel.CORES", 3)
    monkeypatch.setattr("ngram_engine.text.files.BLOCK_BYTES", 16)
    monkeypatch.setattr("ngram_engine.models.model.language_model._BLOCK", 5)
