"""What makes a long list of findings readable: a slate, themes, and each idea once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np
from threadpoolctl import threadpool_limits

from dissensus.data.votes import NONE, Grouping
from dissensus.inference.encoders import Encoder, SentenceEncoder, embed
from dissensus.inference.protocol import Indices
from dissensus.landscape.agreement import Agreement
from dissensus.landscape.approval import Rates
from dissensus.landscape.estimator import Estimator
from dissensus.landscape.profiles import Portrait, characteristic, profiles
from dissensus.landscape.result import Landscape
from dissensus.landscape.rewordings import Rewordings
from dissensus.landscape.slate import Variety, choose_slate, fit_to_stand, majorities
from dissensus.landscape.texts.terms import Terms
from dissensus.landscape.themes import FIRM, Subject, find_subjects, judged_theme
from dissensus.results import FrozenDict


def remembering(encoder: str | Encoder | None, device: str | None) -> Encoder | None:
    """The model and the themes need the same vectors, which are slow to make."""
    if encoder is None:
        return None
    encode = SentenceEncoder(encoder, device) if isinstance(encoder, str) else encoder
    once = cache(lambda texts: encode(list(texts)))
    return lambda texts: once(tuple(texts))


def with_digest(
    landscape: Landscape,
    estimator: Estimator,
    weights: Rates | None,
    groupings: Mapping[str, Grouping],
    seats: int | None,
    encoder: Encoder | None,
) -> Landscape:
    """`weights` and `groupings` follow the `estimator`'s order of participants."""
    votes, overall, findings = estimator.consultation, landscape.approval, landscape.findings
    texts = list(map(_text, votes.statements, votes.texts))
    # In the order of their texts, so that neither ids nor votes change a theme.
    order = np.array(sorted(range(len(texts)), key=texts.__getitem__))
    agreement = Agreement(estimator, landscape.blocks, weights, order)
    ids, details = agreement.statements, [votes.details[at] for at in order]
    own = [landscape.position[id_] for id_ in ids]
    judged = ~np.isin(ids, findings.too_few_votes)
    encoded = None if encoder is None else embed(votes, encoder)[order]
    with threadpool_limits(1, "blas"):
        terms, questions = Terms([texts[at] for at in order]), [it.question for it in details]
        subjects = find_subjects(terms, [about.theme for about in details], encoded)
        sides = overall.evidence.sides[own] * judged
        rewordings = Rewordings(agreement, terms, encoded, questions, sides)
        slate = choose_slate(
            agreement,
            seats,
            fit_to_stand(landscape.consultation.statements, overall, findings),
            Variety(_firm_themes(subjects, len(ids)), rewordings.repeating),
            majorities(landscape.consultation.statements, landscape.by_group),
            groupings,
        )
    folded = defaultdict[str, list[str]](list)
    for at in np.flatnonzero(rewordings.lead != np.arange(len(ids))):
        folded[ids[rewordings.lead[at]]].append(ids[at])
    support = dict(compress(zip(ids, overall.low[own].tolist(), strict=True), judged))
    grouped = bool(landscape.by_group)
    landscape = replace(
        landscape,
        slate=slate,
        themes=tuple(judged_theme(each, ids, support, findings, grouped) for each in subjects),
        rewordings=FrozenDict({lead: tuple(rest) for lead, rest in folded.items()}),
    )
    return replace(landscape, portraits=FrozenDict(_portraits(landscape)))


def _text(id_: str, text: str | None) -> str:
    """Without a text, its id may be one: a few words, or a script like Chinese."""
    return text or (id_ if id_.count(" ") > 1 or len(id_.encode()) > 2 * len(id_) else "")


def _firm_themes(subjects: Sequence[Subject], statements: int) -> Indices:
    theme = np.full(statements, NONE)
    for at, subject in enumerate(subjects):
        theme[subject.members] = at if subject.basis in FIRM else NONE
    return theme


def _portraits(landscape: Landscape) -> dict[str, Portrait]:
    ids, opinion = landscape.consultation.statements, landscape.groups.grouping
    firm = (theme for theme in landscape.themes if theme.basis in FIRM)
    subject, found = {id_: theme.name for theme in firm for id_ in theme.statements}, {}
    for name, profile in zip(
        opinion.names, profiles(opinion, landscape.consultation.attributes), strict=True
    ):
        gap = dict(zip(ids, landscape.differences[name].estimate.tolist(), strict=True))
        gaps = {
            id_: gap[id_] for id_ in landscape.each_idea_once(landscape.findings.distinctive[name])
        }
        found[name] = Portrait(profile, characteristic(gaps, subject, len(opinion.names)))
    return found
