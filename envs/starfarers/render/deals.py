"""A whole deal as the actions that name it (SF-25): from "offer 2 ore for 1 fuel", or a draft."""

import re
from collections.abc import Collection, Sequence

from ...core import seat_name, total
from ...drawing.guide import Draft, DraftPart
from ...utils.errors import AstrozooError
from ..actions import BANK_GETS, BANK_PAYS, Actions
from ..components import RESOURCE_NAMES
from ..options import Options
from ..state import Phase, State
from .words import cards_words

COMPOUND_HELP = (
    'Name a whole deal with other players in one move, as in "offer 2 ore and 1 food for 1 fuel". '
    "You must hold the cards that you offer, and no resource may be on both sides. A counter-offer "
    "is written the same way, and must differ from the offer."
)
_COUNTS = {"": 1, "a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_NAMES = "|".join(f"{name.removesuffix('s')}s?" for name in RESOURCE_NAMES)
_CARDS = re.compile(rf"(?:(\d{{1,6}}|{'|'.join(filter(None, _COUNTS))}) ?)?({_NAMES})\b")
_BUNDLE = rf"(?:{_CARDS.pattern}(?: cards?)?(?:,? and |, ?| ?[+&] ?| )?)+"
# All that may stand before a deal, so that one which is only talked about is not offered.
_OPENING = re.compile(r"\W*(?:i(?: will|'ll)? )?(?:counter\W)?")
_DEAL = re.compile(
    rf"\b(?:offer|offering|counter|propose|trade|give)(?: with)?:? (?P<gives>{_BUNDLE})"
    rf"(?:in exchange |in return )?for (?P<gets>{_BUNDLE})"
)


def read_compound(text: str, options: Options, legal: Collection[int]) -> list[int]:
    """The actions of the deal in a lower-case text, or none if it holds no deal to be opened."""
    drafting = any(action in legal for action in Actions.REQUEST.actions)
    found = [*_DEAL.finditer(text := " ".join(text.split()))]
    deals = {(each["gives"], each["gets"]) for each in found}
    if not deals or drafting or "bank" in text or not _OPENING.fullmatch(text, 0, found[0].start()):
        return []
    if len(deals) > 1:
        raise AstrozooError("It names more than one deal. Name just one.")
    gives, gets = (_resources(bundle, options.max_trade_cards) for bundle in deals.pop())
    return _naming(gives, gets, options.max_trade_cards)


def _naming(gives: list[int], gets: list[int], most: int) -> list[int]:
    # The last card that may be asked for puts the deal to the table by itself.
    close = [int(Actions.PROPOSE)] * (len(gets) < most)
    return [Actions.OFFER + each for each in gives] + [Actions.REQUEST + n for n in gets] + close


def _resources(bundle: str, most: int) -> list[int]:
    stems = [name.removesuffix("s") for name in RESOURCE_NAMES]
    cards = [
        (stems.index(name.removesuffix("s")), _COUNTS[count] if count in _COUNTS else int(count))
        for count, name in _CARDS.findall(bundle)
    ]
    if not 1 <= sum(count for _, count in cards) <= most:
        raise AstrozooError(f"Each side of a deal has from 1 to {most} cards.")
    return [resource for resource, count in cards for _ in range(count)]


def draft(state: State, seat: int, picks: Sequence[int]) -> Draft | None:
    """The offer or counter-offer that holds these `OFFER` and `REQUEST` actions, in any order."""
    hand, most = state.players[seat].hand, state.options.max_trade_cards
    may_open = state.phase == Phase.MAIN and state.turn.offers < state.options.max_offers
    if not (may_open or state.phase == Phase.REPLY) or not total(hand):
        return None
    blocks = Actions.OFFER, Actions.REQUEST
    gives, gets = ([picks.count(action) for action in block.actions] for block in blocks)

    def parts(
        block: Actions, own: list[int], other: list[int], stock: Sequence[int]
    ) -> list[DraftPart]:
        """List what one side can hold: so many cards, and no resource of the other side."""
        room = most - sum(own)
        return [
            DraftPart(block + n, name, 0 if other[n] else min(stock[n], own[n] + room))
            for n, name in enumerate(RESOURCE_NAMES)
        ]

    rows = {
        "You give": parts(Actions.OFFER, gives, gets, list(hand)),
        "You get": parts(Actions.REQUEST, gets, gives, [most] * len(gets)),
    }
    offer, active = state.talks.deals[state.active], seat_name(state.active)
    if may_open:
        unsent = Draft(
            "offer a deal to your rivals",
            rows,
            "",
            [],
            "Offer it to your rivals",
            _with_bank(gives, gets),
        )
    else:
        unsent = Draft("counter", rows, "", [], f"Send it to {active}")
    if not (any(gives) and any(gets)):
        whom = "your rivals, not the bank" if may_open else active
        words = f"This deal is with {whom}. Put at least 1 card on each side, and at most {most}."
        return unsent._replace(words=words)
    if (gives, gets) == (list(offer.gets), list(offer.gives)):
        return unsent._replace(words="That is the offer itself. Drop this draft, and accept it.")
    cost = (
        f"to your rivals, using 1 of the {state.options.max_offers - state.turn.offers} offers left"
    )
    deal = f"{cards_words(gives)} for {cards_words(gets)}"
    words = f"offer {deal}: {cost}" if may_open else f"counter with {deal}: binding, if it is taken"
    named = ([n for n, count in enumerate(side) for _ in range(count)] for side in (gives, gets))
    return unsent._replace(words=words, actions=_naming(next(named), next(named), most))


def _with_bank(gives: list[int], gets: list[int]) -> list[int]:
    """The trades with the bank that get a wanted card, for any that is offered so far."""
    pairs = enumerate(zip(BANK_PAYS, BANK_GETS, strict=True))
    return [
        Actions.BANK + pair
        for pair, (paid, got) in pairs
        if gets[got] and (gives[paid] or not any(gives))
    ]
