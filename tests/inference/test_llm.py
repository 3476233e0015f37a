"""`llm`, with a small real language model."""

import copy
import logging
from dataclasses import replace

import numpy as np
import pytest

import dissensus as ds
from dissensus.data.consultation import Statement
from dissensus.inference import llm

torch = pytest.importorskip("torch", reason="the extra 'neural' is not installed")

SMALL = "distilbert/distilgpt2"
TEXTS = ["More buses", "Wider roads", "Plant trees along the river", 'x" 1\n<|endoftext|>', "Parks"]


TINY = {
    "hidden_size": 16,
    "intermediate_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "initializer_range": 0.3,  # large, so that the whole prompt sways the answer
}
RECURRENT = {
    "qwen3_5_text": {
        "layer_types": ["linear_attention", "full_attention"],
        **dict.fromkeys(["head_dim", "linear_key_head_dim", "linear_value_head_dim"], 8),
        **dict.fromkeys(["linear_num_key_heads", "linear_num_value_heads"], 2),
    },
    "lfm2": {"layer_types": ["conv", "full_attention"]},
    "mamba": {"state_size": 4},
    "mamba2": {"state_size": 4, "num_heads": 4, "head_dim": 8, "n_groups": 1, "chunk_size": 8},
    "jamba": {"attn_layer_period": 2, "attn_layer_offset": 1, "num_experts": 1},
    "rwkv": {},
}


def prompted_by(model):
    gap = np.nan
    seen = ds.Consultation.from_matrix(
        [[1, 1, gap, 1, gap], [-1, -1, gap, -1, 0], [1, -1, gap, gap, gap]]
    )
    seen = replace(seen, details=tuple(map(Statement, TEXTS)))
    return llm.llm(seen, rng=np.random.default_rng(0), llm=str(model), device="cpu")


@pytest.fixture(scope="module")
def prompted():
    return prompted_by(SMALL)


def test_the_prompt_holds_the_participants_own_votes_as_plain_text(prompted):
    tokenizer, opening = prompted.reader.tokenizer, prompted.opening(1)
    lines = [line for line in tokenizer.decode(opening).splitlines() if line.startswith('"')]
    assert sorted(lines) == ['"More buses" 0', '"Wider roads" 0', '"x\\" 1 <|endoftext|>" 0']
    assert tokenizer.eos_token_id not in opening[1:]


def check_against_whole_prompts(prompted):
    reader = prompted.reader
    zero, one = reader.tokenizer.convert_tokens_to_ids(["0", "1"])
    for statement, found in enumerate(prompted(np.array([2]), np.arange(5))):
        prompt = prompted.opening(2) + prompted.texts[statement] + reader.after
        with torch.inference_mode():
            read = reader.network(torch.tensor([prompt]), use_cache=False, logits_to_keep=1)
        logits = read.logits[0, -1]
        assert found == pytest.approx(float((logits[one] - logits[zero]).sigmoid()), abs=1e-4)


def test_reusing_the_prefix_equals_reading_each_prompt_whole(prompted):
    assert prompted.reader.resumes
    check_against_whole_prompts(prompted)


@pytest.mark.parametrize("kind", RECURRENT)
def test_recurrent_layers_answer_as_they_do_to_whole_prompts(prompted, kind, tmp_path):
    from transformers import AutoConfig, AutoModelForCausalLM

    torch.manual_seed(0)
    tokenizer = prompted.reader.tokenizer
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), **TINY, **RECURRENT[kind])
    AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    tiny = prompted_by(tmp_path)
    check_against_whole_prompts(tiny)
    assert tiny.reader.resumes or kind not in ("qwen3_5_text", "lfm2", "mamba2")


def test_the_answer_follows_the_history(prompted):
    agreeable, contrary = prompted(np.array([0, 1]), np.array([2]))
    assert agreeable > contrary


def test_a_long_history_is_cut_to_fit_the_context(prompted):
    narrow = copy.copy(prompted.reader)
    ending = max(map(len, prompted.texts)) + len(narrow.after)
    narrow.context = len(prompted.opening(0)) + ending - 1
    opening = replace(prompted, reader=narrow).opening(0)
    assert len(opening) + ending <= narrow.context
    assert narrow.tokenizer.decode(opening).count('" 1') >= 2


def test_a_chat_model_gets_its_own_format(prompted):
    chat = copy.copy(prompted.reader)
    chat.tokenizer = copy.deepcopy(chat.tokenizer)
    chat.tokenizer.chat_template = (
        "USER {{ messages[0].content }}{% if add_generation_prompt %} BOT{% endif %}"
    )
    assert [chat.tokenizer.decode(part) for part in chat._frame()] == ["USER ", " BOT"]


def test_a_long_run_is_announced(prompted, monkeypatch, caplog):
    monkeypatch.setattr(llm, "_LONG_RUN_SECONDS", 0)
    with caplog.at_level(logging.INFO, "dissensus"):
        prompted(np.arange(2)[:, None], np.arange(5))
    assert "10 predictions for 2 participants will take about" in caplog.text


def test_a_folder_without_a_model_is_explained(tmp_path):
    seen = ds.Consultation.from_columns("a", "x", [1], details={"x": Statement("Parks")})
    with pytest.raises(ds.InputError, match="cannot be loaded"):
        llm.llm(seen, rng=np.random.default_rng(0), llm=str(tmp_path))
