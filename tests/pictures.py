"""Draw docs/pictures from the real app, driven by keyboard in an empty folder: `make pictures`."""

import asyncio
import os
import re
import tempfile
from contextlib import chdir
from pathlib import Path
from pydoc_data.topics import topics

from ngram_tui import jobs, themes
from tests.app_driver import using
from tests.shared_data import ROOT

PICTURES = ROOT / "docs" / "pictures"
SIZE = 136, 42
FONTS = "'DejaVu Sans Mono', Menlo, Consolas, monospace"


async def train(user):
    texts = [text for _, text in sorted(topics.items())]
    Path("python-help.txt").write_text("\n".join(texts[1::2]), "utf-8")
    Path("held-out.txt").write_text("\n".join(texts[::2]), "utf-8")
    await user.fill("corpus", "python-help.txt")
    await user.fill("test", "held-out.txt")
    await user.fill("tokenizer", "whitespace")
    await user.run()
    await user.press("escape", "j", "j")


async def classify(user):
    await user.run()
    await user.press("escape")
    await user.sees("Speaks for")


async def convert(user):
    await user.fill("output", "posts")
    await user.run()
    await user.press("escape", "right")


async def spell(user):
    await user.run()
    await user.press("a", "a")


def self_contained(svg):
    """Without Rich's web font, which a README may not load, and with spaces kept."""
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.S)
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    svg = svg.replace("font-size: 20px", "font-size: 20.27px")  # these fonts then fill a cell
    return svg.replace("Fira Code, monospace", FONTS)


async def draw(key, scene):
    async with using(size=SIZE) as user:
        user.app.theme = themes.DARK.name
        await user.press(key)
        await user.until(lambda: not jobs.busy())
        await scene(user)
        await user.sees("ngram-tui")
        await user.until(lambda: not jobs.busy())
        await user.pilot.pause(0.3)
        assert "✗" not in user.screen, user.screen
        assert not any(str(folder) in user.screen for folder in (ROOT, Path.cwd())), user.screen
        svg = self_contained(user.app.export_screenshot(simplify=True))
    (PICTURES / f"{scene.__name__}.svg").write_text(svg, "utf-8")


def main():
    PICTURES.mkdir(parents=True, exist_ok=True)
    os.environ.pop("NO_COLOR", None)
    for key, scene in zip("1234", (train, classify, convert, spell), strict=True):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            os.environ["NGRAM_TUI_CONFIG"] = str(Path(folder, "settings"))
            asyncio.run(draw(key, scene))


if __name__ == "__main__":
    main()
