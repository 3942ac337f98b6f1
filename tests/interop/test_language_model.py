"""The example for OpenAI's chat API against a stand-in on loopback, and a real small model."""

import itertools
import json
import re
import runpy
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from astrozoo import agents, arena
from astrozoo.envs import AstrozooError

DICE = "empire_admiral_fleet"
EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "language_model_bot.py"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class StandIn(BaseHTTPRequestHandler):
    """Picks the first listed move, except in the requests that the server's `script` names."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server, prompt = self.server, request["messages"][0]["content"]
        server.seen.append(kind := server.script(next(server.numbers)))
        if kind == "stall":
            server.closing.wait()
            return
        move = re.search(r"# Your moves\n\n\d+: (.*)", prompt)[1]
        reply = {"fine": f"Let me think.\nMove: {move}", "nonsense": "As a teapot"}.get(kind)
        choice = {"message": {"content": reply}, "finish_reason": "stop"}
        if kind == "cut off":
            last = re.findall(r"^(\d+): ", prompt, re.M)[-1]
            choice = {"message": {"content": f"Move: {last}"}, "finish_reason": "length"}
        body = json.dumps({"choices": [choice]}).encode()
        self.send_response({"limit": 429, "down": 503}.get(kind, 200))
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.numbers, server.seen, server.closing = itertools.count(), [], threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.closing.set()
        server.shutdown()


def play(bot, **settings):
    return arena.match(DICE, {"bot": bot, "rival": "scripted"}, 6, max_rounds=2, **settings)


def example(**settings):
    return runpy.run_path(EXAMPLE)["language_model"](DICE, "stand-in", **settings)


def test_stalls_rate_limits_and_nonsense_change_no_game(endpoint):
    script = {2: "stall", 4: "limit", 5: "limit", 7: "nonsense", 11: "down", 20: "empty"}
    script[24] = "cut off"
    endpoint.script = lambda number: script.get(number, "fine")
    report, seen = play(example(request_seconds=3)), Counter(endpoint.seen)
    assert report.to_pandas().equals(play(lambda _, mask: mask.argmax()).to_pandas())
    assert seen.keys() == {*script.values(), "fine"}
    assert (report[0].retries, report[0].unreadable, report[0].calls) == (3, 3, seen["fine"] + 3)


def test_a_stall_that_outlasts_move_seconds_forfeits_one_game(endpoint):
    endpoint.script = lambda number: "stall" if number == 5 else "fine"
    bot = play(example(), move_seconds=4, on_error="forfeit")[0]
    assert (bot.errors, bot.timeouts, bot.illegal) == (1, 1, 0)


def test_an_outage_stops_the_run_and_costs_no_game(endpoint, tmp_path):
    endpoint.script = lambda number: "limit" if number > 30 else "fine"
    with pytest.raises(AstrozooError, match=r"(?s)has stopped.*RateLimitError"):
        play(example(), out=tmp_path)
    endpoint.script = lambda _: "fine"
    report = play(example(), out=tmp_path, resume=True)
    assert report.to_pandas().equals(play(lambda _, mask: mask.argmax()).to_pandas())


@pytest.mark.interop
@pytest.mark.filterwarnings("ignore")
def test_a_real_small_model_plays_a_dice_match(tmp_path):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype="float32")

    def ask(prompt):
        """A model this small echoes the prompt, so it may only say one of the listed numbers."""
        chat = [{"role": "user", "content": prompt}, {"role": "assistant", "content": "Move:"}]
        tokens = tokenizer.apply_chat_template(
            chat, continue_final_message=True, return_dict=True, return_tensors="pt"
        )
        start, numbers = tokens["input_ids"].shape[1], re.findall(r"(?m)^(\d+): ", prompt)
        replies = [[*tokenizer(f" {each}").input_ids, tokenizer.eos_token_id] for each in numbers]

        def allowed(_, so_far):
            said = so_far[start:].tolist()
            return [each[len(said)] for each in replies if each[: len(said)] == said]

        output = model.generate(
            **tokens, max_new_tokens=6, do_sample=False, prefix_allowed_tokens_fn=allowed
        )
        return tokenizer.decode(output[0, start:], skip_special_tokens=True)

    bot = agents.text_agent(DICE, ask, retries=1, concurrency=1, transcripts=tmp_path)
    report = arena.match(DICE, [bot, "random"], 2, max_rounds=1, powers="none", on_error="stop")
    calls = [json.loads(line) for file in tmp_path.iterdir() for line in file.open()]
    print(report, *((call["reply"], call["action"]) for call in calls), sep="\n")
    assert len(calls) == report[0].calls > report[0].unreadable
    assert (report.to_pandas().ending == "ended").any()
