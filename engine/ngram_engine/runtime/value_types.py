"""The types of options: how a value is read from typed text, checked, and written again."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")
Value_co = TypeVar("Value_co", covariant=True)


class ValueType(ABC, Generic[Value_co]):
    @property
    @abstractmethod
    def wanted(self) -> str:
        """The values that it takes, in words."""

    @abstractmethod
    def read(self, text: str) -> Value_co:
        """The value that a text stands for. Raises `ValueError` if there is none."""

    def allows(self, value: Any) -> bool:
        return True

    def show(self, value: Any) -> str:
        """The text that `read` turns into this value."""
        return str(value)


@dataclass(frozen=True)
class Text(ValueType[str]):
    noun: str = "text"  # what it names, such as "column"

    @property
    def wanted(self) -> str:
        return f"a {self.noun}"

    def read(self, text: str) -> str:
        return text


@dataclass(frozen=True)
class FilePath(Text):
    noun: str = "file"
    output: bool = False  # it need not exist


@dataclass(frozen=True)
class Choice(ValueType[str]):
    choices: Sequence[str]

    @property
    def wanted(self) -> str:
        return f"one of {', '.join(self.choices)}"

    def read(self, text: str) -> str:
        return text

    def allows(self, value: Any) -> bool:
        return value in self.choices


@dataclass(frozen=True)
class Switch(ValueType[bool]):
    choices = ("no", "yes")

    @property
    def wanted(self) -> str:
        return "yes or no"

    def read(self, text: str) -> bool:
        return bool(self.choices.index(text))

    def show(self, value: Any) -> str:
        return "yes" if value else "no"


@dataclass(frozen=True)
class Whole(ValueType[int]):
    least: int = 0
    most: float = math.inf

    @property
    def wanted(self) -> str:
        return f"a whole number {_between(self.least, self.most)}"

    def read(self, text: str) -> int:
        return int(text)

    def allows(self, value: Any) -> bool:
        return isinstance(value, Integral) and self.least <= int(value) <= self.most


@dataclass(frozen=True)
class Number(ValueType[float]):
    least: float = 0
    most: float = math.inf

    @property
    def wanted(self) -> str:
        return f"a number {_between(self.least, self.most)}".strip()

    def read(self, text: str) -> float:
        return float(text)

    def allows(self, value: Any) -> bool:
        return isinstance(value, Real) and self.least <= float(value) <= self.most

    def show(self, value: Any) -> str:
        return str(value).removesuffix(".0")


def _between(least: float, most: float) -> str:
    start = "" if least == -math.inf else f"from {least:,}"
    return start if most == math.inf else f"{start} to {most:,}"


@dataclass(frozen=True)
class ListOf(ValueType[Sequence[Value]]):
    """Values typed together, between commas or spaces."""

    item: ValueType[Value]

    @property
    def wanted(self) -> str:
        return f"a list with commas, each item {self.item.wanted}"

    def read(self, text: str) -> Sequence[Value]:
        return tuple(map(self.item.read, text.replace(",", " ").split()))

    def allows(self, value: Any) -> bool:
        return all(map(self.item.allows, _items(value)))

    def show(self, value: Any) -> str:
        return ",".join(map(self.item.show, _items(value)))


@dataclass(frozen=True)
class Repeated(ValueType[Sequence[Value]]):
    """Values given one at a time. One text holds several only if there is a mark `between` them."""

    item: ValueType[Value]
    between: str = ""

    @property
    def wanted(self) -> str:
        return self.item.wanted

    def read(self, text: str) -> Sequence[Value]:
        texts = map(str.strip, text.split(self.between)) if self.between else [text]
        return tuple(map(self.item.read, filter(None, texts)))

    def allows(self, value: Any) -> bool:
        return all(map(self.item.allows, _items(value)))

    def show(self, value: Any) -> str:
        return self.between.join(map(self.item.show, _items(value)))


def _items(value: Any) -> Sequence[Any]:
    """The library also takes a single value for a list."""
    return list(value) if hasattr(value, "__len__") and not isinstance(value, str) else [value]
