"""Matches many wildcard patterns against many names at once.

A set of names is an integer with a bit for each, so one step of a pattern tests every name.
"""

import itertools
import operator
import re
from collections import defaultdict
from fnmatch import fnmatchcase
from functools import lru_cache, reduce
from typing import Iterable, Iterator

# One character or character class, with the "*" before it, if any.
TOKEN = re.compile(r"\*?(?:\[!?\]?[^\]\[]*\]|.)", re.DOTALL)
END_OF_NAME = "\0"

# For each position, the names whose characters before it match the pattern so far.
State = list[tuple[int, int]]


def has_wildcard(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern


def get_bit_indices(bits: int) -> Iterator[int]:
    while bits:
        index = bits.bit_length() - 1
        yield index
        bits ^= 1 << index


def split_pattern(pattern: str) -> list[str]:
    body = re.sub(r"\*\*+", "*", pattern)
    return TOKEN.findall(body[:-1] if body.endswith("*") else body + END_OF_NAME)


def match_patterns(patterns: Iterable[str], names: list[str]) -> dict[str, int]:
    """Returns the set of names that each pattern matches, with the syntax of fnmatch."""
    position_count = max(map(len, names), default=0) + 2
    names_by_character: dict[str, list[int]] = defaultdict(lambda: [0] * position_count)
    for index, name in enumerate(names):
        for position, character in enumerate(name + END_OF_NAME):
            names_by_character[character][position] |= 1 << index

    @lru_cache(maxsize=256)
    def get_names_by_position(token: str) -> list[int]:
        accepted = [bits for character, bits in names_by_character.items()
                    if character == token or (character != END_OF_NAME
                                              and fnmatchcase(character, token))]
        return [reduce(operator.or_, column) for column in zip([0] * position_count, *accepted)]

    def advance(state: State, token: str) -> State:
        accepted = get_names_by_position(token.removeprefix("*"))
        if not token.startswith("*"):
            return [(position + 1, remaining) for position, bits in state
                    if (remaining := bits & accepted[position])]
        # After a "*", a name's earliest position stands for all of its later ones.
        by_position, reached, next_state = dict(state), 0, []
        for position in range(state[0][0], position_count - 1):
            if position in by_position:
                reached |= by_position[position]
            if accepted[position] and (remaining := reached & accepted[position]):
                next_state.append((position + 1, remaining))
        return next_state

    # In sorted order, a pattern reuses the states of the prefix that it shares with the last.
    matches = {}
    states = [[(0, (1 << len(names)) - 1)]]
    applied: list[str] = []
    for pattern in sorted(set(patterns)):
        tokens = split_pattern(pattern)
        shared_token_count = sum(itertools.takewhile(bool, map(operator.eq, tokens, applied)))
        del states[shared_token_count + 1:], applied[shared_token_count:]
        for token in tokens[shared_token_count:]:
            if not states[-1]:
                break
            states.append(advance(states[-1], token))
            applied.append(token)
        matches[pattern] = reduce(operator.or_, (bits for _, bits in states[-1]), 0)
    return matches
