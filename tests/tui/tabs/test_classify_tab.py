import shlex
from pathlib import Path

from tests.app_driver import using

TEXTS = {"[red]": "the cat sat on the mat", "[/b]猫": "buy cheap pills now"}


def pets(write):
    rows = [f"{label},{text} {n}" for label, text in TEXTS.items() for n in range(12)]
    write("train.csv", "\n".join(["label,text", *rows]))
    tests = ["[red],the cat sat", "[/b]猫,buy pills", "[red],buy [/i] cheap \x1b[31mpills"]
    write("test.csv", "\n".join(["label,text", *tests]))


async def test_a_label_and_a_cell_lead_to_their_documents_and_back(write, cli):
    pets(write)
    async with using() as user:
        await user.press("f3")
        await user.fill("data", "train.csv")
        await user.fill("test", "test.csv")
        await user.run("enter")
        await user.sees("Accuracy 66.7%", "[red]", "[/b]猫")
        await user.press("escape", "/", *"red", "enter", "enter")
        await user.sees("[red]: 1 missed, then 0", "buy [/i] cheap ␛[31mpills", "+")
        await user.press("escape")
        await user.sees("By label")
        await user.view("Matrix")
        await user.press("n", "enter")
        await user.sees("[red] taken for [/b]猫", "1 of 1", "Speaks for")
        await user.until(lambda: user.tab.query_one("#document-evidence").order)
        marks = user.tab.query_one("#document-text")._marks(0, 3)
        assert any(start == 0 for start, _, _ in marks), "`buy` is highlighted"
        await user.view("Cutoff")
        await user.sees("Min confidence", "100.0%", "Predict  Sweep")
        await user.view("Try")
        await user.type("the cat")
        await user.sees("›[red]")
        await user.save("classifier", "pets.classifier")
    assert cli(*shlex.split(user.tab.command_lines[0])[1:], "--json").json["accuracy"] == 2 / 3
    async with using(Path("pets.classifier")) as user:
        await user.sees("Opened a classifier of 2 labels")
        await user.type("cheap pills")
        await user.sees("›[/b]猫")


async def test_the_sweep_fills_and_a_row_runs_as_the_textbook_rule(cli):
    shown = {}
    async with using() as user:
        await user.press("2")
        await user.fill("orders", "1,2")
        await user.fill("lams", "0.5,0.9")
        await user.run("f8")
        await user.sees("Best: textbook", "1 of 6")
        sweep, best = user.tab.command_lines[0], user.tab.results.evaluation.method
        await user.press("ctrl+g", "escape")
        await user.run("enter")
        await user.sees("Method textbook", f"n {best.n}", f"Unit {best.unit}", "✓ Accuracy")
        shown[user.tab.command_lines[0]] = user.tab.results.evaluation.metrics.accuracy
        await user.fill("lam", "7")
        await user.run()
        await user.sees("✗ “Lam” takes a number from 0 to 1")
        await user.fill("method", "cross-entropy")
        await user.run()
        shown[user.tab.command_lines[0]] = user.tab.results.evaluation.metrics.accuracy
    assert cli(*shlex.split(sweep)[1:], "--json").json["best"]["n"] == best.n
    assert len(shown) == 2
    for line, accuracy in shown.items():
        assert cli(*shlex.split(line)[1:], "--json").json["accuracy"] == accuracy


async def test_on_a_tall_screen_the_documents_follow_the_cursor(write):
    pets(write)
    async with using(size=(160, 48)) as user:
        await user.press("f3")
        await user.fill("data", "train.csv")
        await user.fill("test", "test.csv")
        await user.run()
        await user.press("escape", "g")
        await user.sees("[/b]猫: 0 missed, then 1 taken for it", "[/b]猫 (1)")
        await user.press("j")
        await user.sees("[red]: 1 missed, then 0 taken for it")
        await user.press("enter")
        await user.pilot.resize_terminal(80, 24)
        await user.until(lambda: "By label" not in user.screen)
        await user.sees("[red]: 1 missed")
        await user.view("Summary")
        await user.save("Summary", "summary.txt")
    assert "66.7% (95% interval" in Path("summary.txt").read_text()


