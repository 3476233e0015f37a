"""Survey weights are a say, and are never counted as people."""

import re

import numpy as np
import pytest


@pytest.fixture(params=[1, 1000])
def survey(request, write):
    rng = np.random.default_rng(0)
    weights = (request.param * np.exp(rng.normal(size=150))).round(3 if request.param == 1 else 0)
    scores = np.rint([8, 6.5, 6.2, 3] + 1.5 * rng.normal(size=(150, 4)))
    rows = (f"v{n},{weights[n]}," + ",".join(map(str, row)) for n, row in enumerate(scores))
    return write("\n".join(["voter,weight,Oak,Elm,Ash,Yew", *rows])), weights.sum()


@pytest.mark.parametrize(
    "command", [["rank", "--why", "Elm", "Ash"], ["rank", "--method", "borda"], ["compare"]]
)
def test_only_people_are_called_voters(cli, survey, command):
    out = cli(command[0], survey[0], "--values", "ratings", *command[1:]).out
    assert out.startswith("4 items, 150 weighted voters")
    assert not re.search(r"\d voters", out)


def test_dissent_is_a_share_of_the_weight_and_json_keeps_the_sum(cli, survey):
    file, total = survey
    found = cli("rank", file, "--values", "ratings", "--json").json
    assert found["voters"] == pytest.approx(total)
    share = found["cuts"][0]["dissenters"] / total
    assert f"at most {share:.1%} of the weight" in cli("rank", file, "--values", "ratings").out
    as_counts = cli("rank", file, "--values", "ratings", "--weights", "counts").out
    assert "weighted" not in as_counts
