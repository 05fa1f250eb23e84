"""An option is declared once, and its command, its form and its command line agree."""

import shlex
from dataclasses import dataclass
from typing import Annotated

import pytest
import typer

from ngram_engine import NgramError
from ngram_engine.runtime import Choice, FilePath, ListOf, Number, Option, Repeated, Switch, Text
from ngram_tui.commands.cli import COMMANDS
from ngram_tui.commands.parsing import for_typer
from ngram_tui.usages.usage import Usage, flattened
from ngram_tui.widgets.form_values import FormPlan, FormValues, default_text


@dataclass
class Baking:
    heats: Annotated[tuple, Option("heats", ListOf(Number(0, 300)), (180,), "Heats", "How hot")]
    fan: Annotated[bool, Option("fan", Switch(), True, "Fan", "Use the fan")]
    lid: Annotated[bool | None, Option("lid", Switch(), None, "Lid", "Cover it")]
    tin: Annotated[str, Option("tin_shape", Choice(["round", "flat"]), "round", "Tin", "Its shape")]
    nuts: Annotated[tuple, Option("nuts", Repeated(Text(), "+"), (), "Nuts", "Which to add")]


BAKE = Usage("bake", [Option("recipe", FilePath(), "", "Recipe", "What to bake")], [Baking])


def parsed(line):
    seen, cli = [], typer.Typer()
    cli.command()(for_typer(BAKE, seen.append))
    cli(shlex.split(line)[2:], standalone_mode=False)
    return seen[0]


def form(**typed):
    options = FormPlan([BAKE], [["recipe"]], {}).options
    return FormValues(options, {name: default_text(o) for name, o in options.items()} | typed)


def test_a_form_s_command_line_gives_the_same_values():
    values = form(
        recipe="my cake", heats="90 1e2", fan="no", lid="no", tin_shape="flat", nuts="pecan + wal"
    )
    assert values.of(Baking) == Baking((90, 100), False, False, "flat", ("pecan", "wal"))
    assert parsed(BAKE.line(values)).of(Baking) == values.of(Baking)
    assert parsed(BAKE.line(values))["recipe"] == "my cake"


def test_defaults_are_left_out_and_come_back():
    assert BAKE.line(form(recipe="cake")) == "ngram-tui bake cake"
    assert parsed("ngram-tui bake cake").of(Baking) == form().of(Baking)


@pytest.mark.parametrize("heats", ["hot", "301", "nan"])
def test_both_refuse_a_value_in_the_same_words(heats):
    with pytest.raises(NgramError, match="from 0 to 300") as in_form:
        form(heats=heats).of(Baking)
    with pytest.raises(NgramError) as in_command:
        parsed(f"ngram-tui bake cake --heats {heats}")
    assert (in_form.value.setting, str(in_form.value)) == ("heats", str(in_command.value))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_and_defaults_within_range(cli, name):
    usage, _ = COMMANDS[name]
    shown = cli(name, "--help")
    assert shown.status == 0
    assert not flattened(usage.arguments).keys() & usage.flags.keys()
    for option in usage.flags.values():
        option.check(option.default)
        assert option.name.replace("_", "-") in shown.out
