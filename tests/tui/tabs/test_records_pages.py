import csv
import re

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
