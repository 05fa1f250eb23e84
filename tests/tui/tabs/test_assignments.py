"""Both assignments, done in the app by keyboard, give the very files that the commands write."""

import random
import shutil
from pathlib import Path

import pytest

from ngram_data import SAMPLES
from tests.app_driver import using

TOPICS = {"female": "garden roses tulips soil rain", "male": "bicycle gears brakes hills road"}


def files_in(folder):
    found = (path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in found}


@pytest.fixture
def raw_tweets(write):
    chance = random.Random(0)
    for side, users in (("train", range(8)), ("test", range(8, 12))):
        lines = []
        for user in [*users] * 6:
            gender = [*TOPICS][user % 2]
            words = chance.choices(f"{TOPICS[gender]} the my and today".split(), k=9)
            lines.append(f"{1000 + user}\t{gender}\t{' '.join(words)}\n")
        write(f"data/rawtwitter/{side}.txt", "".join(lines))


async def test_the_classification_assignment(cli, raw_tweets):
    async with using() as user:
        await user.press("f4")
        await user.fill("train", "data/rawtwitter")
        await user.sees("[AUTHOR]", "data/twitter")
        await user.run()
        await user.sees("72 rows written")
        await user.press("ctrl+t")
        await user.fill("method", "textbook")
        await user.run()
        accuracy = user.tab.results.evaluation.metrics.accuracy
        await user.save("hypothes", "data/twitter/hypothesis-2-word-0.8.csv")
        await user.sees("Saved")
    from_the_app = files_in("data/twitter")
    shutil.rmtree("data/twitter")

    assert cli("convert").status == 0
    assert float(cli("classify", "data/twitter", 2, "word", 0.8).out) == pytest.approx(accuracy)
    assert from_the_app == files_in("data/twitter")
    assert len(from_the_app) > 12


@pytest.mark.parametrize("rule", ["laplace", "good-turing"])
async def test_the_spelling_assignment(cli, write, rule):
    write("pairs.txt", "the:a\nis:and\n")
    shutil.copy(SAMPLES / "corpus.txt", "reviews.txt")
    cli("tokenize", SAMPLES / "heldout.txt", "-o", "clean.txt")
    swaps = "--confusions", "pairs.txt"
    cli("pollute", "clean.txt", "-o", "fake.txt", "--truth", "truth.txt", "--rate", 1, *swaps)

    cli("tokenize", "reviews.txt", "-o", "commands/train_tokens.txt")
    cli("stats", "reviews.txt", "--out", "commands/results", "--plot", "commands/plot.txt")
    how = "--rule", rule, "--tables", "commands/results", *swaps
    cli("spell", "fake.txt", *how, "--predictions", "commands/predictions.txt")
    scores = cli("evaluate", "truth.txt", "commands/predictions.txt", "--json").json
    assert scores["f1"] > 0

    async with using() as user:
        await user.fill("corpus", "reviews.txt")
        await user.run()
        await user.press("escape", "a")
        await user.save("token stream", "app/train_tokens.txt")
        await user.save("count tables", "app/results")
        await user.save("The plot, as text", "app/plot.txt")
        await user.press("ctrl+t")
        await user.fill("text", "fake.txt")
        await user.fill("rule", rule)
        await user.fill("confusions", "pairs.txt")
        await user.fill("truth", "truth.txt")
        await user.run()
        await user.save("location file", "app/predictions.txt")
        await user.press("ctrl+g")
        await user.view("Truth")
        await user.sees(f"{scores['f1']:.3f}", f"{scores['f1_course']:.3f}")
    assert files_in("app") == files_in("commands")
    assert len(files_in("app")) == 6
