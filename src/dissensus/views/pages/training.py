"""The page of classifiers trained on raters' labels. It names no rater."""

from dissensus.labels.training import Study, Training
from dissensus.views.figures.training import figures
from dissensus.views.labels import training_sentences as say
from dissensus.views.labels.label_sentences import BALANCED_ERROR
from dissensus.views.pages.blocks import Block, Note, Page, Section, Table
from dissensus.views.pages.held_out import reading
from dissensus.wording import without_options


def page(result: Study | Training) -> Page:
    study = Study.of(result)
    drawn = {name: figure if figure.panels else None for name, figure in figures(study).items()}
    header, rows = say.errors(study)
    errors = Table(header, rows, right=range(1, len(header) - 1))
    points = Table(*say.operating_points(study), right=[2, 4, 5])
    sections = [
        Section("Collective error", [drawn["collective_error"], errors], BALANCED_ERROR),
        Section("Individual error", [drawn["individual_error"]]),
        Section("Operating points", [drawn["roc"], points, Note(say.POINTS)]),
    ]
    opening: list[Block] = [
        without_options(" ".join(say.details(study))),
        reading(study.annotations),
    ]
    return Page("Text classifier", say.finding(study), opening, sections)
