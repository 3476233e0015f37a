"""A consultation's findings in plain words, for the terminal and for pages."""

from collections.abc import Iterator

from dissensus.landscape.findings import CLEAR_MAJORITY, MIN_VOTES, Findings
from dissensus.landscape.groups import votes_needed
from dissensus.landscape.result import Landscape
from dissensus.wording import counted, listing, percent

APPROVAL = (
    "Percentages estimate the share who would agree if everyone were asked, passes aside, "
    "with a 95% interval in brackets."
)


def headline(landscape: Landscape) -> str:
    count = len(landscape.groups.names)
    groups = counted(count, "opinion group") if count else "No distinct groups"
    return f"{groups}. {verdicts(landscape)}"


def verdicts(landscape: Landscape) -> str:
    findings = landscape.findings
    lists = {
        "is common ground": findings.agree,
        "is rejected in common": findings.disagree,
        "is divisive": findings.divisive,
    }
    parts = [
        f"{len(ids):,} {verdict if len(ids) == 1 else verdict.replace('is ', 'are ', 1)}"
        for verdict, ids in lists.items()
        if ids
    ]
    statements = counted(len(landscape.consultation.statements), "statement")
    return f"Of {statements}, {listing(parts) or 'none has a clear verdict'}."


def who_is_grouped(landscape: Landscape) -> str:
    groups, people = landscape.groups, landscape.approval.size
    if groups.bloc:
        return (
            f"{str(groups.reason).capitalize()} (--min-group-size). "
            "Nothing that it votes against counts as common ground."
        )
    if not groups.names:
        return f"{str(groups.reason).capitalize()}."
    sizes, grouped = groups.grouping.sizes, groups.grouping.sizes.sum()
    shares = (
        f"{size:,} in {name} ({percent(size / grouped)})"
        for name, size in zip(groups.names, sizes, strict=True)
    )
    origin = {"found": "", "requested": " as requested", "polis": " by Polis"}[groups.origin]
    sentence = f"{grouped:,} participants are grouped{origin}: {listing(shares, most=len(sizes))}."
    if grouped == people:
        return sentence
    why = f"with under {votes_needed(landscape.consultation)} votes"
    if groups.origin == "polis":
        why = "in no group there"
    return f"{sentence} Another {people - grouped:,}, {why}, count only overall."


def trust_in_groups(landscape: Landscape) -> Iterator[str]:
    """How firm the groups are, and whether the findings hang on their number."""
    stability = landscape.groups.stability
    if stability is not None:
        word = "high" if stability >= 0.75 else "fair" if stability >= 0.5 else "low"
        yield (
            f"Stability is {word}: {stability:.2f}, "
            "where 1 means that any sample of the votes gives the same groups."
        )
    if landscape.groups.separated is False:
        yield "The groups shade into one another: they are parts of a spectrum more than camps."
    if (claims := _claims(landscape.findings)) and landscape.alternatives:
        kept = (
            f"{len(claims & _claims(other)):,} would stand with {count} groups"
            for count, other in landscape.alternatives.items()
        )
        yield f"Of the {counted(len(claims), 'verdict')}, {listing(kept)}."


def _claims(findings: Findings) -> set[str]:
    return {*findings.agree, *findings.disagree, *findings.divisive}


def rule_for(kind: str, landscape: Landscape) -> str:
    """What the statements in the list of that kind have in common."""
    if kind == "divisive":
        return "most of one group agree and most of another disagree"
    most = ", and most of every group" if landscape.groups.names else ""
    return f"at least {percent(CLEAR_MAJORITY)} of participants {kind}{most}"


def thin_statements(findings: Findings) -> str:
    count = len(findings.too_few_votes)
    return (
        f"{counted(count, 'statement has', 'statements have')} too few votes to judge "
        f"(under {MIN_VOTES}, not counting passes)."
    )


def cautions(landscape: Landscape) -> Iterator[str]:
    counted_in = set(landscape.yea_sayers) & set(landscape.consultation.participants)
    if counted_in:
        yield (
            f"{counted(len(counted_in), 'participant')} agreed with every statement they saw; "
            "--without-yea-sayers leaves them out."
        )
    if not landscape.converged:
        yield "The model's estimates had not settled, so the intervals may be too narrow."
