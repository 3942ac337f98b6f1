"""Counting cards: what a seat's history says about its rivals' hands and the supply deck (SF-64).

The state holds only the cards that the whole table is sure of. A seat that has watched the game
knows more: the cards that it stole and lost, and that a card from the bank is not in the deck.

It keeps weighted *hypotheses*, each naming some of every rival's cards. A rival's other cards are
*blanks*: they came from the supply deck and have never been shown, so they are a uniform deal from
the deck and the blanks together. A theft splits a hypothesis by the card that it may have moved.
A payment or an offer names blanks, and ends each hypothesis that cannot afford it.
"""

from typing import Any

from ..core import Array, Record, Stream, assign, field, rule, scratch, seat_after, total, uniform
from ..core.compiler import on_stack
from ..core.log import ACTOR, FACTS, KIND
from ..core.records import INT64_MAX
from ..core.rng import mix
from .components import CARDS_EACH, COST, RESOURCES, SEATS, Resource
from .events import Events
from .programs import Op
from .resample import redeal_cards
from .state import State

# Past this many hypotheses the lightest are thinned out. A theft can split each of them six ways.
_KEPT = 256
_ROOM, _SLOTS = (RESOURCES + 1) * (_KEPT + 1), 4096
# A hypothesis is one number, with four bits for each *pile*: one rival's cards of one resource.
_RIVALS, _BITS, _FULL = SEATS - 1, 4, 15
_PILES, _VIEWER, _ANY = _RIVALS * RESOURCES, -1, -1


class Hypotheses(Record):
    count: int = field("how many there are", 0, _KEPT + 1)
    named: Array[int] = field("the cards that each names", 0, INT64_MAX, _KEPT + 2)
    weights: Array[float] = field("how likely each is", shape=_KEPT + 2)


class Branches(Record):
    """The hypotheses into which others are being split."""

    count: int = field("how many there are", 0, _ROOM)
    named: Array[int] = field("the cards that each names", 0, INT64_MAX, _ROOM)
    weights: Array[float] = field("how likely each is", shape=_ROOM)
    slots: Array[int] = field("a hash table of their places, plus 1", 0, _ROOM, _SLOTS)


_BRANCHES = Branches.dtype


class Beliefs(Record):
    """Rivals are counted leftwards from the viewer, from 0."""

    sizes: Array[int] = field("each rival's hand size", 0, RESOURCES * CARDS_EACH, _RIVALS)
    unseen: Array[int] = field("cards in rivals' hands or the deck", 0, CARDS_EACH, RESOURCES)
    sure: Array[int] = field("by pile, the cards that are certain", 0, CARDS_EACH, _PILES)
    taken: Array[int] = field("cards that a pirate's swap may confiscate", 0, 127, RESOURCES)
    now: Hypotheses = field("the hypotheses")
    is_mixed: int = field("a theft or a new deck has come; until then all unsure cards are blanks")
    luck: Stream = field("decides which light hypotheses are thinned out")


@rule
def witness(beliefs: Beliefs, start: State, seat: int, events: Any) -> None:
    """Add a seat's next events to what it has made of those since `start`."""
    if not beliefs.now.count:
        _begin(beliefs, start, seat)
    for row in range(len(events)):
        _witness(beliefs, start, seat, events[row], beliefs.luck)
        if events[row, KIND] == Events.THEFT or events[row, KIND] == Events.SUPPLY:
            beliefs.is_mixed = 1


@rule
def recall(beliefs: Beliefs, seat: int, worlds: Any, stream: Stream) -> None:
    """Deal the cards of some resampled worlds again, by a copy of a seat's beliefs."""
    if beliefs.is_mixed:
        stream.count = beliefs.luck.count
        _conclude(beliefs, worlds[0], seat)
        for copy in range(len(worlds)):
            _deal(beliefs, worlds[copy], seat, stream)


@rule
def _begin(beliefs: Beliefs, start: State, viewer: int) -> None:
    assign(beliefs.unseen, start.supply)
    for rival in range(start.seats - 1):
        player = start.players[seat_after(start, viewer, rival + 1)]
        beliefs.sizes[rival] = total(player.hand)
        for resource in range(RESOURCES):
            beliefs.unseen[resource] += player.hand[resource]
            beliefs.sure[rival * RESOURCES + resource] = player.known[resource]
    _keep_only_the_sure(beliefs)


