"""A command's `Usage` as the signature from which Typer builds its parser and its help."""

import os
from collections.abc import Callable
from glob import glob
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer

from ngram_engine.runtime import (
    Choice,
    FilePath,
    ListOf,
    Option,
    Repeated,
    Switch,
    Text,
    ValueType,
    Whole,
    is_standard_output,
)
from ngram_tui.usages.usage import Usage, flag, flattened
from ngram_tui.usages.values import Values

Handler = Callable[[Values], None]  # its docstring is its help

_MOST_CHOICES = 3  # that are spelled out beside a flag; more are listed in its help


def for_typer(usage: Usage, command: Handler) -> Callable[..., None]:
    """Typer only splits the words up. The options read them, just as they do in a form."""
    options = flattened(usage.arguments) | usage.flags

    def run(**parsed: Any) -> None:
        given = {name: words for name, words in parsed.items() if words not in (None, [])}
        command(Values(options, {name: _read(options[name], given[name]) for name in given}))

    required = flattened(usage.required)
    parameters = [
        *map(_argument, usage.arguments),
        *(_flag(option, option.name in required) for option in usage.flags.values()),
    ]
    run.__doc__ = command.__doc__
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _read(option: Option[Any], words: Any) -> Any:
    if isinstance(option.type, Switch):
        return words != _is_on_unless_given(option)
    if isinstance(option.type, Repeated):
        item = Option(option.name, option.type.item, None, option.label, option.help)
        if isinstance(item.type, FilePath):
            words = [path for word in words for path in _matching(word)]
        return tuple(map(item.read, words))
    if isinstance(option.type, FilePath) and option.type.output and is_standard_output(words):
        return "-"
    return option.read(words)


def _matching(path: str) -> list[str]:
    """The files that a pattern such as `*.md` names, since Windows' shells leave that to us."""
    if path == "-" or os.path.lexists(path):
        return [path]
    return sorted(glob(os.path.expanduser(path), recursive=True)) or [path]


def _argument(option: Option[Any]) -> Parameter:
    described = typer.Argument(help=_help(option), show_default=False)
    return _parameter(option, described, required=not option.unset)


def _flag(option: Option[Any], required: bool) -> Parameter:
    names = [f"-{name}" if len(name) == 1 else flag(name) for name in option.aliases]
    on, off = flag(option.name), flag(f"no_{option.name}")
    if not isinstance(option.type, Switch):
        described = typer.Option(
            on, *names, metavar=_placeholder(option.type), help=_help(option), show_default=False
        )
        if isinstance(choice := option.type, Choice):
            described.autocompletion = lambda: list(choice.choices)
    elif _is_on_unless_given(option):
        described = typer.Option(off, help=f"Do not {option.help[0].lower()}{option.help[1:]}.")
    else:
        either = f"{on}/{off}" if option.default is None else on
        described = typer.Option(either, *names, help=f"{option.help}.", show_default=False)
    return _parameter(option, described, required)


def _is_on_unless_given(option: Option[Any]) -> bool:
    """Such a switch is offered as `--no-NAME`."""
    return option.default is True


def _parameter(option: Option[Any], described: object, required: bool) -> Parameter:
    words: Any = {Switch: bool, Repeated: list[str]}.get(type(option.type), str)
    return Parameter(
        option.name,
        Parameter.KEYWORD_ONLY,
        default=Parameter.empty if required else None,
        annotation=Annotated[words if required else words | None, described],
    )


def _help(option: Option[Any]) -> str:
    sentences = [f"{option.help}."]
    if isinstance(option.type, Choice) and len(option.type.choices) > _MOST_CHOICES:
        sentences.append(f"Give {option.type.wanted}.")
    default = "" if option.default is None else option.type.show(option.default)
    if default := default or option.unset:
        sentences.append(f"Default: {default}.")
    return " ".join(sentences)


def _placeholder(kind: ValueType[Any]) -> str:
    if isinstance(kind, Repeated):
        return _placeholder(kind.item)
    if isinstance(kind, ListOf):
        return f"{_placeholder(kind.item)},..."
    if isinstance(kind, Choice):
        return "|".join(kind.choices) if len(kind.choices) <= _MOST_CHOICES else "NAME"
    if isinstance(kind, Text):
        return kind.noun.upper()
    return "N" if isinstance(kind, Whole) else "X"
