"""Writing one profile of ballots in each layout. Every writer gives a name, a text and options."""

import json
from itertools import combinations, groupby


def _table(*rows):
    return "".join(",".join("" if c is None else str(c) for c in row) + "\n" for row in rows)


def _voters(profile):
    """A name and a {item: rank} for each voter, with weights spelled out as copies."""
    ballots = (
        b for b, weight in zip(profile.ballots, profile.weights, strict=True) for _ in range(weight)
    )
    return [
        (f"v{n}", dict(zip(profile.items, ballot, strict=True))) for n, ballot in enumerate(ballots)
    ]


def _tiers(ranks):
    ranked = sorted((item for item in ranks if ranks[item] is not None), key=ranks.get)
    return [list(tie) for _, tie in groupby(ranked, ranks.get)]


def _duels(profile):
    for voter, ranks in _voters(profile):
        for a, b in combinations(profile.items, 2):
            if ranks[a] and ranks[b]:
                yield voter, a, b, (ranks[a] < ranks[b]) - (ranks[a] > ranks[b])


def items_in_columns(profile):
    rows = ([f"v{n}", *ballot, profile.weights[n]] for n, ballot in enumerate(profile.ballots))
    options = {"values": "ranks", "items": "columns", "columns": {"weight": "n"}}
    return "a.csv", _table(["voter", *profile.items, "n"], *rows), options


def items_in_rows(profile):
    voters = _voters(profile)
    rows = (
        [item, *(ranks[item] and 50 - ranks[item] for _, ranks in voters)] for item in profile.items
    )
    return "a_ratings.csv", _table(["item", *(voter for voter, _ in voters)], *rows), {}


def long(profile):
    rows = ([voter, *answer] for voter, ranks in _voters(profile) for answer in ranks.items())
    return "a.csv", _table(["judge", "candidate", "rank"], *rows), {}


def long_with_other_headers(profile):
    name, text, _ = long(profile)
    columns = {"voter": "Wer", "item": "Was", "rank": "Platz"}
    return name, text.replace("judge,candidate,rank", "Wer,Was,Platz"), {"columns": columns}


def signed_pairs(profile):
    return "a.csv", _table(["judge_id", "item_id_1", "item_id_2", "pref"], *_duels(profile)), {}


def arena(profile):
    winners = {1: "model_a", 0: "tie (bothbad)", -1: "model_b"}
    battles = (
        {"model_a": a, "model_b": b, "winner": winners[sign], "judge": voter, "turns": [{}]}
        for voter, a, b, sign in _duels(profile)
    )
    return "a.jsonl", "\n".join(map(json.dumps, battles)), {}


def battles(profile):
    rows = ([a, b, {1: 1, 0: "tie", -1: 2}[sign], voter] for voter, a, b, sign in _duels(profile))
    return "a.csv", _table(["model_1", "model_2", "winner", "judge"], *rows), {}


def _preflib_orders(profile):
    for ballot, weight in zip(profile.ballots, profile.weights, strict=True):
        ties = _tiers(dict(enumerate(ballot, 1)))
        yield weight, ",".join("{" + ",".join(map(str, tie)) + "}" for tie in ties)


def preflib(profile):
    names = (f"# ALTERNATIVE NAME {n}: {item}\n" for n, item in enumerate(profile.items, 1))
    ballots = (f"{weight}: {order}\n" for weight, order in _preflib_orders(profile))
    return "a.toi", "".join([*names, *ballots]), {}


def older_preflib(profile):
    voters = sum(profile.weights)
    head = _table(
        [len(profile.items)], *enumerate(profile.items, 1), [voters, voters, len(profile.ballots)]
    )
    return "a.toi", head + _table(*_preflib_orders(profile)), {}


def pabulib(profile):
    votes = [
        (voter, {item: 50 - rank for item, rank in ranks.items() if rank})
        for voter, ranks in _voters(profile)
    ]
    lines = ["META", "key;value", "vote_type;scoring", "PROJECTS", "project_id;cost"]
    lines += [*(f"{item};1" for item in profile.items), "VOTES", "voter_id;vote;points"]
    lines += [f"{voter};{','.join(p)};{','.join(map(str, p.values()))}" for voter, p in votes]
    return "a.pb", "\n".join(lines), {"unranked": "missing"}


def _written(ranks):
    return " > ".join(" = ".join(tie) for tie in _tiers(ranks))