@rule
def _keep_only_the_sure(beliefs: Beliefs) -> None:
    """Begin again from certainties, as when the true hypothesis has been thinned out."""
    now = beliefs.now
    now.count, now.named[0], now.weights[0] = 1, 0, 1.0
    for pile in range(_PILES):
        now.named[0] |= min(beliefs.sure[pile], _FULL) << _BITS * pile


@rule
def _witness(beliefs: Beliefs, state: State, viewer: int, event: Any, stream: Stream) -> None:
    kind, facts = event[KIND], event[FACTS:]
    rival = seat_after(state, event[ACTOR], -viewer) - 1
    if kind == Events.GAIN:
        _change(beliefs, rival, facts[0], facts[1])
        beliefs.taken[facts[0]] = min(beliefs.taken[facts[0]] + facts[1], 127)
    elif kind == Events.BANK:
        _change(beliefs, rival, facts[0], -facts[1])
    elif kind == Events.DISCARD or kind == Events.PAY:
        _change(beliefs, rival, facts[0], -1)
    elif kind == Events.BUY_FAME:
        _change(beliefs, rival, Resource.GOODS, -1)
    elif kind == Events.BUY:
        for resource in range(RESOURCES):
            _change(beliefs, rival, resource, -COST[facts[0], resource])
    elif kind == Events.ENCOUNTER_LINE and facts[1] == Op.TAKE_OTHER:
        beliefs.taken[:] = 0
    elif kind == Events.ENCOUNTER_LINE and facts[1] == Op.CONFISCATE:
        for resource in range(RESOURCES):
            _change(beliefs, rival, resource, -beliefs.taken[resource])
    elif kind == Events.OFFER or kind == Events.COUNTER or kind == Events.ACCEPT:
        for resource in range(RESOURCES):
            _show(beliefs, rival, resource, facts[resource])
    elif kind == Events.DEAL:
        _exchange(beliefs, rival, seat_after(state, facts[0], -viewer) - 1, facts[1:])
    elif kind == Events.DRAW and rival != _VIEWER:
        beliefs.sizes[rival] += 1
    elif kind == Events.DRAWN_CARD:
        for each in range(beliefs.now.count):
            beliefs.now.weights[each] *= _blank_odds(beliefs, beliefs.now.named[each], facts[0])
        beliefs.unseen[facts[0]] -= 1
        _thin(beliefs, beliefs.now, stream)
    elif kind == Events.SUPPLY:
        _name_all_blanks(beliefs, stream)
        for resource in range(RESOURCES):
            beliefs.unseen[resource] += facts[resource]
    elif kind == Events.THEFT or kind == Events.STOLEN_CARD:
        victim = seat_after(state, facts[0], -viewer) - 1
        if kind == Events.STOLEN_CARD and victim == _VIEWER:
            _change(beliefs, rival, facts[1], 1)
        elif kind == Events.STOLEN_CARD or (rival != _VIEWER and victim != _VIEWER):
            _steal(beliefs, rival, victim, facts[1] if rival == _VIEWER else _ANY, stream)


@rule
def _held(named: int, rival: int, resource: int) -> int:
    return named >> _BITS * (rival * RESOURCES + resource) & _FULL


@rule
def _with(named: int, rival: int, resource: int, count: int) -> int:
    """A hypothesis with more or fewer cards in a pile. What does not fit there becomes blanks."""
    held = _held(named, rival, resource)
    change = min(max(held + count, 0), _FULL) - held
    return named + (change << _BITS * (rival * RESOURCES + resource))


@rule
def _blanks(beliefs: Beliefs, named: int, rival: int) -> int:
    blanks = beliefs.sizes[rival]
    for resource in range(RESOURCES):
        blanks -= _held(named, rival, resource)
    return blanks


@rule
def _unnamed(beliefs: Beliefs, named: int, resource: int) -> int:
    """The cards of a resource among the blanks and the deck."""
    cards = beliefs.unseen[resource]
    for rival in range(_RIVALS):
        cards -= _held(named, rival, resource)
    return cards


