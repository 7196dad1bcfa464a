"""Where the companion starts, and returns between games."""

from collections.abc import Callable
from dataclasses import replace
from operator import is_not
from typing import Any

from companion.art.players import crowd
from companion.art.scenery import title_picture
from companion.art.symbols import icon, row
from companion.dialogue.page import (
    Flow,
    Option,
    Page,
    Signal,
    also_until,
    as_grown_up,
    choose,
    unless,
    watched,
)
from companion.dialogue.prompts import option
from companion.flows import (
    hearing,
    language,
    laying_out,
    mishaps,
    new_game,
    no_sensor,
    notices,
    restoring,
    statistics,
)
from companion.flows.errands import hearing_phones
from companion.flows.grown_ups import grown_ups
from companion.flows.turns import opening, play
from companion.flows.warming_up import warm_up
from companion.play.companion import Companion
from companion.play.match import Match
from companion.play.sitting import Sitting
from companion.plugins.catalogue import GAMES
from companion.reports import records
from companion.steps import lock
from companion.storage.saved import GameSummary, SavedGame
from companion.teaching import realigning
from companion.wording import say
from game import RuleError


def home(companion: Companion, game_name: str | None = None) -> Flow[None]:
    """`game_name` skips the choice of game."""
    return hearing_phones(companion, _home(companion, game_name))


def _home(companion: Companion, game_name: str | None) -> Flow[None]:
    station, greeted = companion.spinners.station, None
    while True:
        yield from notices.greet(companion)
        if (sources := station.sources) is not greeted:
            if (yield from _offer_first_teaching(companion, game_name)):
                greeted = sources
            continue
        latest = companion.store.game()
        title, picture = say("home.title"), title_picture()
        page = Page("home", title, picture=picture, until=_watch(companion), can_go_back=False)
        page = replace(page, badge="" if station.sources else say("no_sensor.badge"))
        page = also_until(page, lambda: notices.are_waiting(companion))
        choice = yield from watched(
            choose(page, _options(companion, latest)), Signal.MENU, has_menu=True
        )
        yield from _go_to(
            companion, "grown_ups" if isinstance(choice, Signal) else choice, latest, game_name
        )


def _watch(companion: Companion) -> Callable[[], bool]:
    """Says whether what Home offers may have changed since now."""

    def parts() -> tuple[object, ...]:
        spinners = companion.spinners
        return spinners.station.sources, spinners.calibration, companion.choices.chosen

    before, games = parts(), companion.store.games.changes
    return lambda: any(map(is_not, parts(), before)) or companion.store.games.changes != games


def _go_to(
    companion: Companion, choice: str | None, latest: SavedGame | None, game_name: str | None
) -> Flow[None]:
    match choice:
        case "continue" if latest:
            yield from _carry_on(companion, latest)
        case "others" if other := (yield from _choose_other(companion)):
            yield from _carry_on(companion, other)
        case "rematch" if latest:
            yield from _rematch(companion, latest)
        case "new" if latest and latest.winner is None and latest.moves:
            yield from _new_or_unfinished(companion, latest, game_name)
        case "new":
            yield from _play_on(companion, (yield from new_game.new_game(companion, game_name)))
        case no_sensor.NOTE:
            yield from _play_with_no_sensor(companion, game_name)
        case "how":
            yield from _play_on(companion, (yield from new_game.how_to_play(companion, game_name)))
        case "stats":
            yield from statistics.browse(companion.store, companion.choices)
        case "sound" | "language":
            yield from _change(companion, choice)
        case "restore":
            yield from restoring.offer(companion)
        case "grown_ups":
            yield from as_grown_up(grown_ups(companion, game_name))


def _play_with_no_sensor(companion: Companion, game_name: str | None) -> Flow[None]:
    """It would let a child pick each spin, and so it is behind the lock if there is one."""
    if not companion.choices.family.lock or (yield from lock.unlocked(companion)):
        with no_sensor.setting_aside(companion.spinners):
            yield from _go_to(companion, "new", None, game_name)


def _change(companion: Companion, what: str) -> Flow[None]:
    if not (sender := (yield from lock.unlocked(companion))):
        return
    if what == "sound":
        yield from hearing.sound(sender, companion.devices)
    else:
        yield from language.change(sender, companion.spinners.station.clock)


def _rematch(companion: Companion, latest: SavedGame) -> Flow[None]:
    with no_sensor.setting_aside(companion.spinners, _was_tapped(latest)):
        yield from _play_on(companion, (yield from new_game.rematch(companion, latest.header)))


def _new_or_unfinished(
    companion: Companion, latest: SavedGame, game_name: str | None
) -> Flow[None]:
    options = [option("continue", "home.continue", "play"), option("new", "home.new", "sparkle")]
    page = Page("unfinished_warning", say("new.unfinished"), body=say("new.it_is_kept"))
    answer = yield from choose(page, options)
    yield from _go_to(companion, answer, latest if answer == "continue" else None, game_name)


