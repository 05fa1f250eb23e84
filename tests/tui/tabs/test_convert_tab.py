from pathlib import Path

from tests.app_driver import using

ROWS = "".join(
    f"{'[red]' if n % 2 else '[/b]'},{'cats purr' if n % 2 else 'dogs bark'} {n} times,k{n % 3}\n"
    for n in range(30)
)


async def test_the_sample_is_previewed_converted_and_classified(tmp_path):
    async with using() as user:
        await user.press("3")
        await user.sees("topic [LABEL]", "text [TEXT]")
        await user.run()
        await user.sees("72 rows written · 2 skipped", "gardening", "━┅")
        output = user.tab.conversion.output
        await user.view("Skipped")
        await user.sees("posts.csv", "1 of 2")
        await user.press("ctrl+t")
        assert user.tab.NAME == "Classify"
        await user.run()
        await user.sees("✓ Accuracy", "gardening")
    assert not output.exists()
    assert not list(tmp_path.iterdir())


async def test_roles_change_by_keyboard_and_a_dataset_is_replaced_only_on_request(write):
    write("pets.csv", "label,text,kind\n" + ROWS)
    async with using(Path("pets.csv")) as user:
        await user.sees("label [LABEL]", "[red]", "[/b]", "data/pets")
        await user.run()
        assert set(user.tab.conversion.train) == {"[red]", "[/b]"}
        await user.view("Preview")
        await user.press("right", "right", "l")
        await user.sees("kind [LABEL]")
        await user.run()
        await user.sees("exists. Replace it?")
        await user.press("c")
        assert len(list(Path("data/pets/train").iterdir())) == 2
        await user.run()
        await user.run("r")
        await user.sees("30 rows written")
        assert sorted(path.name for path in Path("data/pets/train").iterdir()) == ["k0", "k1", "k2"]
        await user.fill("train", "other.csv")
        assert not user.tab.form.values["label"], "columns belong to the table they were chosen in"
        await user.run()
        await user.sees("✗ Table: other.csv: no such file")


async def test_rows_are_joined_by_author_only_on_request():
    async with using() as user:
        await user.press("3")
        await user.sees("author [author?]")
        await user.press("right", "l")
        assert not user.tab.form.values["group"]
        await user.press("left", "a")
        await user.sees("a document for each author", "author [AUTHOR]")
