import ast
import subprocess
import sys

import pytest

import ngram_engine
from tests.shared_data import ROOT

ENGINE = ROOT / "engine" / "ngram_engine"
MAY_IMPORT = {
    "runtime": [],
    "text": ["runtime"],
    "counts": ["runtime", "text"],
    "models": ["runtime", "text", "counts", "datasets"],
    "datasets": ["runtime", "text"],
    "classify": ["runtime", "text", "counts", "models", "datasets"],
    "spell": ["runtime", "text", "counts", "models", "datasets"],
}


def imports(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ((path, [*node.module.split("."), alias.name]) for alias in node.names)


@pytest.mark.parametrize("package", [path.parent.name for path in ENGINE.glob("*/__init__.py")])
def test_imports_run_one_way(package):
    for path, name in imports(ENGINE / package):
        assert name[0] not in ("ngram_tui", "textual", "rich", "typer"), path
        assert name[0] != "ngram_engine" or name[1] in [package, *MAY_IMPORT[package]], path


def test_views_and_commands_need_no_app():
    for package in ("views", "commands"):
        for path, name in imports(ROOT / "tui" / "ngram_tui" / package):
            assert name[0] != "textual", path
            assert name[:2] not in (["ngram_tui", "tabs"], ["ngram_tui", "widgets"]), path


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "ngram_tui", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "numba", "sklearn", "scipy", "textual"}


def test_every_public_name_is_documented():
    manual = (ROOT / "docs" / "library.md").read_text("utf-8")
    for name in ngram_engine.__all__:
        assert getattr(ngram_engine, name).__doc__
        assert f"`{name}" in manual
