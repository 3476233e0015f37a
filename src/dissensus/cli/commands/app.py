"""`dissensus app`."""

from typing import Annotated

from typer import Option


def app(
    port: Annotated[
        int | None,
        Option(
            metavar="N", min=0, max=65535, help="The port to use. Without it: any that is free."
        ),
    ] = None,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Only print the address, without opening it.")
    ] = False,
) -> None:
    """Open dissensus in your browser: drop in a file, get the report. No vote is sent anywhere."""
    from dissensus.app.server import serve

    serve(port or 0, browser=not no_browser)
