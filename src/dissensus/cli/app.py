"""The `dissensus` command."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated

import typer

from dissensus.cli import commands
from dissensus.cli.choices import choices
from dissensus.errors import InputError, Undecided
from dissensus.hints import Option
from dissensus.wording import printable


def application(arguments: Sequence[str] = ()) -> typer.Typer:
    """Every module of `commands` is a command. If the arguments name one, only that one loads."""
    names = [module.name for module in iter_modules(commands.__path__)]
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_root)
    for name in [name for name in names if name in arguments[:1]] or names:
        app.command()(getattr(import_module(f"{commands.__name__}.{name}"), name))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"dissensus {version('dissensus')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find what a group really agrees on, and say where it does not."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input exits 2 with its cause and remedy, and no traceback."""
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a file or pipe a code page, which has no τ and few people's names.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        try:
            application(arguments)(arguments, prog_name="dissensus")
        finally:
            sys.stdout.flush()
    except Undecided as undecided:
        print("\n".join(choices(undecided, ["dissensus", *arguments])), file=sys.stderr)
        raise SystemExit(2) from None
    except InputError as error:
        print(f"error: {printable(error.worded(Option.flag))}", file=sys.stderr)
        raise SystemExit(2) from None
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"error: {printable(error.strerror or error)}.", file=sys.stderr)
        # Or the interpreter would try again to print what is left, and fail with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(2) from None
    except MemoryError:
        print("error: there is not enough memory for this input.", file=sys.stderr)
        raise SystemExit(2) from None


def script() -> None:
    """The entry point of a process that runs one command and ends."""
    # Sweeping the objects that imports create, at start and at exit, is a fifth of a small job.
    gc.set_threshold(500_000)
    # OpenBLAS's idle threads spin for long after loading and after each call, on our cores.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    # Polars's allocator would hold a table's freed memory for a second, while NumPy takes more.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:0,muzzy_decay_ms:0")
    try:
        main()
    finally:
        gc.freeze()
