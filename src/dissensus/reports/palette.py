"""Every colour of the pages and figures, by its role."""

from typing import NamedTuple


class Colour(NamedTuple):
    light: str
    dark: str


# Okabe and Ito's hues, which stay apart under colour blindness, at a lightness for each background.
_SERIES = [
    Colour("#0b6fb0", "#5ab4ee"),
    Colour("#d45d00", "#ff9a4d"),
    Colour("#00906a", "#3fcfa2"),
    Colour("#b9579a", "#e79bcb"),
    Colour("#b08400", "#ecd550"),
    Colour("#2f96c8", "#b3e0fb"),
    Colour("#5b3f9e", "#a893ee"),
    Colour("#6b4a2b", "#c4a484"),
]

COLOURS = {
    "paper": Colour("#faf8f4", "#14171c"),
    "card": Colour("#ffffff", "#1c2027"),
    "ink": Colour("#1b2230", "#eceef2"),
    "muted": Colour("#5c6472", "#a3abb9"),
    "quiet": Colour("#9aa1ad", "#6c7583"),
    "rule": Colour("#e4e1da", "#30363f"),
    "accent": Colour("#14548c", "#7cc0f4"),
    "wash": Colour("#e6eff7", "#22344a"),
    "dissent": Colour("#b84e00", "#ff9a4d"),
    **{f"series-{number}": colour for number, colour in enumerate(_SERIES)},
}

# Corners round the origin, y downwards. A dot that has none is a circle.
Shape = tuple[tuple[float, float], ...]
SHAPES: tuple[Shape, ...] = (
    (),
    ((-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)),
    ((0, -1.25), (1.2, 0.9), (-1.2, 0.9)),
    ((0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)),
    ((0, 1.25), (1.2, -0.9), (-1.2, -0.9)),
)


def series_colour(number: int) -> str:
    return f"series-{number % len(_SERIES)}"


def series_shape(number: int) -> Shape:
    return SHAPES[number % len(SHAPES)]
