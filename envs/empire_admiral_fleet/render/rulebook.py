"""How to play, for a player, under the options of one table."""

from ...core import counted
from ..options import Options

_POWERS = {
    "solforce": "**SolForce** gives you an optional fourth roll. You keep that right even if you "
    "roll the symbol away. There is never a fifth.",
    "hiver": "**Hiver** lets you name a rival who has not yet played this round. When that "
    "rival's turn ends, you steal from them.",
    "liir": "**Liir** lets you name a rival who has already played this round, and steal from "
    "them at once.",
    "morrigi": "**Morrigi** doubles your score for the round, as the last step.",
    "tarka": "**Tarka** cancels all your other symbols, good or bad, and protects your dice from "
    "theft.",
    "zuul": "**Zuul** wipes you out: you score 0 for the round, and no other symbol of yours "
    "scores or steals.",
}
_THIEVES = ("hiver", "liir")


def rulebook(options: Options) -> str:
    """The rule book as Markdown."""
    reroll = "all three colony dice" if options.colony_reroll == "all" else "any of the colony dice"
    keeping = (
        "You may not roll while a die can be kept."
        if options.forced_keep
        else "Keeping is optional while you have a roll left."
    )
    return f"""\
# Empire, Admiral, Fleet

A push-your-luck dice game for {counted(options.players, "player")}. Nothing is hidden.

## The aim

{_aim(options)}

## The dice

There are six dice, named SolForce, Hiver, Liir, Morrigi, Tarka and Zuul. Each shows 1 to 5, or \
its own symbol in place of a 6.

## Your turn

Your turn opens with a roll of all six dice, and you have three rolls in all. You are trying to \
fill three roles, in this order: the **Empire** is any symbol, the **Admiral** is a 5, and the \
**Fleet** is a 4.

- **Keep** a die that fits the next open role. You may keep several from one roll, one at a time. \
A kept die stays in its role for the rest of the turn. {keeping}
- **Roll** all the dice that you have not kept.
- **Stop**. Until all three roles are filled, you can stop only when no roll is left and no die \
can be kept, and you then score 0.

With all three roles filled you have qualified, and the other three dice are your **colony dice**. \
Your score is the sum of their numbers, and a symbol counts 0. You may stop, or use a roll that is \
left to throw {reroll} again. The new faces stand, even if they are worse.

## Symbols

{_symbols(options)}
"""


def _aim(options: Options) -> str:
    rounds = counted(options.max_rounds or 0, "round")
    if options.players == 1:
        return f"You play {rounds} alone, with one turn in each. Make your total score high."
    tie = (
        "If the best score is tied, nobody wins the round."
        if options.ties == "carry"
        else "If the best score is tied, all who have it win the round."
    )
    round_ = (
        "In a round each player has one turn, in seat order from a starter who is drawn at random. "
        f"The highest score wins the round, but 0 never wins. {tie}"
    )
    if options.mode == "rounds":
        return (
            f"{round_}\n\nThe game ends when someone has won "
            f"{counted(options.target_wins, 'round')}, or after {rounds}. Whoever has won the most "
            "rounds wins the game, and a tie shares the win."
        )
    return (
        f"{round_}\n\nEveryone starts with {counted(options.start_credits, 'credit')}, and pays "
        f"{options.ante} into the pot before each round. A player who cannot pay sits out. The "
        "round's winner takes the pot, several winners split it, and with no winner it stays. The "
        f"game ends after {rounds}, or when fewer than two players can pay. Any pot that is left "
        "is split among the players of the last round. Whoever has the most credits wins, and a "
        "tie shares the win."
    )


def _symbols(options: Options) -> str:
    powers = [name for name in options.powers if options.players > 1 or name not in _THIEVES]
    if not powers:
        return "No symbol has a power in this game."
    parts = [
        "The symbol on your Empire die is in force. Once you have qualified, so is any symbol on "
        "your colony dice. Apart from an extra roll, only the faces that show when you stop count.",
        "\n".join(f"- {_POWERS[name]}" for name in powers),
    ]
    if len(powers) < len(_POWERS):
        parts.append("The other symbols have no power in this game, but each can be the Empire.")
    if set(powers) & set(_THIEVES):
        parts.append(
            "A theft takes the victim's lowest numbered colony die that is not already stolen, and "
            "adds its value to your score. You must have qualified, and you must name a victim if "
            "there is one. A victim who did not qualify, or is wiped out or protected, loses "
            "nothing."
        )
    return "\n\n".join(parts)
