"""Options that go to a vote model."""

from typing import Annotated

from typer import Option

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
