"""A keyword of a public function as a field of a form, and what was entered as its value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from dissensus.wording import listing

Control = Literal[
    "number", "text", "list", "pair", "tick", "ticks", "menu", "weights", "quotas", "file"
]

Facts = Mapping[str, Any]
"""What the votes have, such as "costs" or "criteria", each with the choices that follow from it."""

Entered = Mapping[str, Sequence[str]]
"""By a setting's name, the texts of its fields."""


@dataclass(frozen=True)
class Setting:
    """
    Attributes:
        name: The keyword.
        choices: A menu's values with their words. `None` leaves the keyword out.
        needs: The fact without which it is not offered. That fact, or else one of the setting's
            own name, gives further choices.
        only_with: The setting without which it is not passed on.
        instead_of: The setting that it empties.
        endings: For a file, how its name may end to say that it is this one.
        writes: The file that the command takes, where Python takes `True`.
    """

    name: str
    label: str
    control: Control = "text"
    help: str = ""
    choices: Mapping[Any, str] = field(default_factory=dict)
    needs: str = ""
    only_with: str = ""
    instead_of: str = ""
    endings: tuple[str, ...] = ()
    writes: str = ""

    def suits(self, facts: Facts) -> bool:
        return not self.needs or self.needs in facts

    def offered(self, facts: Facts) -> dict[Any, str]:
        """The rows of a menu, or of a control that has a field for each."""
        return {**self.choices, **facts.get(self.needs or self.name, {})}

    def saying(self, value: Any) -> str:
        """Its label, with a value if there is one to show."""
        if value is None or value is True:
            return self.label
        if isinstance(value, Mapping):
            value = ["{}={}".format(*pair) for pair in value.items()]
        said = listing(value) if isinstance(value, list) else self.choices.get(value, value)
        return f"{self.label}: {said}"

    def value(self, entered: Entered, facts: Facts) -> object:
        """`None` if it was left blank. What is wrong is left for the public function to refuse.

        >>> quota = Setting("quota", "Quotas", "quotas", needs="tracks")
        >>> quota.value({"quota": ["", "", "2", ""]}, {"tracks": {"a=x": "x", "a=y": "y"}})
        ['a=y:2..']
        """
        texts, rows = [text.strip() for text in entered.get(self.name, ())], self.offered(facts)
        if not any(texts):
            return None
        match self.control:
            case "number":
                return int(texts[0]) if texts[0].isdecimal() and len(texts[0]) < 20 else texts[0]
            case "list":
                return texts[:1]
            case "pair":
                return dict([texts[0].rpartition("=")[::2]])
            case "tick":
                return True
            case "ticks":
                return [row for row in rows if row in texts] or None
            case "menu":
                return next((row for row in rows if str(row) == texts[0]), None)
            case "weights":
                pairs = zip(rows, texts, strict=False)
                return ",".join(f"{row}={text or 0}" for row, text in pairs)
            case "quotas":
                ends = zip(rows, texts[::2], texts[1::2], strict=False)
                return [f"{row}:{least}..{most}" for row, least, most in ends if least or most]
        return texts[0]


def file(name: str, label: str, help: str, endings: str, **more: Any) -> Setting:
    return Setting(name, label, "file", help, endings=tuple(endings.split()), **more)


def menu(name: str, label: str, choices: Mapping[Any, str], help: str = "", **more: Any) -> Setting:
    return Setting(name, label, "menu", help, choices, **more)
