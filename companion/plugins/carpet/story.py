"""Magic Carpet in words: each move, how near anyone is to winning, and what each did well."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from companion.play import telling
from companion.play.match import Match, Played
from companion.play.plugin import Manner
from companion.plugins.carpet.riders import who_stays
from companion.wording import BRIEF, Either, Phrase, Words, say
from game.carpet import Landing, State
from game.carpet.moves import SIDES, Side
from game.engine import Event, present

EVIDENT = ("lamp_genie", "took_genie"), ("lamp_give", "gave")
COUNTED = ("rescued", "gave", "took_genie", "wished_card", "landed", "stayed_aboard")


def ridden(state: State) -> list[Side]:
    return [side for side in SIDES if side in state.seats]


def place(scenes: tuple[int, ...], names: Mapping[int, str]) -> Phrase:
    if len(scenes) == 1 and scenes[0] in names:
        return say("place.named", first=scenes[0], title=names[scenes[0]])
    return say(
        "place.scene" if len(scenes) == 1 else "place.line", first=scenes[0], second=scenes[-1]
    )


def tell(played: Played[State], manner: Manner) -> Words:
    told = [words for event in played.events for words in _event(played, event, manner)]
    if played.after.winner is not None:
        return tuple(told)
    return *told, who_stays(played), *_suspense(played)


def _event(played: Played[State], event: Event, manner: Manner) -> Iterator[Words]:
    name, before = played.names[event.player], played.before
    if event.kind == "landed":
        yield landed(ridden(before), played.move, manner)
    elif event.kind == "took_genie" and event.other is not None:
        yield say("event.took_genie_from", name=name, other=played.names[event.other])
    elif event.kind != "stayed_aboard" and not (
        manner.brief and _goes_without_saying(played, event)
    ):
        yield telling.tell([event], played.names, manner.brief)
    if event.kind == "lamp_wish" and before.wishes[event.player]:
        yield say(f"event.spent_token{BRIEF * manner.brief}", name=name)
    if event.kind == "left":
        yield say("event.left_carpet", name=name)
        yield say("event.genie_returns") if before.genie == event.player else ""


def _goes_without_saying(played: Played[State], event: Event) -> bool:
    """The next words leave no doubt of what the lamp showed."""
    kinds = [each.kind for each in played.events]
    if event.kind == "lamp_wish":
        return bool(played.before.wishes[event.player])
    return event.kind == "lamp_carpet" or (event.kind, *kinds[1:2]) in EVIDENT


def landed(sides: Sequence[Side], landing: Landing, manner: Manner) -> Words:
    places = {side: place(landing.at(side), manner.scene_names) for side in sides}
    if len({landing.at(side) for side in places}) == 1:
        return say("landed.on", place=next(iter(places.values())))
    if manner.brief and not manner.scene_names:
        return say("landed.sides", left=Either(landing.left), right=Either(landing.right))
    return say("landed.apart", left=places["left"], right=places["right"])


def _suspense(played: Played[State]) -> Iterator[Words]:
    for player in present(played.after):
        left = len(played.after.hands[player])
        if left < len(played.before.hands[player]) and left <= 1:
            yield say("story.one_card" if left else "story.only_genie", name=played.names[player])


def highlights(match: Match[State], player: int) -> list[Phrase]:
    name = match.names[player]
    done = Counter(each.kind for events in match.events for each in events if each.player == player)
    flights = [
        (line["turns"], match.helper(before.turn))
        for line, move, before in zip(match.saved.moves, match.moves, match.states, strict=False)
        if isinstance(move, Landing) and "turns" in line
    ]
    turns, flier = max(flights, default=(0, None))
    longest = [say("highlight.flight", name=name, turns=turns)] if flier == player else []
    kinds = sorted(filter(done.get, COUNTED), key=lambda kind: done[kind] < 2)
    return longest + [say(f"highlight.{kind}", name=name, n=done[kind]) for kind in kinds]
