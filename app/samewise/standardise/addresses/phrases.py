"""Finds the names of places among an address's tokens. A name may have several words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Bools, Ints, find
from samewise.core.columns import TextColumn
from samewise.standardise.addresses.classes import EndingClass, StreetClass
from samewise.standardise.tokens import Letters, Tokens, places_in

_REST_OF_NAME = ord(EndingClass.REST_OF_NAME)
_TYPES = (StreetClass.STREET_TYPE, StreetClass.ST, StreetClass.WEAK_TYPE, StreetClass.COURT)
_IS_STREET_TYPE = np.isin(np.arange(256), [ord(street_class) for street_class in _TYPES])


class PhraseTrie:
    """Finds the longest listed phrase that starts at each token, for all tokens at once.

    The states of the trie are numbers. The state after a phrase's first word is that word's index
    in `words`, and longer beginnings are numbered on from there. An edge is held as one number,
    `state * width + index of the next word`, in a sorted array.
    """

    def __init__(self, phrases: Mapping[str, EndingClass], first_words: Sequence[str]) -> None:
        """Build the trie. `words` starts with `first_words`, so a caller can share the look-up."""
        words = dict.fromkeys([*first_words, *" ".join(phrases).split()])
        index_of_word = {word: index for index, word in enumerate(words)}
        self.words = pa.array(list(words), pa.string())
        # The one index more is that of every word that is not listed.
        self._width = len(words) + 1

        state_after: dict[int, int] = {}
        class_of_state = {}
        for phrase, phrase_class in phrases.items():
            first, *rest = phrase.split()
            state = index_of_word[first]
            for word in rest:
                edge = state * self._width + index_of_word[word]
                state = state_after.setdefault(edge, self._width + len(state_after))
            class_of_state[state] = ord(phrase_class)

        edges = sorted(state_after)
        self._edges = np.array(edges, np.int64)
        self._state_after = np.array([state_after[edge] for edge in edges], np.int64)
        self._class_of_state = np.zeros(self._width + len(edges), np.uint8)
        self._class_of_state[list(class_of_state)] = list(class_of_state.values())
        self._starts_phrase = self._class_of_state != 0
        self._starts_phrase[self._edges // self._width] = True

    def mark(self, tokens: Tokens, word_indexes: Ints, classes: Letters) -> None:
        """Write the class of each phrase into `classes`.

        `word_indexes` gives the index in `words` of each of the tokens' words, or -1.
        """
        word_indexes = word_indexes % self._width
        starts = np.flatnonzero(self._starts_phrase.take(word_indexes).take(tokens.codes))
        if not len(starts):
            return
        phrase_classes, lengths = self._longest_phrases(tokens, word_indexes, starts)
        found = phrase_classes != 0
        _mark_names(classes, starts[found], lengths[found], phrase_classes[found])

    def _longest_phrases(
        self, tokens: Tokens, word_indexes: Ints, starts: Ints
    ) -> tuple[Letters, Ints]:
        """Return the class (0 for none) and the length of the longest phrase at each start."""
        states = word_indexes.take(tokens.codes.take(starts)).astype(np.int64)
        tokens_left = tokens.offsets.take(tokens.rows.take(starts) + 1) - starts
        classes = self._class_of_state.take(states)
        lengths = np.ones(len(starts), np.intp)

        # Each round follows one more word from every start that is still within the trie.
        active = np.arange(len(starts))
        length = 1
        while len(active):
            active = active[tokens_left.take(active) > length]
            next_words = word_indexes.take(tokens.codes.take(starts.take(active) + length))
            edges, found = find(self._edges, states.take(active) * self._width + next_words)
            active = active[found]
            length += 1
            states[active] = self._state_after.take(edges[found])

            complete = active[self._class_of_state.take(states.take(active)) != 0]
            classes[complete] = self._class_of_state.take(states.take(complete))
            lengths[complete] = length
        return classes, lengths


def mark_repeated_towns(
    tokens: Tokens, towns: TextColumn, ending_classes: Letters, street_classes: Letters
) -> None:
    """Mark in `ending_classes` where a row's lines repeat the town that its town column gives."""
    town_tokens = Tokens.split(towns.values)
    # The words of the towns, as codes of the lines' words. The last entry serves a blank town.
    town_words = np.append(places_in(town_tokens.words, tokens.words).take(town_tokens.codes), -1)
    first_words = town_words.take(town_tokens.offsets[:-1])
    first_words = np.where(town_tokens.counts, first_words, -1).astype(np.int32)
    starts = np.flatnonzero(tokens.codes == first_words.take(towns.codes).repeat(tokens.counts))
    if not len(starts):
        return

    rows = tokens.rows.take(starts)
    town_codes = towns.codes.take(rows)
    town_starts = town_tokens.offsets.take(town_codes)
    lengths = town_tokens.counts.take(town_codes)
    tokens_left = tokens.offsets.take(rows + 1) - starts

    is_town: Bools = lengths <= tokens_left
    for step in range(1, lengths.max()):
        in_line = tokens.codes.take(starts + step, mode="clip")
        in_town = town_words.take(town_starts + step, mode="clip")
        is_town &= (lengths <= step) | (in_line == in_town)

    # The town must not be the start or the end of a longer name.
    is_town &= ending_classes.take(starts) != _REST_OF_NAME
    class_after = ending_classes.take(starts + lengths, mode="clip")
    is_town &= (lengths >= tokens_left) | (class_after != _REST_OF_NAME)

    # In the town of Grove, the end of 8 ELM GROVE is still a street type.
    ends_in_type = _IS_STREET_TYPE.take(street_classes.take(starts + lengths - 1, mode="clip"))
    class_before = street_classes.take(starts - 1, mode="clip")
    starts_segment = (class_before == ord(StreetClass.COMMA)) | (
        starts == tokens.offsets.take(rows)
    )
    is_town &= ~ends_in_type | _IS_STREET_TYPE.take(class_before) | starts_segment

    _mark_names(ending_classes, starts[is_town], lengths[is_town], ord(EndingClass.REPEATED_TOWN))


def _mark_names(classes: Letters, starts: Ints, lengths: Ints, first_class: Letters | int) -> None:
    """Mark the first and the later tokens of names. Of two that overlap, the earlier wins."""
    classes[starts] = first_class
    for step in range(1, lengths.max(initial=1)):
        classes[starts[lengths > step] + step] = _REST_OF_NAME
