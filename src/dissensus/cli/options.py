"""Options that every command spells the same way."""

from typing import Annotated, Any, Literal

from typer import Option

Json = Annotated[
    bool, Option("--json", help="Print the full result as JSON.", rich_help_panel="Outputs")
]
Seed = Annotated[
    int, Option(min=0, metavar="N", help="The same input and seed give the same output.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Spread the work over this Dask scheduler.")
]


def _share(text: str) -> float:
    share = float(text.strip().removesuffix("%"))
    return round(share / 100, 12) if "%" in text or share >= 50 else share


def confidence_option(help: str) -> Any:
    return Option(metavar="C", parser=_share, help=f"{help} Without it: 95%.")


Confidence = Annotated[float | None, confidence_option("How sure estimated ranks are.")]
Weights = Annotated[
    Literal["survey", "counts"] | None,
    Option(help="For estimates: whether a weight is a voter's say, or a number of voters."),
]
Encoder = Annotated[
    str | None,
    Option(
        metavar="NAME", help="Use the texts, through this sentence-transformers name or folder."
    ),
]
Llm = Annotated[
    str | None,
    Option(metavar="NAME", help="For the model llm: a Hugging Face causal model, or its folder."),
]
Device = Annotated[
    str | None, Option(metavar="NAME", help="Where PyTorch computes, such as cpu or cuda:0.")
]
