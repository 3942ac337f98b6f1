"""Reads a whole deal, such as "offer 2 ore for 1 fuel", as the actions that name it (SF-25)."""

import re
from collections.abc import Collection

from ...utils.errors import AstrozooError
from ..actions import Actions
from ..components import RESOURCE_NAMES
from ..options import Options

COMPOUND_HELP = (
    'Name a whole deal with other players in one move, as in "offer 2 ore and 1 food for 1 fuel". '
    "You must hold the cards that you offer, and no resource may be on both sides. A counter-offer "
    "is written the same way, and must differ from the offer."
)
_COUNTS = {"": 1, "a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_NAMES = "|".join(f"{name.removesuffix('s')}s?" for name in RESOURCE_NAMES)
_CARDS = re.compile(rf"(?:(\d{{1,6}}|{'|'.join(filter(None, _COUNTS))}) ?)?({_NAMES})\b")
_BUNDLE = rf"(?:{_CARDS.pattern}(?: cards?)?(?:,? and |, ?| ?[+&] ?| )?)+"
_DEAL = re.compile(
    rf"\b(?:offer|offering|counter|propose|trade|give)(?: with)?:? (?P<gives>{_BUNDLE})"
    rf"(?:in exchange |in return )?for (?P<gets>{_BUNDLE})"
)


def read_compound(text: str, options: Options, legal: Collection[int]) -> list[int]:
    """The actions of the deal in a lower-case text, or none if it holds no deal to be opened."""
    drafting = any(action in legal for action in Actions.REQUEST.actions)
    deals = {(each["gives"], each["gets"]) for each in _DEAL.finditer(" ".join(text.split()))}
    if not deals or drafting or "bank" in text:
        return []
    if len(deals) > 1:
        raise AstrozooError("It names more than one deal. Name just one.")
    gives, gets = (_resources(bundle, options.max_trade_cards) for bundle in deals.pop())
    # The last card that may be asked for puts the deal to the table by itself.
    close = [int(Actions.PROPOSE)] * (len(gets) < options.max_trade_cards)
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
