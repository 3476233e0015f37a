"""Who may use the app: a browser on this machine that was given its address."""

from dataclasses import dataclass
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_REFUSAL = "This is not the address of the dissensus that is running now. Open the one it printed."
_HEADERS = {
    "Cache-Control": "no-store",  # or the browser would keep votes on disk after the app has gone
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Frame-Options": "SAMEORIGIN",
}


@dataclass(frozen=True)
class Guard:
    """The token keeps out other users of the machine, the check of `Host` a site that points its
    name at loopback, and that of `Origin` another site's forms and scripts."""

    app: ASGIApp
    port: int
    token: str

    def admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host, port = headers.get("host"), f":{self.port}" * (self.port != 80)
        token = scope["path"].removeprefix("/").partition("/")[0]
        return (
            host in (f"127.0.0.1{port}", f"localhost{port}")
            and headers.get("origin") in (None, f"http://{host}")
            and compare_digest(token.encode(errors="replace"), self.token.encode())
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self.app if self.admits(scope) else PlainTextResponse(_REFUSAL, 403)
        await answer(scope, receive, with_headers)
