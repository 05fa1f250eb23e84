from xml.etree import ElementTree

import pytest
from rich.console import Console

from ngram_engine.models import CountStatistics
from ngram_tui.views.plot import FrequencyPlot

POWER_LAW = CountStatistics(2, 500, {1: 10_000, 10: 100, 100: 1})


def test_points_stand_at_their_ticks_with_the_line_through_them():
    lines = FrequencyPlot(POWER_LAW, ascii_only=True).text(80, 25).splitlines()
    assert all(line.isascii() for line in lines)
    assert "a = 9.210  b = -2.000  R^2 = 1.000" in lines[-1]
    points = {line.split()[0]: line.index("*") for line in lines[1:-3] if "*" in line}
    ticks = dict(zip(lines[-2].split()[1:], _ticks(lines[-3]), strict=True))
    assert points == {"10k": ticks["1"], "100": ticks["10"], "1": ticks["100"]}
    assert all(".*" in line or "*." in line for line in lines[1:-3] if "*" in line)


def _ticks(rule):
    return [at for at, mark in enumerate(rule) if mark == "+"][1:]


@pytest.mark.parametrize("frequencies", [{}, {1: 1}, {7: 3}, {1: 1, 2: 1}, {1: 10**9, 10**9: 1}])
@pytest.mark.parametrize("width", [16, 41, 80, 200])
def test_any_counts_fit_any_width(frequencies, width):
    plot = FrequencyPlot(CountStatistics(3, 9, frequencies))
    assert max(len(line) for line in plot.lines(width, 15)) <= width
    assert len(plot.lines(width, 15)) <= 15
    assert Console(width=width).render_lines(plot)
    ElementTree.fromstring(plot.svg())


def test_the_file_ending_chooses_svg_or_text(tmp_path):
    plot = FrequencyPlot(POWER_LAW)
    plot.save(tmp_path / "plot.SVG")
    plot.save(tmp_path / "plot.txt")
    circles = ElementTree.parse(tmp_path / "plot.SVG").findall(".//{*}circle")
    assert len(circles) == 3 + 1  # and the legend's
    assert (tmp_path / "plot.txt").read_text(encoding="utf-8") == plot.text()


def test_points_are_placed_more_finely_than_characters():
    frequencies = {c: round(1e6 / c**2) for c in range(1, 1000)}
    drawn = FrequencyPlot(CountStatistics(2, 5000, frequencies)).lines(60, 20)[1:-3]
    styled = [(line.plain[s.start], s.style) for line in drawn for s in line.spans]
    assert len({glyph for glyph, style in styled if "cyan" in style}) > 3
    assert sum(style == "magenta" for _, style in styled) > 25, "the line shows through them"
