"""The classifier, on a real pretrained encoder: BERT-Tiny, of 17 MB."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import dissensus as ds
from dissensus.data.annotations import Texts
from dissensus.labels.folds import text_folds

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from dissensus.labels.network import Examples, Network, fine_tune  # noqa: E402

QUICK = ds.Recipe("google/bert_uncased_L-2_H-128_A-2", folds=2, learning_rate=5e-4, epochs=8)
NEW = ["Thanks, that was a lovely guide.", "Only an idiot would post a guide this stupid."]


@pytest.fixture(scope="module")
def training(comments):
    return ds.train(comments, recipe=QUICK, panel=8)


@pytest.fixture(scope="module")
def saved(training, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "rudeness"
    training.classifier.save(folder)
    return folder


@pytest.fixture
def copy(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "copy")


def test_it_learns_what_serves_unseen_raters_on_unseen_texts(training):
    assert training.prediction_errors.held_out.mean < 0.3
    assert training.curves[1].area > 0.75
    assert [item.label for item in training.classifier.predict(NEW)] == ["fine", "rude"]


def test_it_cannot_learn_labels_that_the_texts_do_not_explain(comments):
    """Were an item scored by a model that had seen it, its own words would give it away."""
    rng = np.random.default_rng(0)
    texts = tuple(" ".join(map(str, rng.integers(1000, size=4))) for _ in comments.items)
    noise = replace(comments, texts=Texts(comments.items, {"text": texts}))
    assert ds.train(noise, "majority", recipe=QUICK).curves[0].area < 0.65


def test_the_operating_points_are_what_their_names_say(training):
    balanced, sensitive = training.operating_points(0).values()
    assert sensitive.true_positive_rate >= 0.9
    assert balanced.balanced_error == pytest.approx(training.prediction_errors.training.mean)
    assert balanced.balanced_error <= sensitive.balanced_error


def test_ordered_labels_and_grades_train_too_and_one_seed_gives_one_result(comments):
    level = comments.level + (comments.level & comments.expert[comments.item])
    ordered = replace(comments, labels=("fine", "curt", "rude"), level=level, expert=None)
    recipe = replace(QUICK, target="grades", epochs=1)
    first, second = (ds.train(ordered, recipe=recipe) for _ in range(2))
    assert first.scores.tolist() == second.scores.tolist()
    assert all(len(cuts) == 2 and cuts[0] <= cuts[1] for cuts in first.thresholds.values())
    assert first.operating_points(0)["sensitive"].true_positive_rate >= 0.9


def test_classes_get_an_output_each_and_a_folder_of_version_2(comments, saved, tmp_path):
    asks = np.array(["?" in text for text in comments.texts.joined()])[comments.item]
    level = np.where(asks, 2, comments.level)
    classes = replace(comments, labels=("fine", "rude", "question"), level=level, ordered=False)
    folder, recipe = tmp_path / "model", replace(QUICK, learning_rate=1e-3)
    training = ds.train(replace(classes, expert=None), recipe=recipe, out=folder)
    assert training.labelling.method == "truth"
    assert np.mean(training.predicted == training.labelling.level) > 0.7
    assert training.to_dict()["methods"]["truth"]["roc"]["training"] is None
    ds.write_page(training, tmp_path / "page.html")

    versions = [
        json.loads((each / "dissensus.json").read_text())["version"] for each in (saved, folder)
    ]
    assert versions == [1, 2]
    texts = Texts(("a", "b", "c"), {"text": (*NEW, "Could you add a source for this guide?")})
    predicted = ds.predict(folder, texts)
    assert [item.label for item in predicted.items] == ["fine", "rude", "question"]
    assert list(predicted.items) == training.classifier.predict(texts)
    config = transformers.AutoConfig.from_pretrained(folder)
    assert config.id2label == dict(enumerate(classes.labels))
    with pytest.raises(ds.InputError, match="no sensitive point"):
        ds.predict(folder, texts, point="sensitive")

    manifest = json.loads((folder / "dissensus.json").read_text()) | {"labels": ["a", "b"]}
    (folder / "dissensus.json").write_text(json.dumps(manifest))
    with pytest.raises(ds.InputError, match="cannot be loaded"):
        ds.load_classifier(folder)


def test_training_stops_early_and_keeps_the_best_epoch():
    network = Network.load(QUICK.encoder, "cpu")
    tokens, level, rows = network.tokens(NEW * 8, 32), np.array([0, 1] * 8), np.arange(16)
    learn, contrary = (Examples(tokens, each * 1.0, each, rows) for each in (level, 1 - level))
    recipe = replace(QUICK, epochs=1000, patience=2)
    assert fine_tune(network, learn, contrary, recipe, np.random.default_rng(0)) < 5


def test_oversampling_gives_each_label_the_same_weight():
    level = np.array([0, 0, 0, 1, 1])
    assert Examples([], level, level, np.arange(4)).weights == pytest.approx([1 / 6] * 3 + [1 / 2])


def test_copies_of_a_text_share_a_fold():
    fold = text_folds(list("abcdefabcdef"), 3, np.random.default_rng(0))
    assert fold[:6].tolist() == fold[6:].tolist()
    assert np.bincount(fold).tolist() == [4, 4, 4]


def test_a_saved_classifier_predicts_the_same_and_opens_in_transformers(training, saved):
    assert ds.load_classifier(saved).predict(NEW) == training.classifier.predict(NEW)
    assert {path.suffix for path in saved.iterdir()} <= {".json", ".safetensors", ".txt"}
    model = transformers.AutoModelForSequenceClassification.from_pretrained(saved)
    assert model.config.num_labels == 1


def test_saving_never_replaces_a_folder_in_use(training, saved):
    with pytest.raises(ds.InputError, match="would be overwritten"):
        training.classifier.save(saved)


def test_pickled_weights_are_not_loaded(training, copy):
    (copy / "model.safetensors").unlink()
    torch.save(training.classifier.network.model.state_dict(), copy / "pytorch_model.bin")
    with pytest.raises(ds.InputError, match="safetensors"):
        ds.load_classifier(copy)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "format version 3"),
        ({"version": 2}, "not a saved classifier"),
        ({"labels": ["a", "b", "c"]}, "do not fit"),
        ({"spread": 0}, "out of range"),
    ],
)
def test_a_later_or_damaged_manifest_is_refused(copy, change, message):
    manifest = copy / "dissensus.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(ds.InputError, match=message):
        ds.load_classifier(copy)


def test_what_cannot_be_learned_is_refused_before_any_training(comments):
    with pytest.raises(ds.InputError, match="`texts`"):
        ds.train(replace(comments, texts=None))
    with pytest.raises(ds.InputError, match="every item the same label"):
        ds.train(replace(comments, expert=comments.expert * 0), "expert")
    with pytest.raises(ds.InputError, match="needs at least 20"):
        ds.train(comments.keeping(comments.item < 10))
    with pytest.raises(ds.InputError, match="`folds` is 1"):
        ds.Recipe(folds=1)


def test_the_commands_train_compare_save_and_predict(cli, examples, tmp_path):
    folder, out, page = examples / "moderation", tmp_path / "model", tmp_path / "page.html"
    reading = ["--positive", "rude", "--skip", "unsure", "--texts", folder / "texts.csv"]
    recipe = ["--encoder", QUICK.encoder, "--folds", 2, "--epochs", 1]
    command = ["train", folder / "labels.csv", *reading, *recipe]
    methods = ["--method", "majority", "--method", "expert", "--panel", 8]
    result = cli(*command, *methods, "--out", out, "--html", page, "--json").json
    assert list(result["methods"]) == ["majority", "expert"]
    majority = result["methods"]["majority"]
    assert len(majority["items"]) == 80
    assert majority["roc"]["training"]["points"]["sensitive"]["true_positive_rate"] >= 0.9
    assert 0 < majority["prediction_error"]["held_out"]["mean"] < 1
    for title in ("Mean error over raters", "Error rater by rater", "ROC curves"):
        assert title in page.read_text()

    assert "would be overwritten" in cli(*command, "--out", out).err
    summary = cli(*command, "--csv", tmp_path / "scores.csv").out
    assert "No classifier was saved" in summary
    assert (tmp_path / "scores.csv").read_text().startswith("method,id,label,prediction,score")

    predicted = cli("predict", out, folder / "new_texts.csv", "--json").json["items"]
    assert [item["id"] for item in predicted] == ["n1", "n2"]
    assert (
        "at the sensitive point"
        in cli("predict", out, folder / "texts.csv", "--point", "sensitive").out
    )
    assert "not a saved classifier" in cli("predict", tmp_path, folder / "new_texts.csv").err