def _options(companion: Companion, latest: SavedGame | None) -> list[Option[str]]:
    muted = companion.choices.family.muted
    options = [
        option("new", "home.new", "sparkle"),
        option("how", "home.how", "book"),
        *no_sensor.offered(companion.spinners),
        option("stats", "home.stats", "chart"),
        option("sound", "menu.sound", "mute" if muted else "speaker"),
        *language.options(companion),
        replace(option("grown_ups", "home.grown_ups", "gear"), for_grown_ups=True),
    ]
    if latest is None:
        return [*options, *restoring.options(companion)]
    if len(companion.store.unfinished()) > (latest.winner is None):
        options.append(option("others", "home.others", "chest"))
    if latest.winner is None:
        return [option("continue", "home.continue", "play"), *options]
    rematch = option("rematch", "home.rematch", "again")
    return [rematch, *options, option("continue", "home.last", "crown")]


def _choose_other(companion: Companion) -> Flow[SavedGame | None]:
    """Among the unfinished games, the one that was played last coming first."""
    store, choices = companion.store, companion.choices
    unfinished = {game.number for game in store.unfinished()}
    options = [
        _unfinished_option(game, choices.called(players))
        for game, players, _ in records.games(store, choices)
        if game.number in unfinished
    ][::-1]
    number = yield from choose(Page("unfinished", say("home.which")), options)
    return store.game(number) if number else None


def _unfinished_option(game: GameSummary, names: list[str]) -> Option[int]:
    picture = row([icon(GAMES[game.game].icon), crowd(len(game.players))])
    return Option(game.number, say("home.unfinished", date=game.day, names=names), picture)


def _carry_on(companion: Companion, saved: SavedGame) -> Flow[None]:
    try:
        match: Match[Any] = Match(saved, companion.store.save)
    except RuleError:
        if not (shortened := (yield from mishaps.before_refused_move(saved))):
            return
        match = Match(shortened, companion.store.save)
    match.save()  # which makes it the one that was played last
    with no_sensor.setting_aside(companion.spinners, _was_tapped(saved)):
        yield from _play_on(companion, match, resumed=True)


def _was_tapped(saved: SavedGame) -> bool:
    return any(no_sensor.NOTE in line for line in saved.moves)


def _play_on(companion: Companion, match: Match[Any] | None, resumed: bool = False) -> Flow[None]:
    """Plays a match, and rematches for as long as they are wanted."""
    while match:
        sitting = companion.sitting = Sitting(companion, GAMES[match.rules.name], match)
        again = yield from unless(
            _sit(sitting, resumed), lambda _: companion.sitting and companion.sitting.is_over
        )
        companion.chores.append(companion.spinners.keep_learned)
        companion.sitting, resumed = None, False
        match = (yield from new_game.rematch(companion, match.saved.header)) if again else None


def _sit(sitting: Sitting, resumed: bool) -> Flow[bool]:
    match, spinners = sitting.match, sitting.companion.spinners
    is_laid_out = resumed and (yield from laying_out.offer(sitting))
    if sitting.game.reads_the_board and match.state.winner is None and not spinners.is_set_aside:
        yield from realigning.offer(spinners)
    if not resumed:
        yield from warm_up(sitting)
    if resumed or match.moves:
        yield from laying_out.welcome_back(sitting, is_laid_out)
    else:
        yield opening(sitting)
    return (yield from play(sitting))


def _offer_first_teaching(companion: Companion, game_name: str | None) -> Flow[bool]:
    """False if things have changed before it was answered."""
    spinners, sensors = companion.spinners, companion.spinners.station.sources.keys()
    is_known = spinners.trusted_s is not None
    if is_known or not sensors or (game_name and not GAMES[game_name].reads_the_board):
        return True
    taught = spinners.taught.keys() & spinners.calibration.spinners.keys()
    if sensors <= taught and not companion.spinners.calibration.layout.stand_in:
        return True
    page = Page("teach_offer", say("teach.offer"), body=say("teach.offer_body"))
    answers: list[Option[object]] = [
        option(True, "home.teach", "compass"),
        option(False, "later", "play"),
        *no_sensor.offered(spinners),
        *restoring.options(companion),
    ]
    answer = yield from watched(choose(page, answers), Signal.DUE, until=_watch(companion))
    if answer is True and (yield from lock.unlocked(companion)):
        for game in GAMES.values():
            if game.reads_the_board:
                yield from game.teach(companion)
    if answer == no_sensor.NOTE:
        yield from _play_with_no_sensor(companion, game_name)
    if answer == "restore":
        yield from restoring.offer(companion)
    return answer not in (Signal.DUE, "restore")
