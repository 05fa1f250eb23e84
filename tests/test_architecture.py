import ast
import re
import subprocess
import sys
from collections import Counter
from importlib import import_module

import pytest

import ngram_engine
from tests.shared_data import ROOT

ENGINE = ROOT / "engine" / "ngram_engine"
TUI = ROOT / "tui" / "ngram_tui"
MAY_IMPORT = {
    "runtime": [],
    "text": ["runtime"],
    "counts": ["runtime", "text"],
    "models": ["runtime", "text", "counts", "datasets"],
    "datasets": ["runtime", "text"],
    "classify": ["runtime", "text", "counts", "models", "datasets"],
    "spell": ["runtime", "text", "counts", "models", "datasets"],
}


def sources(folder):
    return sorted(folder.rglob("*.py"))


def imports(folder):
    for path in sources(folder):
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


def documented_order(package):
    """The parts of a package, as docs/architecture.md lists them."""
    manual = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    table = manual.partition(f"### `{package}`")[2].partition("\n#")[0]
    first_cells = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    return [name for cell in first_cells for name in re.findall(r"`(\w+)", cell)]


@pytest.mark.parametrize("package", ["models", "datasets", "classify", "spell"])
def test_a_package_s_parts_import_one_way_in_the_documented_order(package):
    order = documented_order(package)
    parts = {path.relative_to(ENGINE / package).parts[0] for path in sources(ENGINE / package)}
    assert sorted(order) == sorted({part.removesuffix(".py") for part in parts} - {"__init__"})
    for path, name in imports(ENGINE / package):
        if name[:2] == ["ngram_engine", package]:
            part = path.relative_to(ENGINE / package).parts[0].removesuffix(".py")
            assert order.index(name[2]) <= order.index(part), (path, name)


def test_the_terminal_code_imports_only_the_faces_of_packages():
    for path, name in imports(TUI):
        if name[0] == "ngram_engine" and len(name) > 2:
            face = import_module(f"ngram_engine.{name[1]}")
            assert len(name) == 3 and name[2] in face.__all__, (path, name)


def test_views_usages_and_commands_need_no_app():
    for package in ("views", "usages", "commands"):
        for path, name in imports(TUI / package):
            assert name[0] != "textual", path
            assert name[:2] not in (["ngram_tui", "tabs"], ["ngram_tui", "widgets"]), path


def test_the_engine_names_no_flag():
    for path in sources(ENGINE):
        assert not re.search(r"(?<![\w!<-])--[a-z]{2}", path.read_text("utf-8")), path


def test_a_class_name_means_one_thing():
    texts = (path.read_text("utf-8") for path in (*sources(ENGINE), *sources(TUI)))
    names = Counter(name for text in texts for name in re.findall(r"(?m)^class ([A-Z]\w*)", text))
    assert [name for name, times in names.items() if times > 1] == []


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
