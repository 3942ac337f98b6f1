"""Chance: counter-based generators that live inside the state.

A draw is a hash of the stream's key and its count. Each purpose and seat has a stream of its own,
so one different move does not shift all later luck.
"""

import hashlib
from typing import Any

import numpy as np

from .actions import Mask
from .compiler import CHUNK, count_bits, lowest_bit, multiply_add, nonzero_bits, raw, room, rule
from .helpers import total
from .records import INT64_MAX, INT64_MIN, Array, Record, field, table

# SplitMix64's constants, as signed numbers.
_GAMMA = 0x9E3779B97F4A7C15 - 2**64
_FIRST = 0xBF58476D1CE4E5B9 - 2**64
_SECOND = 0x94D049BB133111EB - 2**64


class Stream(Record):
    """One generator."""

    key: int = field("a hash of the seed, the episode and the purpose", INT64_MIN, INT64_MAX)
    count: int = field("draws so far", INT64_MIN, INT64_MAX)


@rule
def _fold(bits: int, shift: int) -> int:
    return bits ^ ((bits >> shift) & ((1 << (64 - shift)) - 1))


@rule
def _scramble(bits: int) -> int:
    bits = multiply_add(_fold(bits, 30), _FIRST, 0)
    return _fold(multiply_add(_fold(bits, 27), _SECOND, 0), 31)


@rule
def mix(key: int, value: int) -> int:
    """A 64-bit hash of a key and one more number."""
    return _scramble(multiply_add(value, _GAMMA, _scramble(multiply_add(1, _GAMMA, key))))


@rule
def draw_bits(stream: Stream) -> int:
    """The next 64 random bits."""
    stream.count = multiply_add(1, stream.count, 1)
    return _scramble(multiply_add(stream.count, _GAMMA, stream.key))


@rule
def _scale(bits: int, limit: int) -> int:
    return (((bits >> 24) & (2**40 - 1)) * limit) >> 40


@rule
def below(stream: Stream, limit: int) -> int:
    """A uniform integer from 0 to `limit - 1`, for a limit under 2**23."""
    return _scale(draw_bits(stream), limit)


@rule
def nth_below(key: int, count: int, limit: int) -> int:
    """What `below` gives as a stream's draw of this number, without the stream."""
    return _scale(_scramble(multiply_add(count, _GAMMA, key)), limit)


@rule
def uniform(stream: Stream) -> float:
    """A uniform number from 0 up to 1."""
    return (draw_bits(stream) & (2**53 - 1)) / 2**53


@rule
def habit(stream: Stream, topic: int, limit: int) -> int:
    """Like `below`, but the same at every call: a bot's way to hold to a choice for a game."""
    return _scale(mix(stream.key, topic), limit)


@rule
def pick_weighted(stream: Stream, counts: Array[int]) -> int:
    """The kind of a card drawn from a deck held as counts, which must not be empty."""
    card = below(stream, total(counts))
    kind = 0
    while card >= counts[kind]:
        card -= int(counts[kind])
        kind += 1
    return kind


@rule
def pick_member(stream: Stream, members: int) -> int:
    """A uniform member of a bit set, which must not be empty."""
    for _ in range(below(stream, count_bits(members))):
        members &= members - 1
    return lowest_bit(members)


@rule
def seed_streams(luck: Record, key: int) -> None:
    """Start every stream of a record that holds nothing but streams."""
    words = raw(luck, np.int64)
    for stream in range(len(words) // 2):
        words[2 * stream] = mix(key, stream)
        words[2 * stream + 1] = 0


def derive_seed(seed: int, purpose: str) -> int:
    """A seed for one purpose. Nearby seeds, and different purposes, share no deals."""
    text = f"{purpose}:{seed % 2**64}".encode()
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), "little")


_WORD = 2 * CHUNK
_NTH_OF_BYTE = table(
    [np.argsort([~byte >> n & 1 for n in range(8)], stable=True) for byte in range(256)], np.int8
)


@rule
def _legal_from(mask: Mask, start: int) -> int:
    """The set of legal actions among `_WORD` of them, or among as many as there are."""
    if start + _WORD <= len(mask):
        return nonzero_bits(mask, start) | nonzero_bits(mask, start + CHUNK) << CHUNK
    actions = 0
    if len(mask) < CHUNK:
        for action in range(len(mask)):
            actions |= int(mask[action] != 0) << action
        return actions
    for offset in range(0, _WORD, CHUNK):
        first = min(start + offset, len(mask) - CHUNK)
        actions |= nonzero_bits(mask, first) >> (start + offset - first) << offset
    return actions


@rule
def count_legal(mask: Mask) -> int:
    """The number of legal actions."""
    count = 0
    for start in range(0, len(mask), _WORD):
        count += count_bits(_legal_from(mask, start))
    return count


@rule
def nth_legal(mask: Mask, skip: int) -> int:
    """The legal action that has `skip` others before it, or 0 if there is none.

    No branch depends on the mask, since a random pick would defeat the processor's guesses.
    """
    first, members, within = 0, 1, 0
    for start in range(0, len(mask), _WORD):
        word = _legal_from(mask, start)
        here = (skip >= 0) & (skip < count_bits(word))
        first += start * here
        members += (word - 1) * here
        within += skip * here
        skip -= count_bits(word)
    return first + _nth_of_word(members, within)


@rule
def _nth_of_word(members: int, skip: int) -> int:
    first = 0
    for half in (_WORD // 2, _WORD // 4):
        earlier = count_bits((members >> first) & ((1 << half) - 1))
        first += half * (skip >= earlier)
        skip -= earlier * (skip >= earlier)
    return first + _NTH_OF_BYTE[(members >> first) & 255, skip]


@rule
def pick_legal(stream: Stream, mask: Mask) -> int:
    """A uniform legal action."""
    return nth_legal(mask, below(stream, count_legal(mask)))


@rule
def pick_each(first: int, stop: int, masks: Any, key: int, actions: Any) -> int:
    """Write a uniform legal action for each of some masks, as a kernel that threads share."""
    if masks.shape[1] <= _WORD:
        for row in range(first, stop):
            word = max(_legal_from(masks[row], 0), 1)
            actions[row] = _nth_of_word(word, nth_below(key, row, count_bits(word)))
    else:
        count = -(-masks.shape[1] // _WORD)
        words, before = raw(room(4 * count), np.int64), room(count)
        for row in range(first, stop):
            legal, place = 0, 0
            for index in range(count):
                words[index], before[index] = _legal_from(masks[row], index * _WORD), legal
                legal += count_bits(words[index])
            skip = nth_below(key, row, legal)
            for index in range(1, count):
                place += before[index] <= skip
            action = place * _WORD + _nth_of_word(max(words[place], 1), skip - before[place])
            actions[row] = action if legal else 0
    return 0
