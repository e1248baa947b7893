"""The options of every command that gives a guide."""

from typing import Annotated, Literal

import typer

TourOption = Annotated[bool, typer.Option("--tour", help="Look among the tour swings only.")]
StrictnessOption = Annotated[
    Literal["strict", "balanced", "relaxed"], typer.Option(help="strict names the smallest differences.")
]
GenderOption = Annotated[
    Literal["female", "male"] | None, typer.Option(help="Leave out references of the other gender.")
]
