"""Tiny models with random weights. They need no download, and show the arithmetic as well."""

import pytest


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    from tokenizers import Tokenizer, models, pre_tokenizers

    letters = Tokenizer(
        models.BPE({c: n for n, c in enumerate(sorted(pre_tokenizers.ByteLevel.alphabet()))}, [])
    )
    letters.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)

    def build(architecture, **overrides):
        model_class = getattr(transformers, architecture)
        sizes = {"d_model": 16, "d_ff": 32, "d_kv": 8, "num_layers": 2, "num_heads": 2}
        if not architecture.startswith("T5"):
            sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2}
            sizes |= {"num_attention_heads": 2, "initializer_range": 0.5}
        torch.manual_seed(0)
        model = model_class(model_class.config_class(vocab_size=256, **sizes, **overrides)).eval()
        tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=letters)
        folder = tmp_path_factory.mktemp("model")
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return folder, model, tokenizer

    return build