def ballot_column(profile):
    rows = ([voter, _written(ranks)] for voter, ranks in _voters(profile))
    return "a.csv", _table(["voter", "ballot"], *rows), {}


def ballot_lines(profile):
    lines = (f"1: {_written(ranks)}" for _, ranks in _voters(profile))
    return "a.txt", "\n".join(lines), {}


def blt(profile):
    orders = (_tiers(dict(enumerate(ballot, 1))) for ballot in profile.ballots)
    ballots = (" ".join("=".join(map(str, tie)) for tie in ties) for ties in orders)
    lines = [
        f"{weight} {ballot} 0" for weight, ballot in zip(profile.weights, ballots, strict=True)
    ]
    names = (f'"{name}"' for name in [*profile.items, "Title"])
    return (
        "a.blt",
        "\n".join([f"{len(profile.items)} 1", *lines, "0", *names]),
        {"unranked": "missing"},
    )


def abif(profile):
    tokens = (f"={item}:[{item}]" for item in profile.items)
    scores = ((f"{i}/{50 - r}" for i, r in ranks.items() if r) for _, ranks in _voters(profile))
    return (
        "a.abif",
        "\n".join([*tokens, *(f"1:{','.join(s)}" for s in scores)]),
        {"unranked": "missing"},
    )


def condorcet(profile):
    lines = (f"{voter} || {_written(ranks) or '/EMPTY/'} * 1" for voter, ranks in _voters(profile))
    head = f"#/Candidates: {';'.join(profile.items)}"
    return "a.cvotes", "\n".join([head, *lines]), {"unranked": "missing"}


def _survey(profile, *header):
    rows = ([voter, *ranks.values()] for voter, ranks in _voters(profile))
    return "a.csv", _table(*header, *rows), {"values": "ranks"}


def qualtrics(profile):
    codes = [f"Q1_{n}" for n in range(len(profile.items))]
    return _survey(
        profile,
        ["ResponseId", *codes],
        ["Response ID", *(f"Rank these - {item}" for item in profile.items)],
        ['"{""ImportId"":""' + code + '""}"' for code in ["_recordId", *codes]],
    )


def legacy_qualtrics(profile):
    codes = [f"Q1_{n}" for n in range(len(profile.items))]
    return _survey(profile, ["V1", *codes], ["ResponseID", *(f"Rank-{i}" for i in profile.items)])


def survey_monkey(profile):
    question = ["Rank these"] + [""] * (len(profile.items) - 1)
    return _survey(profile, ["Respondent ID", *question], ["", *profile.items])


def google_forms(profile):
    return _survey(profile, ["Timestamp", *(f"Rank these [{item}]" for item in profile.items)])


def cast_votes(profile):
    """Only for ballots without ties."""
    size = len(profile.items)
    rows = (
        ([item for (item,) in _tiers(ranks)] + ["undervote"] * size)[:size]
        for _, ranks in _voters(profile)
    )
    return "a.csv", _table([f"Rank {n + 1}" for n in range(size)], *rows), {"unranked": "missing"}


def _orders(profile):
    """Only for ballots without ties."""
    return enumerate(([item for (item,) in _tiers(ranks)] for _, ranks in _voters(profile)), 1)


def microsoft_forms(profile):
    rows = (
        [n, "1/2/26 9:00", f"v{n}@example.org", ";".join(order) + ";"]
        for n, order in _orders(profile)
    )
    return "a.csv", _table(["ID", "Start time", "Email", "Please rank these"], *rows), {}


def lime_survey(profile):
    size = len(profile.items)
    rows = ([n, "2026-01-02", *(order + [""] * size)[:size]] for n, order in _orders(profile))
    return "a.csv", _table(["id", "submitdate", *(f"Q1[{n + 1}]" for n in range(size))], *rows), {}


WITH_TIES = [
    items_in_columns,
    items_in_rows,
    long,
    long_with_other_headers,
    signed_pairs,
    arena,
    battles,
    blt,
    abif,
    condorcet,
    legacy_qualtrics,
    preflib,
    older_preflib,
    pabulib,
    ballot_column,
    ballot_lines,
    qualtrics,
    survey_monkey,
    google_forms,
]
WITHOUT_TIES = [cast_votes, microsoft_forms, lime_survey]
TOP_FEW = [
    each
    for each in (*WITH_TIES, *WITHOUT_TIES)
    if each not in (items_in_rows, signed_pairs, arena, battles)  # which hold no lists
]
