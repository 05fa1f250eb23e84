import shlex
import tomllib
from pathlib import Path

from ngram_data import SAMPLES
from tests.app_driver import using

LETTER = (
    "\ufeffSee [/b] 😀 here.\r\nI need your advise. Recieve it, and recieve the frobnitz.\r\n"
    "They beleive \x1b[31m it.\r\n"
)


async def test_findings_are_accepted_undone_and_saved_with_every_other_byte_kept(write):
    letter = write("letter [red].md", LETTER)
    async with using(Path(letter.name)) as user:
        await user.sees("5 findings", "See [/b] 😀 here.", "␛[31m", "letter [red].md")
        await user.press("a", "a")
        await user.sees("your advice. Receive", "3 of 5 left", "Spell*")
        await user.press("u", "enter", "x", "w", "e", *"trust", "enter")
        await user.sees("They trust", "0 of 5 left")
        assert letter.read_bytes() == LETTER.encode()
        await user.press("ctrl+s")
        await user.run("enter")
        await user.sees("Saved letter [red].md")
        await user.run()
        await user.sees("1 finding ")
        await user.press("q")
        assert user.app._exit
    fixed = LETTER.replace("advise", "advice").replace("Recieve", "Receive")
    assert letter.read_bytes() == fixed.replace("beleive", "trust").encode()


async def test_unsaved_corrections_are_not_lost_without_a_question(write):
    letter = write("letter.txt", "I recieve letters.\n")
    async with using(Path("letter.txt")) as user:
        await user.sees("1 finding")
        await user.press("a", "ctrl+r")
        await user.sees("not saved")
        await user.press("enter", "f2", "ctrl+q")
        await user.sees("not saved")
        await user.press("escape", "q", "s")
        letter.write_text("I recieve letters. And parcels.\n")
        await user.run("enter")
        await user.sees("✗", "I receive letters.")
        await user.press("ctrl+q")
        assert not user.app._exit
        await user.press("d")
        assert user.app._exit
    assert letter.read_text() == "I recieve letters. And parcels.\n"


async def test_saving_at_the_quit_question_then_quits(write):
    letter = write("letter.txt", "I recieve letters.\n")
    async with using(Path("letter.txt")) as user:
        await user.sees("1 finding")
        await user.press("a", "ctrl+q", "s")
        await user.press("enter")
        await user.until(lambda: user.app._exit)
    assert letter.read_text() == "I receive letters.\n"


async def test_typed_text_is_checked_and_corrected_in_the_editor(tmp_path):
    async with using() as user:
        await user.press("4", "ctrl+n", *"We need your advise [b] 1 q.")
        await user.run()
        await user.sees("1 finding", "advice")
        await user.press("a", "ctrl+n")
        await user.sees("Your text", "We need your advice [b] 1 q.")
        await user.save("Your text", "mine.txt")
        assert not user.tab.unsaved
    assert (tmp_path / "mine.txt").read_text() == "We need your advice [b] 1 q."


async def test_the_sample_is_judged_and_the_trained_model_is_offered(cli, tmp_path):
    before = (SAMPLES / "essay.md").read_bytes()
    async with using() as user:
        await user.press("f5")
        await user.run()
        count, command = len(user.tab.review.findings), user.tab.command_lines[0]
        await user.press("a")
        await user.save("corrected", "sample:essay.md")
        await user.sees("read-only")
        await user.press("u")
        await user.view("Truth")
        await user.sees("hit", "F1")
        await user.fill("train", "sample:corpus.txt")
        await user.run("f8")
        await user.sees("F1: context", "laplace", "good-turing")
        await user.press("f2")
        await user.run()
        await user.press("ctrl+t")
        await user.sees("Learn from (the model in Train)")
        await user.run()
        await user.sees("✓", "findings")
    assert len(cli(*shlex.split(command)[1:], "--json").json["findings"]) == count > 0
    assert (SAMPLES / "essay.md").read_bytes() == before
    assert not list(tmp_path.iterdir())


