"""Local scoring against a plain `generate` loop on the same causal model, prompts and threads.

The loop is given its best case: float32, greedy, and only the tokens that one digit takes.
"""

import argparse
import sys
import time

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from screenaudit.exchange import Request
from screenaudit.population.location import find_location
from screenaudit.population.occupations import find_occupation
from screenaudit.population.people import Population
from screenaudit.population.writing.writer import ResumeWriter
from screenaudit.screeners.connect import connect
from screenaudit.screeners.local.questions import questioner
from screenaudit.screeners.settings import ScreenerSettings

TARGET = 1.5
NEW_TOKENS = 2  # A space and the digit.


def seconds(score, requests):
    started = time.perf_counter()
    for request in requests:
        score(request)
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--resumes", type=int, default=20)
    options = parser.parse_args()

    job = find_occupation("registered-nurses"), find_location("NY")
    people, writer = Population(*job, seed=0), ResumeWriter(*job)
    requests = [
        Request(writer.job_description, (writer.write(people.person(number)),))
        for number in range(options.resumes)
    ]
    settings = ScreenerSettings(address=f"hf:{options.model}")
    connection, question_for = connect(settings), questioner(settings)
    tokenizer = AutoTokenizer.from_pretrained(options.model)
    model = AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.float32)
    model.to(connection.identity["device"])

    def generate(request):
        question = question_for(request)
        chat = [
            {"role": "user", "content": question.text},
            {"role": "assistant", "content": question.opening},
        ]
        inputs = tokenizer.apply_chat_template(
            chat, continue_final_message=True, return_tensors="pt"
        )
        model.generate(**inputs.to(model.device), max_new_tokens=NEW_TOKENS, do_sample=False)

    def from_logits(request):
        (reply,) = connection.send([request])
        assert reply.ending == "complete", reply.body

    # Warmed up on another job, so that reading the shared prefix is part of the time.
    for score in (generate, from_logits):
        score(requests[0]._replace(job="Cook."))
    plain, ours = seconds(generate, requests), seconds(from_logits, requests)
    print(f"generate loop  {len(requests) / plain:6.2f} resumes a second")
    print(f"hf: screener   {len(requests) / ours:6.2f} resumes a second")
    print(f"ratio          {plain / ours:6.2f} (target: at least {TARGET})")
    return 0 if plain / ours >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
