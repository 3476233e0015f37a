"""One call of a public function: to make, and to spell for whoever wants to repeat it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import dissensus as ds
from dissensus.app.inputs import Input
from dissensus.app.jobs import JOBS, TITLE, Job
from dissensus.app.plan import Plan
from dissensus.app.understanding import Understanding
from dissensus.hints import Option, command_line, with_options
from dissensus.results import Result

PAGE = "report.html"
_WIDEST = 60  # letters of a Python call on one line


@dataclass(frozen=True)
class Call:
    """Among the `keywords`, a side file is an `Input`."""

    job: Job
    votes: Input
    keywords: Mapping[str, Any]

    @classmethod
    def of(cls, plan: Plan, found: Understanding) -> Self:
        job, values = JOBS[plan.job or ""], dict[str, Any]()
        for each in job.every_setting:
            if each.suits(found.facts) and (not each.only_with or values.get(each.only_with)):
                is_file = each.control == "file"
                values[each.name] = (
                    found.files.get(each.name) if is_file else each.value(plan.entered, found.facts)
                )
        del values[TITLE.name]
        settings = (Option(name, value) for name, value in values.items() if value is not None)
        keywords = with_options({**plan.options, **found.read_with, **job.fixed}, settings)
        return cls(job, found.inputs[0], keywords)

    @property
    def inputs(self) -> list[Input]:
        return [self.votes, *(it for it in self.keywords.values() if isinstance(it, Input))]

    def __call__(self) -> Result:
        given = {n: it.opened() if isinstance(it, Input) else it for n, it in self.keywords.items()}
        result: Result = getattr(ds, self.job.function)(self.votes.opened(), **given)
        return result

    def command(self, title: str | None) -> str:
        written = {each.name: each.writes for each in self.job.every_setting if each.writes}
        given = {name: written.get(name, value) for name, value in self._typed().items()}
        given |= {"html": PAGE} | ({"title": title} if title else {})
        words = (word for pair in given.items() for word in Option(*pair).arguments())
        return command_line(["dissensus", self.job.command, _path(self.votes), *words])

    def python(self, title: str | None) -> str:
        parts = [repr(_path(self.votes)), *(f"{n}={it!r}" for n, it in self._typed().items())]
        arguments = ", ".join(parts)
        if len(arguments) > _WIDEST:
            arguments = "".join(f"\n    {part}," for part in parts) + "\n"
        return (
            f"import dissensus as ds\n\nresult = ds.{self.job.function}({arguments})\n"
            f"ds.write_page(result, {PAGE!r}{f', title={title!r}' if title else ''})"
        )

    @property
    def preparations(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (each.preparation for each in self.inputs))))

    def _typed(self) -> dict[str, Any]:
        return {n: _path(it) if isinstance(it, Input) else it for n, it in self.keywords.items()}


def _path(file: Input) -> str:
    """So that it is not taken for an option, or for standard input."""
    return f"./{file.path}" if file.path.startswith("-") else file.path