@rule
def _blank_odds(beliefs: Beliefs, named: int, resource: int) -> float:
    """The chance that one blank, or the top card of the deck, is of a resource."""
    cards = 0
    for each in range(RESOURCES):
        cards += _unnamed(beliefs, named, each)
    return max(_unnamed(beliefs, named, resource), 0) / max(cards, 1)


@rule
def _show(beliefs: Beliefs, rival: int, resource: int, count: int) -> None:
    """A rival turns out to hold at least so many cards of a resource."""
    pile, now, kept = rival * RESOURCES + resource, beliefs.now, 0
    if rival == _VIEWER or count <= beliefs.sure[pile]:
        return
    beliefs.sure[pile] = count
    for each in range(now.count):
        named, weight = now.named[each], now.weights[each]
        for _ in range(min(count, _FULL) - _held(named, rival, resource)):
            misses = 1.0 - _blank_odds(beliefs, named, resource)
            weight *= 1.0 - misses ** max(_blanks(beliefs, named, rival), 0)
            named = _with(named, rival, resource, 1)
        now.named[kept], now.weights[kept] = named, weight
        kept += weight > 0
    now.count = kept
    if not kept:
        _keep_only_the_sure(beliefs)


@rule
def _change(beliefs: Beliefs, rival: int, resource: int, count: int) -> None:
    """A rival gains or loses cards in view of the viewer."""
    if rival != _VIEWER and count:
        _show(beliefs, rival, resource, -count)
        beliefs.sizes[rival] += count
        beliefs.unseen[resource] += count
        beliefs.sure[rival * RESOURCES + resource] += count
        for each in range(beliefs.now.count):
            beliefs.now.named[each] = _with(beliefs.now.named[each], rival, resource, count)


@rule
def _exchange(beliefs: Beliefs, rival: int, partner: int, deal: Any) -> None:
    """`deal` holds the cards that the first gives, then those that it gets."""
    for resource in range(RESOURCES):
        _change(beliefs, rival, resource, -deal[resource])
        _change(beliefs, partner, resource, -deal[RESOURCES + resource])
    for resource in range(RESOURCES):
        _change(beliefs, partner, resource, deal[resource])
        _change(beliefs, rival, resource, deal[RESOURCES + resource])


@rule
def _steal(beliefs: Beliefs, thief: int, victim: int, seen: int, stream: Stream) -> None:
    """A random card leaves a rival's hand. The viewer has `seen` it if it is the thief."""
    split = on_stack(_BRANCHES)
    for each in range(beliefs.now.count):
        named, weight = beliefs.now.named[each], beliefs.now.weights[each]
        odds = 1.0 if seen == _ANY else _blank_odds(beliefs, named, seen)
        _branch(split, named, weight * odds * _blanks(beliefs, named, victim))
        for resource in range(RESOURCES):
            after = _with(named, victim, resource, -1)
            if seen == _ANY:
                after = _with(after, thief, resource, 1)
            if seen in (_ANY, resource):
                _branch(split, after, weight * _held(named, victim, resource))
    beliefs.sizes[victim] -= 1
    if seen == _ANY:
        beliefs.sizes[thief] += 1
    else:
        beliefs.unseen[seen] -= 1
    for resource in range(RESOURCES):
        pile = victim * RESOURCES + resource
        beliefs.sure[pile] -= beliefs.sure[pile] > 0 and seen in (_ANY, resource)
    _take_branches(beliefs, split, stream)


@rule
def _name_all_blanks(beliefs: Beliefs, stream: Stream) -> None:
    """The old deck is used up, and its cards must not mix with those of the new one."""
    split = on_stack(_BRANCHES)
    for rival in range(_RIVALS):
        most = 0
        for each in range(beliefs.now.count):
            most = max(most, _blanks(beliefs, beliefs.now.named[each], rival))
        for _ in range(most):
            for each in range(beliefs.now.count):
                named, weight = beliefs.now.named[each], beliefs.now.weights[each]
                if not _blanks(beliefs, named, rival):
                    _branch(split, named, weight)
                    continue
                for resource in range(RESOURCES):
                    odds = _blank_odds(beliefs, named, resource)
                    _branch(split, _with(named, rival, resource, 1), weight * odds)
            _take_branches(beliefs, split, stream)


