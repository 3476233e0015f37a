"""The app's addresses. Each either shows a plan, or makes a new one and points to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from importlib.resources import files
from time import monotonic
from typing import Any, TypeVar

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Mount, Route

from dissensus.app.call import PAGE
from dissensus.app.examples import EXAMPLES
from dissensus.app.jobs import JOBS
from dissensus.app.plan import UNUSED, Plan
from dissensus.app.reading_settings import READING
from dissensus.app.screens import Screens, message
from dissensus.app.session import Session, State
from dissensus.app.settings import Entered
from dissensus.app.understanding import Understanding
from dissensus.app.uploads import Upload, announced, receive
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.wording import printable

K = TypeVar("K")
V = TypeVar("V")

_PATIENCE = 0.7  # seconds for which a request waits, so that quick work shows no progress


def application(session: Session, root: str, stop: Callable[[], None]) -> Starlette:
    to = _Handlers(session, Screens(session, root), stop)
    routes = [
        Route("/", to.start),
        Route("/app.js", to.script),
        Route("/quit", to.quit, methods=["POST"]),
        Route("/examples/{number:int}", to.example),
        Route("/drops", to.announce, methods=["POST"]),
        Route("/drops/{drop:int}/{number:int}", to.upload, methods=["PUT"]),
        Route("/drops/{drop:int}", to.open, methods=["POST"]),
        Route("/{plan}", to.screen),
        Route("/{plan}/progress", to.progress),
        Route("/{plan}/files/{file}", to.file),
        Route("/{plan}/inputs/{number:int}", to.input),
        Route("/{plan}/reading", to.reading, methods=["POST"]),
        Route("/{plan}/jobs/{job}", to.job, methods=["POST"]),
        Route("/{plan}/cancel", to.cancel, methods=["POST"]),
        Route("/{plan}/again", to.again, methods=["POST"]),
    ]
    handlers: dict[Any, Any] = {InputError: _refused, ClientDisconnect: _gone, 404: to.not_found}
    return Starlette(routes=[Mount(root, routes=routes)], exception_handlers=handlers)


def _refused(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": printable(error)}, 422)


def _gone(_: Request, __: Exception) -> Response:
    return Response(status_code=400)


@dataclass(frozen=True)
class _Handlers:
    session: Session
    screens: Screens
    stop: Callable[[], None]

    async def start(self, _: Request) -> Response:
        return self.screens.start()

    async def script(self, _: Request) -> Response:
        script = (files(__package__) / "static" / "app.js").read_bytes()
        return Response(script, media_type="text/javascript")

    async def quit(self, _: Request) -> Response:
        self.stop()
        return self.screens.render("ended")

    async def not_found(self, _: Request, __: Exception) -> Response:
        return self.screens.render("missing", 404)

    async def example(self, request: Request) -> Response:
        return self._to(_named(dict(enumerate(EXAMPLES)), request.path_params["number"]).plan())

    async def announce(self, request: Request) -> Response:
        sizes = [(str(name), int(size)) for name, size in await request.json()]
        drop = next(self.session.numbers)
        self.session.drops[drop] = announced(sizes, self.session.folder, drop)
        return JSONResponse({"drop": drop})

    async def upload(self, request: Request) -> Response:
        uploads = dict(enumerate(_named(self.session.drops, request.path_params["drop"])))
        await receive(_named(uploads, request.path_params["number"]), request.stream())
        return JSONResponse({})

    async def open(self, request: Request) -> Response:
        """Begin with the files that have arrived, or add them to a plan, perhaps in a role."""
        uploads = _named(self.session.drops, request.path_params["drop"])
        plan, role = (
            self.session.plans.get(request.query_params["plan"]),
            request.query_params["role"],
        )
        if plan is None or (plan.example and not role):
            return self._to(Plan(uploads))
        found = (await self.session.state(plan.reading)).found
        return self._to(
            _with_file(plan, found, uploads[0], role) if role and found else plan.adding(uploads)
        )

    async def screen(self, request: Request) -> Response:
        plan, state = await self._state(request, _PATIENCE)
        return self.screens.of(plan, state, request.query_params.get("file", PAGE))

    async def progress(self, request: Request) -> Response:
        _, state = await self._state(request, _PATIENCE / 2)
        task, trouble = state.task, state.trouble
        return JSONResponse(
            {
                "working": state.working,
                "seconds": int(monotonic() - task.started),
                "trouble": trouble and message(trouble, state),
                **task.progress._asdict(),
            }
        )

    async def file(self, request: Request) -> Response:
        name = request.path_params["file"]
        while (state := await self.session.state(self._plan(request), name, _PATIENCE)).working:
            pass
        if state.file is None:
            raise HTTPException(404)
        shown = "inline" if "shown" in request.query_params else "attachment"
        return FileResponse(state.file, filename=name, content_disposition_type=shown)

    async def input(self, request: Request) -> Response:
        """An example's own file, as a pattern for the user's."""
        uploads = dict(enumerate(self._plan(request).uploads))
        upload = _named(uploads, request.path_params["number"])
        return FileResponse(
            upload.path, filename=upload.name, media_type="application/octet-stream"
        )

    async def reading(self, request: Request) -> Response:
        """What was typed becomes answers, like those to the readers' questions."""
        (plan, state), entered = await self._state(request), await _entered(request)
        for each in READING[state.found.kind if state.found else "preferences"]:
            if each.control != "file" and (value := each.value(entered, {})) is not None:
                plan = plan.saying(each.saying(value), (Option(each.name, value),))
        return self._to(plan)

    async def job(self, request: Request) -> Response:
        (old, before), key = await self._state(request), request.path_params["job"]
        _named(JOBS, key)
        plan = replace(old, job=key, entered={**old.entered, **await _entered(request)})
        after = await self.session.state(plan)
        if before.working and before.task is not after.task:
            self.session.workers.cancel(before.task)  # its settings have just been changed
            self.session.workers.forget(before.task)
        if after.task.cancelled:
            self.session.workers.forget(after.task)
        return self._to(plan)

    async def cancel(self, request: Request) -> Response:
        plan, state = await self._state(request)
        if state.working:
            self.session.workers.cancel(state.task)
        return self._to(plan)

    async def again(self, request: Request) -> Response:
        plan, state = await self._state(request)
        if state.trouble:
            self.session.workers.forget(state.task)
        return self._to(plan, request.url.query)

    def _plan(self, request: Request) -> Plan:
        return _named(self.session.plans, request.path_params["plan"])

    async def _state(self, request: Request, patience: float = 0) -> tuple[Plan, State]:
        plan, name = self._plan(request), request.query_params.get("file", PAGE)
        return plan, await self.session.state(plan, name, patience)

    def _to(self, plan: Plan, query: str = "") -> Response:
        return RedirectResponse(f"{self.screens.link(plan)}?{query}".rstrip("?"), 303)


def _with_file(plan: Plan, found: Understanding, upload: Upload, role: str) -> Plan:
    """In the place of any that has that role."""
    name = (plan.corrected_by(upload) or upload).name
    holders = [each.name for each in found.inputs if each.role == role]
    if name in holders:
        return plan.adding((upload,))
    if any(each.name == name and each.role != UNUSED for each in found.inputs):
        raise InputError(
            "is the name of another of your files", "Rename it, and add it again", name
        )
    return plan.adding((upload,)).without(holders).using(name, role)


async def _entered(request: Request) -> Entered:
    async with request.form(max_files=0) as form:
        return {name: tuple(map(str, form.getlist(name))) for name in form}


def _named(known: Mapping[K, V], key: K) -> V:
    if key not in known:
        raise HTTPException(404)
    return known[key]
