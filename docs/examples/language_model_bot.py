"""A language model as a player, behind any endpoint that speaks OpenAI's chat API.

    pip install openai
    export OPENAI_BASE_URL=http://localhost:8000/v1 OPENAI_API_KEY=none MODEL=my-model
    python language_model_bot.py

The same command resumes a run that an error has stopped.
"""

import os

from openai import AsyncOpenAI

from astrozoo import agents, arena

GAME = "empire_admiral_fleet"


def language_model(
    game: str, model: str, request_seconds: float = 600, transcripts: str | None = None
) -> agents.Agent:
    """The client tries a request again if it stalls, is rate-limited or meets a server's error."""
    client = AsyncOpenAI(timeout=request_seconds, max_retries=5)

    async def ask(prompt: str) -> str:
        response = await client.chat.completions.create(
            model=model, messages=[{"role": "user", "content": prompt}]
        )
        choice = response.choices[0]
        # A reply that was cut off may end on a move that the model was about to reject.
        return (choice.message.content or "") if choice.finish_reason == "stop" else ""

    return agents.text_agent(game, ask, retries=2, concurrency=8, transcripts=transcripts)


if __name__ == "__main__":
    name = os.environ["MODEL"]
    players = {name: language_model(GAME, name, transcripts="transcripts"), "scripted": "scripted"}
    print(arena.match(GAME, players, games=20, out="results", resume=True, target_wins=1))