@rule
def _branch(split: Branches, named: int, weight: float) -> None:
    """Add a hypothesis to those being split off, merged with any that names the same cards."""
    if weight <= 0:
        return
    slot = mix(named, 0) & _SLOTS - 1
    while split.slots[slot] and split.named[split.slots[slot] - 1] != named:
        slot = slot + 1 & _SLOTS - 1
    if not split.slots[slot]:
        split.named[split.count], split.weights[split.count] = named, 0.0
        split.count += 1
        split.slots[slot] = split.count
    split.weights[split.slots[slot] - 1] += weight


@rule
def _take_branches(beliefs: Beliefs, split: Branches, stream: Stream) -> None:
    _thin(beliefs, split, stream)
    split.count = 0
    split.slots[:] = 0


@rule
def _thin(beliefs: Beliefs, found: Any, stream: Stream) -> None:
    """Believe the `found` hypotheses, whose weights are scaled to sum to 1.

    If there are too many, light ones are kept in proportion.
    """
    now, whole, kept = beliefs.now, 0.0, 0
    for each in range(found.count):
        whole += found.weights[each]
    least = 1 / _KEPT if found.count > _KEPT else 0.0
    due = least * uniform(stream)
    for each in range(found.count if whole > 0 else 0):
        weight = found.weights[each] / whole
        if weight < least:
            due += weight
            weight = least if due >= least else 0.0
            due -= weight
        now.named[kept], now.weights[kept] = found.named[each], weight
        kept += weight > 0
    now.count = kept
    if not kept:
        _keep_only_the_sure(beliefs)


@rule
def _conclude(beliefs: Beliefs, state: State, viewer: int) -> None:
    """Take in an offer that is still being named, and leave running totals in the weights."""
    for rival in range(state.seats - 1):
        known = state.players[seat_after(state, viewer, rival + 1)].known
        for resource in range(RESOURCES):
            _show(beliefs, rival, resource, known[resource])
    now, whole = beliefs.now, 0.0
    for each in range(now.count):
        whole += now.weights[each] * _can_be_dealt(beliefs, now.named[each], state)
        now.weights[each] = whole
    if whole <= 0:
        _keep_only_the_sure(beliefs)


@rule
def _floor(beliefs: Beliefs, named: int, rival: int, resource: int) -> int:
    return max(_held(named, rival, resource), beliefs.sure[rival * RESOURCES + resource])


@rule
def _can_be_dealt(beliefs: Beliefs, named: int, state: State) -> bool:
    """Only a history that begins in mid-game, or begins again, can make a hypothesis that fails."""
    deck = 0
    for resource in range(RESOURCES):
        left = beliefs.unseen[resource]
        for rival in range(_RIVALS):
            left -= _floor(beliefs, named, rival, resource)
        if left < 0:
            return False
        deck += min(left, state.shuffled[resource])
    for rival in range(_RIVALS):
        room = beliefs.sizes[rival]
        for resource in range(RESOURCES):
            room -= _floor(beliefs, named, rival, resource)
        if room < 0:
            return False
    return deck >= total(state.supply)


@rule
def _deal(beliefs: Beliefs, world: State, viewer: int, stream: Stream) -> None:
    """Draw a hypothesis, and deal the blanks as if the table knew the cards that it names."""
    now, each, public = beliefs.now, 0, scratch(_PILES)
    draw = uniform(stream) * now.weights[now.count - 1]
    while each < now.count - 1 and now.weights[each] <= draw:
        each += 1
    for pile in range((world.seats - 1) * RESOURCES):
        rival, resource = divmod(pile, RESOURCES)
        known = world.players[seat_after(world, viewer, rival + 1)].known
        public[pile], known[resource] = (
            known[resource],
            _floor(beliefs, now.named[each], rival, resource),
        )
    redeal_cards(world, viewer, stream)
    for pile in range((world.seats - 1) * RESOURCES):
        rival, resource = divmod(pile, RESOURCES)
        world.players[seat_after(world, viewer, rival + 1)].known[resource] = public[pile]
