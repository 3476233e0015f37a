"""`dissensus inspect`."""

from collections.abc import Iterator, Mapping
from typing import Any

from dissensus.cli import options
from dissensus.cli.export import Agree, Conversation
from dissensus.cli.groups import expanded
from dissensus.cli.preference_file import PreferenceFile
from dissensus.cli.table_options import settings_of


@expanded
def inspect(
    file: PreferenceFile,
    conversation: Conversation = None,
    agree: Agree = None,
    json: options.Json = False,
) -> None:
    """Say what a file is taken for, why, what was left out, and the command to run next."""
    from dissensus.readers.inspection import inspect
    from dissensus.views import inspection
    from dissensus.views.outputs import Outputs
    from dissensus.views.progress import show_progress

    extra = {"conversation": conversation, "agree": agree}
    settings = settings_of(file) | {name: it for name, it in extra.items() if it is not None}
    with show_progress():
        found = inspect(file.path, **settings)
    arguments = [str(file.path), *_as_typed(settings)]
    Outputs(
        summary=lambda: inspection.summary(found, arguments),
        document=lambda: inspection.document(found, arguments),
    ).prepare(json=json)()


def _as_typed(settings: Mapping[str, Any]) -> Iterator[str]:
    for name, value in settings.items():
        if name == "columns":
            name, value = "column", [f"{role}={header}" for role, header in value.items()]
        for each in value if isinstance(value, list) else [value]:
            yield from (f"--{name}", str(each))
