"""The values of a job's options, whether they came from a command line or from a form."""

from collections.abc import Mapping
from typing import Any, TypeVar, overload

from ngram_engine.runtime import Option, options_of

Value = TypeVar("Value")
Group = TypeVar("Group")


class Values:
    """`values[ORDER]` is one option's value, and `values.of(Smoothing)` a whole group's."""

    def __init__(self, options: Mapping[str, Option[Any]], given: Mapping[str, Any]) -> None:
        self.options, self._given = options, given

    @overload
    def __getitem__(self, option: Option[Value]) -> Value: ...
    @overload
    def __getitem__(self, option: str) -> Any: ...
    def __getitem__(self, option: Option[Any] | str) -> Any:
        if isinstance(option, Option):
            value = self[option.name] if option.name in self.options else None
            return option.default if value is None else value
        return self._value(option) if self.is_given(option) else self.options[option].default

    def is_given(self, name: str) -> bool:
        return name in self._given

    def _value(self, name: str) -> Any:
        return self._given[name]

    def of(self, group: type[Group], **instead: Any) -> Group:
        """A dataclass or `TypedDict` of options, filled in."""
        fields = {f: self[option] for f, option in options_of(group).items() if f not in instead}
        return group(**fields, **instead)
