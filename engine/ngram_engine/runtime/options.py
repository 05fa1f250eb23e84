"""A job's options, each declared once. Commands and forms are derived from the declarations.

Options that go together are a group: a dataclass or a `TypedDict`, each of whose fields is
annotated with its `Option`.
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache
from typing import Any, Generic, TypeVar, cast, get_type_hints

from ngram_engine.runtime.errors import NgramError
from ngram_engine.runtime.value_types import Switch, Text, Value_co, ValueType, Whole
from ngram_engine.runtime.wording import Phrase, Setting

Group = TypeVar("Group")


@dataclass(frozen=True)
class Option(Generic[Value_co]):
    name: str
    type: ValueType[Value_co]  # with its range
    default: Value_co  # None leaves the choice to the job, and `unset` says what it then does
    label: str  # a word or two
    help: str  # a sentence of up to 78 characters, without its full stop
    _: KW_ONLY
    unset: str = ""
    aliases: tuple[str, ...] = ()  # other names for it

    def optional(self, unset: str, help: str = "") -> "Option[Value_co | None]":
        """The same option where it has no default, and `unset` says what happens without it."""
        loose = cast("Option[Value_co | None]", self)
        return replace(loose, default=None, unset=unset, help=help or self.help)

    def read(self, text: str) -> Value_co:
        """The value that a person typed."""
        try:
            value = self.type.read(text)
        except ValueError:
            raise self._refusal(text) from None
        if not self.type.allows(value):
            raise self._refusal(text)
        return value

    def check(self, value: object) -> None:
        """Refuse a value that is out of range."""
        is_unset = value is None and self.default is None
        if not is_unset and not self.type.allows(value):
            raise self._refusal(value)

    def _refusal(self, value: object) -> NgramError:
        cause = Phrase("{} takes {}, not {!r}.", Setting(self.name), self.type.wanted, value)
        return NgramError(cause, setting=self.name)


def options_of(group: type) -> dict[str, Option[Any]]:
    """A group's options, by field."""
    return _annotated_options(group)


@cache  # reading type hints is slow beside a job on one short text
def _annotated_options(group: type) -> dict[str, Option[Any]]:
    hints = get_type_hints(group, include_extras=True)
    return {
        field: hint.__metadata__[0]
        for field, hint in hints.items()
        if hasattr(hint, "__metadata__")
    }


def check_fields(group: object) -> None:
    """Refuse a dataclass of options if any is out of range."""
    for field, option in options_of(type(group)).items():
        option.check(getattr(group, field))


def with_defaults(group: type[Group], given: Mapping[str, Any]) -> Group:
    """Keyword arguments as a whole `TypedDict` of options: checked, and with every default."""
    options = options_of(group)
    if unknown := given.keys() - options.keys():
        raise TypeError(f"unknown options: {', '.join(sorted(unknown))}")
    for field, value in given.items():
        options[field].check(value)
    return cast(Group, {field: option.default for field, option in options.items()} | dict(given))


SEED = Option("seed", Whole(), 0, "Seed", "Random seed: the same one gives the same result")
FORCE = Option("force", Switch(), False, "Replace", "Replace a file that is in the output's place")
SCHEDULER: Option[str | None] = Option(
    "scheduler",
    Text("address"),
    None,
    "Scheduler",
    "Run the job on this Dask cluster instead of local threads",
)
