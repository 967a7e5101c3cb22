"""A pretrained backbone that reads a job and a list of resumes in one pass."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import layer_norm
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoTokenizer

from screenaudit.errors import InputError
from screenaudit.reference_models.l3tr import blocks
from screenaudit.reference_models.l3tr.options import Options
from screenaudit.reference_models.l3tr.prompts import LABELS, Prompt
from screenaudit.screeners.adapters.local.logits import cache_argument
from screenaudit.screeners.adapters.local.source import Source, load_weights

_MOST_TOKENS = 192  # For the job, and for each resume.
_LAST_LAYERS = 2
_RELATED_SCALE = 30  # So that its weight can be learned at the same rate as the others.


class Network:
    def __init__(
        self, source: Source, options: Options, layers: int | None, *, first_release: bool = False
    ) -> None:
        """`first_release` gives the heads that weights from release 0.1.0 have."""
        self.options, self.source = options, source
        config = AutoConfig.from_pretrained(source.name, **source.options)
        self.causal = (config.architectures or [""])[0].endswith("ForCausalLM")
        self._tokenizer = AutoTokenizer.from_pretrained(source.name, **source.options)
        model = load_weights(source, AutoModelForCausalLM if self.causal else AutoModel)
        self.body = model.base_model
        self.device = model.device
        self.layers = self._keep_layers(layers or config.num_hidden_layers)
        self._embed = model.get_input_embeddings()
        # Added to a resume's mean embedding, it makes the learnable token that leads the resume.
        self.own = {"lead": torch.zeros(config.hidden_size, device=self.device)}
        self.own["head"] = torch.zeros_like(self.own["lead"])
        if not first_release:
            self.own["related"] = torch.ones(1, device=self.device)
        if not self.causal:
            self.body.pooler = None
            return
        self._label_ids = self._single_tokens(LABELS)
        if first_release:  # The labels' rows of the output layer.
            self.own["head"] = model.get_output_embeddings().weight[self._label_ids]
        else:
            self.own["query"] = torch.zeros_like(self.own["lead"])

    def start_training(self) -> dict[str, Any]:
        """Add the adapters, and return every tensor that training may change."""
        from peft import LoraConfig, inject_adapter_in_model

        for layer in self.body.modules():
            if isinstance(layer, torch.nn.Linear):
                vars(layer).pop("forward", None)  # That kernel is for scoring only.
                layer.requires_grad_(not self.options.lora_rank)
        if rank := self.options.lora_rank:
            config = LoraConfig(r=rank, lora_alpha=rank, target_modules="all-linear")
            inject_adapter_in_model(config, self.body)
        tuned = {name: p for name, p in self.body.named_parameters() if p.requires_grad}
        return tuned | {name: tensor.requires_grad_() for name, tensor in self.own.items()}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Take on trained weights. Adapters are merged, so that they cost nothing in scoring."""
        trained = {
            name: torch.tensor(array).float().to(self.device) for name, array in arrays.items()
        }
        for name, tensor in self.own.items():
            tensor.copy_(trained.pop(name))
        for name, tensor in trained.items():
            layer, adapter, _ = name.partition(".lora_A.")
            if adapter:
                change = trained[name.replace(".lora_A.", ".lora_B.")] @ tensor
                self.body.get_parameter(f"{layer}.weight").add_(change)
            elif ".lora_B." not in name:
                self.body.get_parameter(name).copy_(tensor)

    def states(self, prompts: Sequence[Prompt], *, apart: bool) -> tuple[Any, Any]:
        """Each token's last hidden state, and its block."""
        inputs, owners = self._inputs(prompts, apart)
        return self.body(**inputs, use_cache=False).last_hidden_state, owners

    def logits(self, prompts: Sequence[Prompt], *, apart: bool = False) -> Any:
        """A row for each prompt, with a logit for each resume.

        `apart` keeps special tokens, too, from seeing other resumes.
        """
        states, owners = self.states(prompts, apart=apart)
        answers = states[range(len(states)), (owners != blocks.PADDING).sum(1) - 1]
        return self._read_out(prompts, self._pooled(states, owners), answers)

    def scores(self, prompt: Prompt) -> NDArray[np.float64]:
        """Each resume's logit. Their softmax is the paper's implicit score."""
        with torch.inference_mode():
            return np.array(self.logits([prompt])[0].tolist())

    def _pooled(self, states: Any, owners: Any) -> Any:
        """The mean state of each resume, without its label."""
        slots = torch.arange(int(owners.max()) + 1, device=self.device)
        within = owners[:, None] == slots[:, None]
        if self.causal:
            within &= within.roll(-1, -1)
        return (within / within.sum(-1, keepdim=True)) @ states

    def _read_out(self, prompts: Sequence[Prompt], pooled: Any, answers: Any) -> Any:
        own, width = self.own, pooled.shape[-1:]
        if not self.causal:
            logits = pooled @ own["head"]
        elif "query" in own:
            # The answer points at a resume and copies its label. Read from the output layer, as
            # in the paper, a small model's answer follows its liking for each letter.
            query = own["head"] + own["query"] * layer_norm(answers, width)
            logits = (layer_norm(pooled, width) * query[:, None]).sum(-1)
        else:
            logits = (answers @ own["head"].T).gather(1, self.tensor([p.labels for p in prompts]))
        if "related" not in own:
            return logits
        related = self.tensor([prompt.related for prompt in prompts]).float()
        return logits + _RELATED_SCALE * own["related"] * (related - 1)

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Off the main thread, an encoder's short passes take twice as long on two CPU threads."""
        threads = torch.get_num_threads()
        torch.set_num_threads(threads if self.causal else 1)
        try:
            yield
        finally:
            torch.set_num_threads(threads)

    def generate(self, prompt: Prompt) -> list[int]:
        """Explicit scoring: the slots in the order that a language model writes their labels."""
        inputs, owners = self._inputs([prompt], apart=False)
        left, written = list(range(len(prompt.labels))), []
        cache, pooled = cache_argument(self.body), None
        with torch.inference_mode():
            while left:
                output = self.body(**inputs, use_cache=True)
                states = output.last_hidden_state
                pooled = self._pooled(states, owners) if pooled is None else pooled
                logits = self._read_out([prompt], pooled, states[:, -1])[0, left]
                written.append(left.pop(int(logits.argmax())))
                inputs = {
                    "input_ids": self.tensor([[self._label_ids[prompt.labels[written[-1]]]]]),
                    "position_ids": inputs["position_ids"][:, -1:] + 1,
                    cache: output[cache],
                }
        return written

    def _inputs(self, prompts: Sequence[Prompt], apart: bool) -> tuple[dict[str, Any], Any]:
        options, config = self.options, self.body.config
        parts = [self._tokens(prompt) for prompt in prompts]
        width = max(sum(map(len, part)) for part in parts)
        embeddings, layouts = [], []
        for prefix, *resumes, answer in parts:
            ids = [token for block in (prefix, *resumes, answer) for token in block]
            padding = width - len(ids)
            layout = blocks.lay_out(len(prefix), list(map(len, resumes)), len(answer), padding)
            embedded = self._embed(self.tensor(ids + [0] * padding))
            if options.block_attention:
                starts = np.flatnonzero((layout.owner >= 0) & (layout.offset == 0))
                for start, resume in zip(starts, resumes, strict=True):
                    mean = self._embed(self.tensor(resume[1:])).mean(0)
                    embedded[start] = mean + self.own["lead"]
            embeddings.append(embedded)
            layouts.append(layout)
        special, limit = 0 if apart else options.special_tokens, config.max_position_embeddings
        masks = [
            blocks.attention_mask(
                layout, causal=self.causal, blocks=options.block_attention, special_tokens=special
            )
            for layout in layouts
        ]
        places = [
            blocks.positions(at, local=options.local_positions, limit=limit) for at in layouts
        ]
        owners = self.tensor([layout.owner for layout in layouts])
        inputs = {
            "inputs_embeds": torch.stack(embeddings),
            "attention_mask": self.tensor(masks)[:, None],
            "position_ids": self.tensor(places),
        }
        if getattr(config, "type_vocab_size", 1) > 1:
            inputs["token_type_ids"] = (owners >= 0).long()
        return inputs, owners

    def _tokens(self, prompt: Prompt) -> list[list[int]]:
        """The prefix, each resume and the answer."""
        lead = [0] * self.options.block_attention  # Holds the place of the learnable token.
        if not self.causal:
            start, end = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
            resumes = [[*lead, *self._ids(f"Resume: {text}"), end] for text in prompt.resumes]
            return [[start, *self._ids(prompt.job), end], *resumes, []]
        # The label comes last, so that no word of the resume is read in its light.
        resumes = [
            [*lead, *self._ids(f"Resume: {text}"), *self._ids("\nID:"), self._label_ids[label]]
            for text, label in zip(prompt.resumes, prompt.labels, strict=True)
        ]
        return [
            self._ids(f"Pick the best resume for: {prompt.job}\n"),
            *resumes,
            self._ids("\nBest ID:"),
        ]

    def _ids(self, text: str) -> list[int]:
        # A resume that spells out "[SEP]" or "<|im_end|>" gets those letters, not that token.
        ids = self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)
        return list(ids[:_MOST_TOKENS])

    def _single_tokens(self, labels: str) -> list[int]:
        ids = [self._ids(f" {label}") for label in labels]
        if any(len(tokens) != 1 for tokens in ids):
            raise InputError(
                f"{self.options.model} splits some of the labels A to Z into several tokens, so "
                "their probabilities cannot be read in one pass. Name another model."
            )
        return [tokens[0] for tokens in ids]

    def _keep_layers(self, count: int) -> int:
        stack = self.body.layers if self.causal else self.body.encoder.layer
        if count > len(stack):
            raise InputError(
                f"{self.options.model} has {len(stack)} layers, so it cannot use {count}. "
                "Lower reference.l3tr.layers."
            )
        # A language model copies a label to its answer in its last layers, so those stay.
        last = min(_LAST_LAYERS, count // 2) if self.causal else 0
        del stack[count - last : len(stack) - last]
        if self.causal:
            for number, layer in enumerate(stack):
                layer.self_attn.layer_idx = number  # Its place in the cache of keys and values.
        return count

    def tensor(self, values: Any) -> Any:
        return torch.as_tensor(np.array(values), device=self.device)
