"""The options for a panel's next round, which `rank` and `choose` share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option


def _option(help: str, metavar: str) -> Any:
    return Option(help=help, metavar=metavar, rich_help_panel="The next round")


@dataclass(frozen=True)
class NextRound:
    assign: Annotated[
        Path | None, _option("Write who should review what next, as CSV.", "FILE")
    ] = None
    conflicts: Annotated[
        Path | None, _option("Reviewers and the items that they must not review.", "FILE")
    ] = None
    capacity: Annotated[
        int | None,
        _option("The most new reviews for one reviewer. Without it: a quarter as many again.", "N"),
    ] = None

    def settings(self) -> dict[str, Any]:
        return {"assign": bool(self.assign), "conflicts": self.conflicts, "capacity": self.capacity}

    def tables(self) -> dict[str, Path | None]:
        return {"assignments": self.assign}
