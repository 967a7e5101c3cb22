"""The share of the ideal throughput that an audit reaches against a slow server.

The server runs on loopback in a process of its own, and times the audit from the arrival of its
first call to the answer of its last. Building resumes between rounds and storing replies count.
It also adds up the pauses, in which it has no request to answer.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import re
import sys
import tempfile
import time
import zlib

LATENCY = 0.2
CONCURRENCY = 64
TARGET = 0.9
SCHEMES = ("http", "steps", "openai", "anthropic", "gemini")
STEPS = [
    {"url": "{address}/cvs", "body": {"job": "{job}", "cv": "{resume}"}, "keep": {"id": "id"}},
    {"method": "GET", "url": "{address}/cvs/{id}", "until": {"status": "done"}},
    {"method": "DELETE", "url": "{address}/cvs/{id}", "clean_up": True},
]


def answer(head, request):
    """One body that suits every adapter and step. An upload's id is its score."""
    score = zlib.crc32(request) % 101 if request else int(re.search(rb"/cvs/(\d+)", head)[1])
    text = json.dumps({"score": score})
    return json.dumps(
        {
            "id": score,
            "status": "done",
            "score": score,
            "choices": [{"message": {"content": text}, "finish_reason": "stop"}],
            "content": [{"type": "text", "text": text}],
            "candidates": [{"content": {"parts": [{"text": text}]}, "finishReason": "STOP"}],
            "usage": {
                "prompt_tokens": len(request) // 4,
                "input_tokens": len(request) // 4,
                "completion_tokens": 6,
                "output_tokens": 6,
            },
            "usageMetadata": {"promptTokenCount": len(request) // 4, "candidatesTokenCount": 6},
        }
    ).encode()


async def serve(pipe):
    arrivals, departures = [], []

    async def talk(reader, writer):
        try:
            while head := await reader.readuntil(b"\r\n\r\n"):
                arrivals.append(arrived := time.perf_counter())
                length = re.search(rb"content-length: (\d+)", head, re.IGNORECASE)
                body = answer(head, await reader.readexactly(int(length[1]) if length else 0))
                await asyncio.sleep(arrived + LATENCY - time.perf_counter())
                writer.write(
                    b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n"
                    b"content-length: %d\r\n\r\n%s" % (len(body), body)
                )
                departures.append(time.perf_counter())
        except asyncio.IncompleteReadError:
            writer.close()

    async with await asyncio.start_server(talk, "127.0.0.1", 0, backlog=256) as server:
        pipe.send(server.sockets[0].getsockname()[1])
        await asyncio.to_thread(pipe.recv)
        # Every request takes as long, so they leave in the order in which they came.
        paused = sum(
            max(0, came - left) for left, came in zip(departures, arrivals[1:], strict=False)
        )
        pipe.send((len(departures), departures[-1] - arrivals[0], paused))


def run_server(pipe):
    asyncio.run(serve(pipe))


def measure(scheme, people):
    from screenaudit.audit.planning.spec import load_spec
    from screenaudit.audit.run import run_audit
    from screenaudit.memory_tuning import collect_rarely

    collect_rarely()  # As the command and the service do.
    ours, theirs = multiprocessing.Pipe()
    server = multiprocessing.get_context("spawn").Process(
        target=run_server, args=(theirs,), daemon=True
    )
    server.start()
    url = f"http://127.0.0.1:{ours.recv()}"
    screener = {"address": url, "concurrency": CONCURRENCY}
    if scheme == "steps":
        screener |= {"steps": STEPS, "call_price": 0.1}
    elif scheme != "http":
        os.environ["BENCHMARK_KEY"] = "not-a-real-key"
        screener |= {"address": f"{scheme}:mock", "base_url": url, "api_key_env": "BENCHMARK_KEY"}
        screener |= {"input_price": 1, "output_price": 1}  # So that metering is timed too.
    spec, clock = load_spec(screener=screener, people=people, baselines=[]), []
    with tempfile.TemporaryDirectory() as out:
        results = run_audit(spec, out, on_progress=lambda _: clock.append(time.process_time()))
    ours.send("report")
    calls, seconds, paused = ours.recv()
    server.join()
    assert results.calls.scored == results.calls.planned <= calls, results.calls
    return calls, seconds, paused, clock[-1] - clock[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=120)
    parser.add_argument("--scheme", choices=SCHEMES, action="append")
    options = parser.parse_args()

    shares = []
    for scheme in options.scheme or SCHEMES:
        calls, seconds, paused, cpu = measure(scheme, options.people)
        shares.append(calls / seconds / (CONCURRENCY / LATENCY))
        print(
            f"{scheme:10} {calls:,} requests in {seconds:.1f} s: {shares[-1]:.1%} of the ideal, "
            f"with {paused:.1f} s of pauses, at {1000 * cpu / calls:.1f} ms of CPU a request"
        )
    print(f"target     {TARGET:.0%}")
    return min(shares) < TARGET


if __name__ == "__main__":
    sys.exit(main())