async def test_nothing_is_saved_among_the_documents(write, tmp_path):
    for label, text in zip(("pets", "ads"), TEXTS.values(), strict=True):
        for number in range(12):
            write(f"data/{label}/{number}.txt", f"{text} {number}")
    async with using(tmp_path / "data") as user:
        await user.run()
        await user.sees("✓ Accuracy")
        await user.save("classifier", "data/pets/my.classifier")
        await user.sees("✗ Data", "next")
    assert not Path("data/pets/my.classifier").exists()


async def test_character_cross_entropy_has_the_commands_order():
    async with using() as user:
        await user.press("f3")
        await user.fill("method", "cross-entropy")
        await user.fill("unit", "character")
        await user.run()
        assert user.tab.results.evaluation.method.n == 5


async def test_wrong_labels_are_found_corrected_and_saved(write):
    rows = [(label, f"{text} {n}") for label, text in TEXTS.items() for n in range(12)]
    rows += [("[red]", "buy cheap pills now please"), ("[/b]猫", "the cat sat on a mat")]
    write("t.csv", "id,label,text\n" + "".join(f"0{n},{a},{b}\n" for n, (a, b) in enumerate(rows)))
    async with using() as user:
        await user.press("f3")
        await user.fill("data", "t.csv")
        await user.run()
        await user.press("escape")
        await user.run("w")
        await user.sees("Suspects, the likeliest wrong label first", "Accuracy 92.3%")
        first, second = (user.tab.results.evaluation.suspects()[k] for k in (0, 1))
        assert {first, second} == {24, 25}
        await user.press("r", "x", "x")
        await user.sees("3 changes", "→ dropped")
        await user.press("u")
        await user.sees("Undid", "2 changes")
        assert user.tab.unsaved
        await user.run()
        await user.sees("Accuracy 100.0%, was 92.3%")
        await user.press("l", "down", "enter", "u")
        await user.fill("data", "other.csv")
        await user.press("ctrl+r")
        await user.sees("not saved")
        await user.press("k")
        await user.save("corrected table", "fixed.csv")
        assert not user.tab.unsaved
    lines = Path("fixed.csv").read_text("utf-8").splitlines()
    label = {"[red]": "[/b]猫", "[/b]猫": "[red]"}[rows[first][0]]
    assert lines[25:] == [f"0{first},{label},{rows[first][1]}"]


async def test_an_accuracy_below_chance_gets_no_tick_and_the_files_are_the_commands(write, cli):
    for number in range(20):
        write(f"data/train/pets/{number}", "the cat sat on the mat\n")
    write("data/train/ads/0", "buy now\n")
    write("data/test/rug", "the cat sat on a red rug\n")
    write("data/goldtest.csv", "rug,pets\n")
    async with using(Path("data")) as user:
        await user.fill("method", "textbook")
        await user.run()
        await user.sees("! Accuracy 0.0% is below chance")
        await user.view("Summary")
        await user.sees("<UNK>")
        await user.view("Documents")
        await user.sees("<UNK> <UNK>")
        styles = {style for *_, style in user.tab.query_one("#document-text")._marks(0, 24)}
        assert "bold reverse red" in styles
        assert "bold reverse green" not in styles
        await user.save("hypothesis", "data/mine.csv")
    cli("classify", "data", 2, "word", 0.8)
    assert Path("data/mine.csv").read_text() == Path("data/hypothesis-2-word-0.8.csv").read_text()


async def test_labels_lists_the_labels_of_an_unlabelled_test_set(write):
    pets(write)
    write("new/a.txt", "the cat sat")
    async with using(size=(160, 48)) as user:
        await user.press("f3")
        await user.fill("data", "train.csv")
        await user.fill("test", "new")
        await user.run()
        await user.sees("Documents given it", "Most telling", "Test documents")
        await user.press("escape", "t")
        await user.sees("Most telling for [/b]猫", "pills")


async def test_documents_opens_on_the_mistakes_on_a_large_screen_too():
    async with using(size=(160, 48)) as user:
        await user.press("f3")
        await user.run()
        await user.view("Documents")
        await user.sees("Mistakes, the most confident first")
        await user.view("Confusions")
        await user.press("down")
        await user.sees(" taken for ")
