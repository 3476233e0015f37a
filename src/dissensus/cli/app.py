"""The `dissensus` command."""

import gc
import io
import sys
from typing import Annotated

import typer

from dissensus.cli import (
    audit,
    bench,
    compare,
    consult,
    infer,
    inspect,
    labels,
    predict,
    rank,
    train,
)
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.wording import printable

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(rank.rank)
app.command()(compare.compare)
app.command()(consult.consult)
app.command()(infer.infer)
app.command()(audit.audit)
app.command()(labels.labels)
app.command()(train.train)
app.command()(predict.predict)
app.command()(inspect.inspect)
app.command()(bench.bench)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"dissensus {version('dissensus')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find what a group really agrees on, and say where it does not."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input exits 2 with its cause and remedy, and no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="dissensus")
    except InputError as error:
        print(f"error: {printable(error.worded(Option.flag))}", file=sys.stderr)
        raise SystemExit(2) from None
    except MemoryError:
        print("error: there is not enough memory for this input.", file=sys.stderr)
        raise SystemExit(2) from None


def script() -> None:
    """The entry point of a process that runs one command and ends."""
    # Sweeping the objects that imports create, at start and at exit, is a fifth of a small job.
    gc.set_threshold(500_000)
    try:
        main()
    finally:
        gc.freeze()
