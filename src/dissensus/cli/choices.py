"""What a command prints when its file leaves choices open."""

from collections.abc import Iterator, Sequence

from dissensus.errors import MOST_ANSWERS, Undecided
from dissensus.hints import Answer, command_line
from dissensus.wording import printable


def choices(undecided: Undecided, typed: Sequence[str]) -> Iterator[str]:
    """Every question, and then the command that was `typed` once for each way to settle them."""
    questions, solutions = undecided.questions, undecided.solutions
    head = f"error: {undecided.place}: " if undecided.place else "error: "
    if len(questions) == 1:
        yield printable(head + questions[0].text)
    else:
        yield printable(f"{head}{len(questions)} choices are open.")
    for number, question in enumerate(questions, 1):
        if len(questions) > 1:
            yield f"{number}. {printable(question.text)}"
        if len(questions) > 1 or not solutions:
            for answer in question.answers[:MOST_ANSWERS]:
                yield f"   {printable(answer.label)}: {_typed(answer, ())}"
        elif more := len(question.answers[MOST_ANSWERS:]):
            yield f"There are {more:,} more answers than these."
    for solution in solutions:
        yield f"\n{printable(solution.label)}:\n  {_typed(solution, typed)}"


def _typed(answer: Answer, before: Sequence[str]) -> str:
    words = (word for option in answer.options for word in option.arguments())
    return printable(command_line([*before, *words]))
