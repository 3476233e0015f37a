"""The screens as HTML, in the pages' colours and with their rules for users' text."""

from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader
from markupsafe import Markup
from starlette.responses import HTMLResponse, Response

from dissensus.app import jobs, words
from dissensus.app.call import PAGE
from dissensus.app.downloads import ANALYST
from dissensus.app.examples import EXAMPLES
from dissensus.app.plan import UNUSED, VOTES, Plan
from dissensus.app.reading_settings import KINDS, READING
from dissensus.app.session import Session, State, title_of
from dissensus.app.trouble import Trouble
from dissensus.app.understanding import Understanding
from dissensus.app.uploads import MOST_FILES
from dissensus.errors import InputError
from dissensus.hints import Spelling
from dissensus.interpretation import LEFT_OUT
from dissensus.render.templating import environment
from dissensus.reports.palette import COLOURS
from dissensus.wording import listing

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'"
)


@dataclass(frozen=True)
class Screens:
    session: Session
    root: str

    def link(self, plan: Plan) -> str:
        return f"{self.root}/{self.session.address(plan)}"

    def render(self, screen: str, status: int = 200, **values: object) -> Response:
        page = _environment().get_template(f"{screen}.html")
        html = page.render(root=self.root, link=self.link, **{"plan": None} | values)
        headers = {"Content-Security-Policy": _POLICY}
        return HTMLResponse(html.encode(errors="replace"), status, headers)

    def start(self) -> Response:
        return self.render("start", recent=list(reversed(self.session.recent.values())))

    def of(self, plan: Plan, state: State, file: str) -> Response:
        """The report once a job can run, and until then the reading."""
        found = state.found or Understanding(trouble=state.trouble)
        name = found.inputs[0].name if found.inputs and not found.candidates else _names(plan)
        self.session.recent.pop(plan.uploads[0].path, None)
        self.session.recent[plan.uploads[0].path] = name, plan
        offered = [pair for pair in jobs.JOBS.items() if pair[1].kind == found.kind]
        offered.sort(key=lambda pair: found.facts.keys().isdisjoint(pair[1].best_for))
        return self.render(
            "report" if state.call else "reading",
            plan=plan,
            address=self.session.address(plan),
            state=state,
            found=found,
            name=name,
            file=file,
            title=title_of(plan),
            offered=offered,
            said=partial(words.in_words, spell=_spelling(state)),
            message=partial(message, state=state),
        )


def message(trouble: Trouble, state: State) -> str:
    cause, remedy = (
        words.in_words(part, _spelling(state)) for part in (trouble.cause, trouble.remedy)
    )
    return str(InputError(cause, remedy))


def _names(plan: Plan) -> str:
    return listing((upload.name for upload in plan.uploads), most=2)


def _spelling(state: State) -> Spelling:
    kind = state.found.kind if state.found else "preferences"
    return words.spelling(kind, state.call.job if state.call else None)


@cache
def _environment() -> Environment:
    pages = environment()
    assert pages.loader
    made = pages.overlay(loader=ChoiceLoader([PackageLoader(__package__), pages.loader]))
    sheets = [files("dissensus.render") / "static/page.css", files(__package__) / "static/app.css"]
    made.globals = {
        **pages.globals,
        "style": Markup("\n".join(sheet.read_text("utf-8") for sheet in sheets)),
        "colours": COLOURS,
        "jobs": jobs,
        "READING": READING,
        "KINDS": KINDS,
        "words": words,
        "replace": replace,
        "EXAMPLES": EXAMPLES,
        "ANALYST": ANALYST,
        "PAGE": PAGE,
        "LEFT_OUT": LEFT_OUT,
        "MOST_FILES": MOST_FILES,
        "VOTES": VOTES,
        "UNUSED": UNUSED,
    }
    return made
