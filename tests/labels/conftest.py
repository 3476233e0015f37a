import pytest

import dissensus as ds


@pytest.fixture(scope="session")
def dices(shared):
    folder = shared / "dices"
    return ds.read_labels(folder / "labels.csv", skip=["Unsure"], texts=folder / "texts.csv")


@pytest.fixture(scope="session")
def comments(examples):
    folder = examples / "moderation"
    options = {"positive": "rude", "skip": ["unsure"], "texts": folder / "texts.csv"}
    return ds.read_labels(folder / "labels.csv", **options)
