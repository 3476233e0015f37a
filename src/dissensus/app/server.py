"""Serving the app on loopback until it is told to stop, and leaving nothing behind."""

import signal
import socket
import sys
import webbrowser
from contextlib import closing
from pathlib import Path
from secrets import token_urlsafe
from tempfile import TemporaryDirectory
from threading import Thread

import uvicorn

from dissensus.app.guard import Guard
from dissensus.app.routes import application
from dissensus.app.session import Session
from dissensus.errors import InputError
from dissensus.hints import Option

_HOST = "127.0.0.1"
# The last two come of closing the terminal, each on the systems that have it.
_ENDINGS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


def serve(port: int = 0, *, browser: bool = True) -> None:
    """Print the address and serve. Port 0 is any that is free."""
    token = token_urlsafe(16)
    with _listening(port) as listener, TemporaryDirectory(prefix="dissensus-") as folder:
        port, session = listener.getsockname()[1], Session(Path(folder))

        def stop(*_: object) -> None:
            server.should_exit = True

        app = Guard(application(session, f"/{token}", stop), port, token)
        config = uvicorn.Config(
            app, lifespan="off", ws="none", log_level="error", timeout_graceful_shutdown=2
        )
        server = uvicorn.Server(config)
        with closing(session.workers):
            for name in filter(vars(signal).__contains__, _ENDINGS):
                signal.signal(getattr(signal, name), stop)
            address = f"http://{_HOST}:{port}/{token}/"
            print(address, flush=True)
            print("dissensus is open at that address. Ctrl-C stops it.", file=sys.stderr)
            if browser:
                Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            server.run([listener])


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        remedy = ("Give another ", Option("port"), ", or leave it out")
        raise InputError(f"Port {port} cannot be used ({error.strerror})", remedy) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
