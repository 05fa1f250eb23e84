import math

import pytest

from ngram_engine import corpus_statistics
from ngram_engine.models.model.count_statistics import CountStatistics, fit_line, simple_good_turing


def test_adjusted_counts_and_masses():
    found = CountStatistics(2, 10, {1: 12, 2: 4, 3: 1, 5: 1}, cutoff=2)
    assert (found.total, found.seen, found.unseen) == (28, 18, 82)
    assert (found.good_turing_mass, found.laplace_mass) == (12 / 28, 82 / 128)
    assert [row[2] for row in found.table()] == [12 / 82, 2 * 4 / 12, 2, 3, 5]
    assert found.laplace_count(3) == 4 * 28 / 128
    # The unseen bigrams together get the unseen mass.
    assert found.unseen * found.good_turing_count(0) / found.total == pytest.approx(12 / 28)


def test_line_is_fitted_in_natural_logs():
    assert fit_line({1: 64, 2: 16, 4: 4}) == pytest.approx((math.log(64), -2, 1))
    assert fit_line({1: 4}) is None


@pytest.mark.parametrize(("name", "mass"), [("prosody", 0.003883244), ("plurals", 0.04090978)])
def test_gale_and_sampsons_results(corpora, name, mass):
    path = corpora.parent / "cases" / "good-turing" / f"{name}.tsv"
    if not path.exists():
        pytest.skip("Gale & Sampson's data is absent")
    rows = [line.split() for line in path.read_text().splitlines()[1:]]
    found = simple_good_turing({int(c): int(n) for c, n, _ in rows})
    assert found.unseen_mass == pytest.approx(mass, rel=1e-6)
    assert list(found.adjusted.values()) == pytest.approx([float(r[2]) for r in rows], rel=1e-6)


def test_result_files(write, tmp_path):
    corpus_statistics(write("text", "a b a b\nb\n"), out=tmp_path / "out")
    files = {path.name: path.read_text() for path in (tmp_path / "out").iterdir()}
    assert files == {
        "bigrams.txt": "<s> a\t1\n<s> b\t1\na b\t2\nb </s>\t2\nb a\t1\n",
        "ff.txt": "1\t3\n2\t2\n",
        "GTTable.txt": f"0\t{3 / 11}\n1\t{4 / 3}\n2\t2.0\n",
    }


def test_the_assignments_reviews(corpora):
    found = corpus_statistics(corpora / "reviews/train_tokens.txt")
    assert (found.vocabulary, found.total, found.seen) == (21_779, 659_882, 179_091)
    assert (found.unseen, found.frequencies[1]) == (474_145_750, 126_432)
    assert round(found.good_turing_mass, 6) == 0.191598
    assert round(found.laplace_mass, 6) == 0.998234
    assert (round(found.line.a, 3), round(found.line.b, 3)) == (8.512, -1.372)
