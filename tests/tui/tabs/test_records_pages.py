import csv
import re
from pathlib import Path

from ngram_data import SAMPLES
from tests.app_driver import using


def rows_of(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


async def test_train_filters_a_table_at_a_cut_off_that_the_keys_move():
    async with using() as user:
        await user.run()
        await user.view("Filter")
        await user.type("sample:posts.csv")
        await user.run("enter")
        await user.sees("Scored 73 rows", "┃", "yes", "no")

        def kept():
            return int(re.search(r"keeps (\d+) of 73", user.screen)[1])

        half = kept()
        await user.press("down")
        assert kept() == half + 1
        await user.press(*["left"] * 15)
        fewer = kept()
        assert 0 < fewer < half
        assert "--below" in user.tab.command_lines[-1]
        await user.press("enter")
        await user.sees(f"The {fewer} rows kept", "posts-kept.csv")
        await user.run("enter")
        rows = rows_of("posts-kept.csv")
        assert len(rows) == fewer and {"author", "topic", "perplexity"} < rows[0].keys()


async def test_classify_labels_a_new_table_with_the_least_confident_rows_first(write):
    texts = [row["text"] for row in rows_of(SAMPLES / "messages.csv")[:2]]
    with open("new.csv", "w", newline="") as file:
        rows = [(f"00{n}", text, text) for n, text in enumerate([*texts, "[/b] qq", ""])]
        csv.writer(file).writerows([("id", "first", "second"), *rows])
    async with using(SAMPLES / "messages.csv") as user:
        await user.press("2")
        await user.fill("data", "sample:messages.csv")
        await user.run()
        await user.view("Predict")
        await user.type("new.csv")
        await user.run("enter")
        await user.sees("which column holds the text", "Give Column")
        await user.press("tab", "3")
        await user.run("enter")
        await user.sees("Labelled 4 rows", "[/b] qq")
        assert [row[0] for row in user.app.focused.grid.rows][::3] == [4, 5]
        await user.save("labelled table", "out.csv")
    rows = rows_of(Path("out.csv"))
    assert [row["id"] for row in rows] == ["000", "001", "002", "003"]
    assert [bool(row["predicted"]) for row in rows] == [True, True, True, False]
