"""The deal: the companion's own, or the real one entered by picture."""

from collections.abc import Sequence

from companion.art.symbols import card, icon
from companion.flows.common import numbers, option
from companion.flows.preferences import house_rules
from companion.games.carpet.pictures import deal_picture
from companion.games.plugin import HouseRule
from companion.play.page import Flow, News, Option, Page, choose
from companion.play.table import Table
from game.carpet.deal import deal, deck, equal_hand_sizes
from game.carpet.state import SCENES
from game.engine import Line

ENTERED_HANDS_HEIGHT = 84


def scene_options(scenes: Sequence[int]) -> list[Option[int]]:
    return [Option(scene, str(scene), card(scene), captioned=False) for scene in scenes]


def set_up(table: Table, emblems: Sequence[int], last: Line | None) -> Flow[Line | None]:
    size = last.get("hand_size") if last else None
    while True:
        box = deck(table.rules.lost_cards)
        offered = equal_hand_sizes(len(emblems), len(box))
        if len(offered) == 1:
            size = offered[0]
        elif size not in offered:
            page = Page("hand_size", table.say("deal.size"), body=table.say("deal.size_hint"))
            size = yield from choose(page, numbers(offered))
        if size is None:
            return None
        sizes = [max(size - table.rules.fewer_cards[emblem], 1) for emblem in emblems]
        hands = deal(table.rng.sample(box, len(box)), sizes)
        match (yield from _offer(table, emblems, hands)):
            case "dealt":
                return {"hands": hands, "hand_size": size}
            case "own":
                if entered := (yield from _enter(table, emblems, box, sizes)):
                    return {"hands": entered, "hand_size": size}
            case "rules":
                yield from house_rules(table, DEAL_RULES)
            case _ if len(offered) == 1:
                return None
            case _:
                size = None


def _offer(table: Table, emblems: Sequence[int], hands: list[list[int]]) -> Flow[str | None]:
    say, title = table.say, table.say("deal.title")
    speech = " ".join(
        say("deal.gets", name=table.name_of(emblem), cards=say.listed(hand))
        for emblem, hand in zip(emblems, hands, strict=True)
    )
    options = [
        option(table, "dealt", "deal.done", "check"),
        option(table, "own", "deal.own", "cards"),
        option(table, "rules", "deal.rules", "scroll"),
    ]
    page = Page("deal", title, speech=f"{title} {speech}", picture=deal_picture(hands, emblems))
    return choose(page, options)


def _enter(
    table: Table, emblems: Sequence[int], box: list[int], sizes: Sequence[int]
) -> Flow[list[list[int]] | None]:
    """Card by card. Back takes the last one off again."""
    owners = [player for player, size in enumerate(sizes) for _ in range(size)]
    entered: list[int] = []
    scene, news = None, None
    while True:
        hands = [
            sorted(held for held, owner in zip(entered, owners, strict=False) if owner == player)
            for player in range(len(sizes))
        ]
        if len(entered) == len(owners):
            return hands
        emblem = emblems[owners[len(entered)]]
        page = Page(
            "enter_deal",
            table.say("deal.enter", name=table.name_of(emblem)),
            emblem=emblem,
            news=news,
            strip=deal_picture(hands, emblems),
            strip_height=ENTERED_HANDS_HEIGHT,
        )
        scene, news = (yield from choose(page, scene_options(SCENES), scene)), None
        if scene is None and not entered:
            return None
        if scene is None:
            scene = entered.pop()
        elif entered.count(scene) < box.count(scene):
            entered.append(scene)
        else:
            news = News(table.say("deal.no_more", scene=scene), icon("cross"), "again")


def choose_lost_cards(table: Table) -> Flow[None]:
    """Each press on a scene marks one more of its cards as lost, and then none again."""
    scene = None
    while True:
        lost, say = table.rules.lost_cards, table.say
        body = say("lost.some", cards=say.listed(lost)) if lost else say("lost.none")
        page = Page("lost_cards", say("rule.lost_cards"), body=body)
        if (scene := (yield from choose(page, scene_options(SCENES), scene))) is None:
            return
        more = scene in deck(lost) and len(lost) < len(SCENES)
        table.set_rule(
            "lost_cards", sorted([*lost, scene] if more else (c for c in lost if c != scene))
        )


DEAL_RULES = (
    HouseRule("fewer_cards", "cards", (0, 1, 2, 3), per_player=True),
    HouseRule("lost_cards", "question", flow=choose_lost_cards),
)
