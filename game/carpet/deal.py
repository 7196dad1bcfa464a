"""Dealing the Rescue cards. The caller shuffles: the rules draw nothing themselves."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from game.carpet.state import COPIES_OF_A_CARD, SCENES
from game.errors import RuleError

USUAL_HAND = 4


def deck(without: Iterable[int] = ()) -> list[int]:
    """The cards in the box, less any that are lost or already held."""
    whole = Counter(dict.fromkeys(SCENES, COPIES_OF_A_CARD))
    return sorted((whole - Counter(without)).elements())


def equal_hand_sizes(player_count: int, deck_size: int) -> range:
    """From the usual four cards (fewer if too many are lost) to the most that go round."""
    most = deck_size // player_count
    return range(min(USUAL_HAND, most), most + 1)


def deal(shuffled: Sequence[int], sizes: Sequence[int]) -> list[list[int]]:
    if sum(sizes) > len(shuffled):
        raise RuleError(f"{sum(sizes)} cards are wanted of {len(shuffled)}; deal smaller hands")
    cards = iter(shuffled)
    return [sorted(islice(cards, size)) for size in sizes]