async def test_errors_are_marked_while_typing_and_corrected_from_their_list():
    async with using() as user:
        await user.press("4", "ctrl+n", *"Hello.", "enter", *"We recieve 猫 mail.")
        await user.sees("recieve  receive")
        line = user.tab.query_one("Editor").get_line(1)
        assert [line.plain[span.start : span.end] for span in line.spans] == ["recieve"]
        await user.press("tab", "enter")
        await user.sees("We receive 猫 mail.", "Nothing so far.")


async def test_a_review_of_typed_text_never_undoes_later_typing():
    async with using() as user:
        await user.press("4", "ctrl+n", *"We recieve it.")
        await user.run()
        await user.press("ctrl+n", *" Thanks.", "f6", "a")
        await user.sees("The text in Write has changed")
        await user.run()
        await user.press("a")
        await user.sees("We receive it. Thanks.")


async def test_accepting_stays_within_the_filter(write):
    write("note.txt", "We recieve it. They beleive it. You recieve it.\n")
    async with using(Path("note.txt")) as user:
        await user.sees("3 findings")
        await user.press("/", *"recieve", "enter", "a", "a")
        await user.sees("We receive it. They beleive it. You receive it.", "1 of 3 left")


async def test_a_folder_is_reviewed_across_its_files_and_saved_once(write):
    settings = write("book/ngram-tui.toml", "")
    first = write("book/a.md", "We recieve it. They beleive it. We frobnicate the quuxle.\n")
    second = write("book/part/b.md", "Recieve it, and beleive it.\n")
    write("book/c.md", "All is well.\n")
    write("book/rows.csv", "We recieve it.\n")
    async with using(Path("book")) as user:
        await user.sees("6 findings in 2 of 4 files", "Left out 1 data file", "part/b.md")
        await user.press("enter", "a")
        await user.sees("We receive it.", "“.” does the same for 1 more")
        await user.press("full_stop", "n", "n", "n")
        await user.sees("Receive it, and beleive it.", "4 of 6 left")
        await user.press("o", "tab", "a", "W", "a")
        await user.sees("0 of 6 left")
        assert "recieve" in first.read_text()
        await user.press("ctrl+s")
        await user.sees("The corrections, in 2 files")
        await user.run("enter")
        assert not user.tab.unsaved
    assert first.read_text() == "We receive it. They believe it. We frobnicate the quuxle.\n"
    assert second.read_text() == "Receive it, and believe it.\n"
    assert tomllib.loads(settings.read_text()) == {"words": ["frobnicate", "quuxle"]}


async def test_the_assignment_gives_the_commands_location_file(cli):
    cli("pollute", SAMPLES / "heldout.txt", "-o", "fake.txt", "--truth", "truth.txt", "--rate", 0.5)
    async with using() as user:
        await user.run()
        await user.press("ctrl+t")
        await user.fill("text", "fake.txt")
        await user.fill("truth", "truth.txt")
        await user.fill("rule", "laplace")
        await user.run()
        await user.sees("Sent:tok", "</s>")
        command = shlex.split(user.tab.command_lines[0])[1:]
        await user.save("location file", "mine.txt")
        await user.view("Truth")
        await user.sees("PR / (P + R)")
        await user.run("f8")
        await user.sees("F1: context", "· laplace", "· good-turing")
    cli(*command, "--predictions", "theirs.txt")
    assert Path("mine.txt").read_text() == Path("theirs.txt").read_text() != ""


async def test_the_focused_evidence_is_explained(write):
    write("a.txt", "We need more accomodation.\n")
    async with using(Path("a.txt")) as user:
        await user.sees("1 finding", "accomodation (as is)")
        await user.press("tab")
        await user.sees("The chance that this word was meant")
        await user.press("right", "right")
        await user.sees("odds of “accommodation” to “accomodation”")
