import pytest

from ngram_engine.spell.building import build_checker


@pytest.fixture(scope="session")
def english(tmp_path_factory):
    """The checker with all defaults, and an empty word list."""
    words = tmp_path_factory.mktemp("words") / "words.txt"
    words.touch()
    return build_checker(words=words)


@pytest.fixture
def found(english):
    """found(text) -> [(word, suggestion)]"""

    def found(text, checker=english, file="text.md"):
        return [(f.word, f.suggestion) for f in checker.check(text, file=file)]

    return found
