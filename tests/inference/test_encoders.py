import sys
from dataclasses import replace

import numpy as np
import pytest

from dissensus import InputError
from dissensus.data.consultation import Statement
from dissensus.inference.encoders import SentenceEncoder, embed
from tests.inference.invented import bag_of_words, two_camps


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DISSENSUS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def encoded(monkeypatch):
    """The lists of texts that reached the model, for which a bag of words stands in."""
    calls = []

    def encode(self, texts):
        calls.append(texts)
        return bag_of_words(texts)

    monkeypatch.setattr(SentenceEncoder, "_encode", encode)
    return calls


def test_rows_have_length_one_or_are_zero_without_a_text():
    seen, _ = two_camps(statements=3)
    rows = embed(replace(seen, details=(Statement(), *seen.details[1:])), bag_of_words)
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), [0, 1, 1], atol=1e-6)


def test_texts_are_encoded_again_only_when_they_or_the_model_change(encoded, write):
    folder = write("first", "model/weights").parent
    encoder = SentenceEncoder(str(folder))
    assert np.array_equal(encoder(["a b", "c"]), encoder(["a b", "c"]))
    assert len(encoded) == 1
    encoder(["a", "b c"])
    write("more", "model/adapter")
    encoder(["a b", "c"])
    assert len(encoded) == 3


def test_a_pickle_in_the_cache_is_replaced_and_never_loaded(encoded, cache):
    expected = SentenceEncoder("any")(["a"])
    [entry] = cache.rglob("*.npy")
    np.save(entry, np.array([{"not": "numbers"}]), allow_pickle=True)
    assert np.array_equal(SentenceEncoder("any")(["a"]), expected)
    assert len(encoded) == 2


def test_without_the_extra_the_message_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(InputError, match=r"pip install 'dissensus\[neural\]'"):
        SentenceEncoder("any")(["a"])


def test_a_real_encoder_tells_topics_apart_and_a_wrong_folder_is_named(tmp_path):
    pytest.importorskip("sentence_transformers", reason="the extra 'neural' is not installed")
    seen, _ = two_camps(statements=6)
    rows = embed(seen, "sentence-transformers/all-MiniLM-L6-v2")
    assert np.argsort(rows @ rows.T)[:, -2].tolist() == [3, 4, 5, 0, 1, 2]
    with pytest.raises(InputError, match="cannot be loaded"):
        embed(seen, str(tmp_path / "absent"))
