"""The ranking methods and the options that each takes. The command reads this at start-up."""

from typing import Literal, get_args

from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.wording import listing

Estimating = Literal["model", "pairs", "none"]
Method = Literal[
    "selective", "strict-selective", "borda", "copeland", "mc4", "kemeny", "bioconsert"
]

METHODS: tuple[Method, ...] = get_args(Method)
TIME_LIMIT = 60.0

_APPLIES_TO: dict[str, list[str]] = {
    "tau": ["selective", "strict-selective"],
    "top": ["selective"],
    "assign": ["selective"],
    "ranges": ["selective"],
    "estimate": ["selective"],
    "confidence": ["selective"],
    "weights": ["selective"],
    "control": ["selective"],
    "judge": ["selective"],
    "by": ["selective"],
    "strict": ["kemeny", "bioconsert"],
    "time_limit": ["kemeny"],
}


def check_options(method: str, **options: object) -> None:
    """Refuse an option that `method` would ignore. One that is `None` or `False` was not given."""
    for name, value in options.items():
        if value is not None and value is not False and method not in _APPLIES_TO[name]:
            raise InputError(
                (Option(name), f" applies to {listing(_APPLIES_TO[name])}, not to {method}"),
                ("Leave it out, or choose another ", Option("method")),
            )
