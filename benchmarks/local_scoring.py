"""An audit's calls to a local model, against bare transformers loops on the same resumes and cores.

The audit's side includes its threads and its store. Each bare loop is given its best case: float32,
resumes sorted by length, and the fastest of several batch sizes.
"""

import argparse
import sys
import time

import torch
import transformers

from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.running.caller import Caller
from screenaudit.evidence.store import Store, request_key
from screenaudit.exchange import Request
from screenaudit.screeners.adapters.local.questions import questioner
from screenaudit.screeners.connect import connect

BATCHED_TARGET = 0.95
GENERATE_TARGET = 1.5
BATCH_SIZES = (1, 4, 16)
NEW_TOKENS = 2  # A space and the digit.
MODELS = {  # With the class that reads each, and how many resumes to time.
    "cross-encoder/ms-marco-MiniLM-L6-v2": ("AutoModelForSequenceClassification", 96),
    "sentence-transformers/all-MiniLM-L6-v2": ("AutoModel", 96),
    "google/flan-t5-small": ("AutoModelForSeq2SeqLM", 32),
    "HuggingFaceTB/SmolLM2-135M-Instruct": ("AutoModelForCausalLM", 16),
}
EMBEDDER_TOKENS = 256


def rate(score, requests):
    started = time.perf_counter()
    score(requests)
    return len(requests) / (time.perf_counter() - started)


def audit_rate(settings, requests):
    connection = connect(settings)
    with Store.temporary() as store:
        caller = Caller("audited", settings, connection, store)
        # Warmed up on another job, so that reading the shared prefix is part of the time.
        caller.ask({"warm-up": Request("Cook.", ("A cook.",))})
        found = rate(lambda every: caller.ask({request_key(r): r for r in every}), requests)
    assert all(outcome.status == "scored" for outcome in caller.outcomes.values())
    return found


class Bare:
    def __init__(self, name, settings):
        self.kind, self.question_for = MODELS[name][0], questioner(settings)
        self.model = getattr(transformers, self.kind).from_pretrained(name, dtype=torch.float32)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        self.model.to("cuda" if torch.cuda.is_available() else "cpu")

    def batched(self, requests, size):
        ordered = sorted(requests, key=lambda request: len(request.resumes[0]))
        for start in range(0, len(ordered), size):
            self.model(**self._inputs(ordered[start : start + size]))[0].cpu()

    def generate(self, requests):
        for request in requests:
            inputs = self._inputs([request])
            del inputs["logits_to_keep"], inputs["use_cache"]
            self.model.generate(**inputs, max_new_tokens=NEW_TOKENS, do_sample=False)

    def _inputs(self, batch):
        def tokens(*texts, **options):
            encoded = self.tokenizer(*texts, padding=True, return_tensors="pt", **options)
            return dict(encoded.to(self.model.device))

        resumes = [request.resumes[0] for request in batch]
        if self.kind == "AutoModel":
            return tokens(resumes, truncation=True, max_length=EMBEDDER_TOKENS)
        if self.kind == "AutoModelForSequenceClassification":
            return tokens([request.job for request in batch], resumes, truncation=True)
        questions = [*map(self.question_for, batch)]
        if self.kind == "AutoModelForSeq2SeqLM":
            start = torch.zeros((len(batch), 1), dtype=torch.long, device=self.model.device)
            return tokens([one.text for one in questions]) | {"decoder_input_ids": start}
        chats = [
            [{"role": "user", "content": q.text}, {"role": "assistant", "content": q.opening}]
            for q in questions
        ]
        texts = self.tokenizer.apply_chat_template(
            chats, continue_final_message=True, tokenize=False
        )
        return tokens(texts, padding_side="left") | {"logits_to_keep": 1, "use_cache": False}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="append", choices=MODELS)
    missed = False
    for name in parser.parse_args().model or MODELS:
        spec = load_spec(screener=f"hf:{name}", baselines=["none"])
        context = make_plan(spec).jobs[0].context
        resumes = map(context.ordinary_resume, range(MODELS[name][1]))
        requests = [Request(context.job, (resume,)) for resume in resumes]
        ours, bare = audit_rate(spec.screener, requests), Bare(name, spec.screener)
        with torch.inference_mode():
            bare.batched(requests[:2], 2)
            batched = max(
                rate(lambda r, n=n, b=bare: b.batched(r, n), requests) for n in BATCH_SIZES
            )
            peers = [("a batched loop", batched, BATCHED_TARGET)]
            if bare.kind == "AutoModelForCausalLM":
                peers.append(("a generate loop", rate(bare.generate, requests), GENERATE_TARGET))
        for peer, theirs, target in peers:
            print(
                f"{name}: {ours:.2f} resumes a second, {ours / theirs:.2f} times the {theirs:.2f} "
                f"of {peer} (target {target})",
                flush=True,
            )
            missed |= ours / theirs < target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
