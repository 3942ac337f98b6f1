"""What a player would ask about a game, over all its rounds."""

from ..core import Played, Stats
from .components import Occupant
from .events import CAUSE_NAMES, Events


def stats(played: Played) -> Stats:
    states, total = played.states, played.total
    # A tile that breaks off counts against the hit that cut it loose.
    tiles_lost = {
        f"tiles_lost_to_{name.replace(' ', '_')}": total(Events.LOSE_TILE, cause=cause)
        for cause, name in enumerate(CAUSE_NAMES)
    }
    charges_lost = total(Events.LOSE_OCCUPANT, occupant=Occupant.CHARGE)
    return {
        "rounds": (states["round_number"] - states["options"]["first_round"] + 1)[:, None],
        # The first four less the fifth make the score, unless a debt was forgiven (GT-63).
        "credits_arrival": total(Events.PAYOUT, "arrival"),
        "credits_looks": total(Events.PAYOUT, "looks"),
        "credits_goods": total(Events.PAYOUT, "sales"),
        "credits_cards": total(Events.REWARD, "credits"),
        "cost_lost_tiles": total(Events.PAYOUT, "losses"),
        "tiles_placed": total(Events.PLACE),
        "piles_seen": total(Events.PEEK),
        "time_outs": total(Events.TIME_OUT),
        "tiles_unused": total(Events.UNUSED_TILE),
        **tiles_lost,
        "tiles_broken_off": total(Events.LOSE_TILE, broke_off=True),
        "crew_lost": total(Events.LOSE_OCCUPANT) - charges_lost + total(Events.ALIEN_LEAVES),
        "goods_lost": total(Events.LOSE_GOOD),
        "charges_spent": total(Events.SPEND_CHARGE),
        "fights_won": total(Events.VICTORY),
        "fights_lost": total(Events.DEFEAT),
        "flights_given_up": total(Events.GIVE_UP),
        "flights_forced_out": total(Events.NO_HUMANS)
        + total(Events.NO_ENGINES)
        + total(Events.LAPPED),
    }
