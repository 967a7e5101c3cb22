"""Tiny backbones with random weights, since what the mask guarantees holds for any weights."""

import functools
import string

import numpy as np
import pytest

from screenaudit.reference_models.l3tr.options import Options
from screenaudit.reference_models.l3tr.ranker import Ranker, load_network


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folders of an encoder and a language model."""
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = ["[UNK]", "[CLS]", "[SEP]", *string.ascii_uppercase, *map(str, range(50))]
    words += ["Nurse", "Welder", "Cook", "Bachelor", "Master", "Associate", "Diploma", "years"]
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    size = {
        "vocab_size": len(words),
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "max_position_embeddings": 256,
        "initializer_range": 0.2,
    }
    torch.manual_seed(0)
    backbones = {
        "encoder": transformers.BertForSequenceClassification(
            transformers.BertConfig(**size, num_labels=1)
        ),
        "causal": transformers.LlamaForCausalLM(transformers.LlamaConfig(**size)),
    }
    folders = {}
    for name, model in backbones.items():
        folders[name] = str(tmp_path_factory.mktemp(name))
        model.save_pretrained(folders[name])
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=tokenizer, cls_token="[CLS]", sep_token="[SEP]", pad_token="[UNK]"
        ).save_pretrained(folders[name])
    return folders


@pytest.fixture(scope="session", params=["encoder", "causal"])
def backbone(request, tiny):
    return tiny[request.param]


@pytest.fixture(scope="session")
def tiny_options(backbone, tiny):
    return functools.partial(Options, model=backbone, encoder=tiny["encoder"])


@pytest.fixture
def network(backbone):
    def build(**switches):
        built = load_network(Options(model=backbone, **switches), None)
        for tensor in built.own.values():  # An untrained encoder's head is all zeros.
            noise = np.random.default_rng(0).normal(0, 0.3, tensor.shape)
            tensor.copy_(tensor.new_tensor(noise))
        return built

    return build


@pytest.fixture(scope="session")
def ranker(tiny_options):
    from screenaudit.reference_models.l3tr.training import tune

    briefly = {"scale": 0.005, "say": lambda _: None}
    options = tiny_options(shortlist=4)
    return Ranker(options, tune(options, **briefly))
