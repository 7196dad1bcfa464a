"""Waiting for a spin, and deciding what it meant."""

import math
from dataclasses import replace
from datetime import datetime
from functools import partial

from companion.art.symbols import icon
from companion.commands import Sender
from companion.commands.correcting import VOIDS_BEFORE_HELP, Easier
from companion.dialogue.page import Flow, News, Option, Page, Signal, choose, watched
from companion.dialogue.prompts import option, read_out
from companion.flows import no_sensor
from companion.play.plugin import Outcome, SpinCall
from companion.play.sitting import Sitting, Tries
from companion.play.telling import why_refused
from companion.steps.commanding import give
from companion.storage.saved import Reading
from companion.storage.spins import Call, Judgement, spun_at
from companion.teaching import lining_up, realigning
from companion.wording import Words, say
from firmware_bridge.live.probe import Report
from firmware_bridge.live.station import SpinRequest
from firmware_bridge.spin import Spinner

VOID_ICONS = {"unreadable": "question", "too_few_turns": "sparkle"}


def request_for(sitting: Sitting, spinner: Spinner, player: int) -> SpinRequest:
    rules, easy = sitting.companion.choices.rules, sitting.easy_turns(player)
    strictness = "lenient" if easy and rules.strictness != "count_only" else rules.strictness
    turns = min(rules.turns_for(spinner), easy or math.inf)
    return SpinRequest(spinner, turns, strictness, sitting.match.ids[player])


def take_spin(sitting: Sitting, call: SpinCall, page: Page) -> Flow[None]:
    """Makes at most one move. Returning without one lets the turn ask again."""
    match = sitting.match
    if reading := match.pending:
        if reading.verdict == "fair":
            yield News(say("ahead.now", name=match.names[match.state.turn]))
        yield from settle(sitting, call, page, reading)
    elif call.spinner is None:
        if move := (yield from call.by_hand(page, False)):
            yield from sitting.play(move)
    elif sitting.companion.spinners.fault(call.spinner):
        yield from _by_buttons(sitting, call, page, call.spinner)
    else:
        yield from _by_sensor(sitting, call, page, call.spinner)


def _by_buttons(sitting: Sitting, call: SpinCall, page: Page, spinner: Spinner) -> Flow[None]:
    fault = partial(sitting.companion.spinners.fault, spinner)
    found = fault()
    is_meant = found and no_sensor.is_the_way_to_play(sitting.companion.spinners, found)
    page = replace(page, badge=say(f"fault.{found.code}") if found and not is_meant else "")
    if is_meant and not sitting.told_blind:
        sitting.told_blind.add(spinner)
        yield News(say("no_sensor.how"), icon("tap"))
    elif not is_meant and spinner not in sitting.told_blind:
        sitting.told_blind.add(spinner)
        yield News(say(f"blind.{spinner}"), icon("plug"))
    move = yield from watched(call.by_hand(page, False), Signal.DUE, until=lambda: not fault())
    if move is Signal.DUE:
        sitting.told_blind.discard(spinner)
        yield News(say("blind.over"), icon("check"), "chime", fleeting=True)
    elif move:
        notes = {no_sensor.NOTE: True} if sitting.companion.spinners.is_set_aside else {}
        yield from sitting.play(move, "", None, by="hand", **notes)


def _call_in_words(sitting: Sitting, call: SpinCall) -> Words:
    match, experience = sitting.match, sitting.experience
    who, (kind, _) = match.ids[match.state.turn], match.rules.next_spin(match.state) or (None, 0)
    if experience.is_familiar(who, kind):
        return call.brief or call.title
    return call.title, "" if experience.times(who, kind) else call.hint


def awaiting(sitting: Sitting, call: SpinCall, page: Page) -> Page:
    return replace(
        page,
        name="spin",
        title=call.title,
        speech=_call_in_words(sitting, call),
        picture=call.picture,
        how=call.how,
        spinner=call.spinner,
    )


def _by_sensor(sitting: Sitting, call: SpinCall, page: Page, spinner: Spinner) -> Flow[None]:
    spinners = sitting.companion.spinners
    spinners.station.expect(request_for(sitting, spinner, sitting.match.state.turn))
    waiting = replace(awaiting(sitting, call, page), until=spinners.going_blind(spinner))
    while isinstance(reply := (yield _with_help(sitting, waiting)), Report):
        if reading := (yield from counted(sitting, spinner, reply, sitting.match.state.turn)):
            return (yield from settle(sitting, call, page, reading))
    if isinstance(reply, Option):
        yield from _help(sitting, call, reply.value)
    return None


def keep_judged(sitting: Sitting, report: Report, player: int, call: Call) -> None:
    companion, match = sitting.companion, sitting.match
    rule = companion.spinners.station.expected(report.spin.spinner)
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    who = match.ids[player], str(match.names[player])
    judged = Judgement(match.saved.uid, *who, now, rule.least_turns, rule.strictness, call)
    companion.chores.append(partial(companion.store.keep_trace, report, judged))
    sitting.spins_heard += 1


def counted(
    sitting: Sitting, spinner: Spinner, report: Report, player: int
) -> Flow[Reading | None]:
    """The reading of a spin that counts. For any other, the news says why not."""
    spin, spinners = report.spin, sitting.companion.spinners
    keep = partial(keep_judged, sitting, report, player)
    sitting.tries.is_shown = bool(sitting.call())
    if spin.spinner_known and spin.spinner != spinner:
        keep("wrong_spinner")
        yield News(say(f"spin.wrong_for_{spinner}"), icon("question"))
        return None
    if spin.start_s < sitting.counts_from_s and spin.verdict != "unreadable":
        keep("early")
        yield News(say("spin.early"), icon("again"))
        return None
    reading = replace(lining_up.reading_of(spinners, spinner, spin), spun=spun_at(spin))
    if spin.verdict == "fair":
        keep("counted")
        yield from own_up(sitting, spinner)
        return reading
    keep("refused")
    sitting.tries.count += 1
    sitting.tries.latest = None if spin.verdict == "unreadable" else reading
    sitting.why = why_refused(spin, spinners.station.expected(spinner).least_turns)
    yield News(say(f"void.{spin.verdict}"), icon(VOID_ICONS.get(spin.verdict, "hand")), "again")
    return None


def own_up(sitting: Sitting, spinner: Spinner) -> Flow[None]:
    """Once for each time that the referee comes to doubt itself."""
    spinners = sitting.companion.spinners
    if spinners.has_become_unsure(spinner):
        sitting.companion.chores.append(spinners.keep_learned)
        yield News(say("spin.unsure"), icon("question"))


def _with_help(sitting: Sitting, page: Page) -> Page:
    """After several void spins, offer ways on. None decides a spin that has been seen."""
    if sitting.tries.count < VOIDS_BEFORE_HELP:
        return page
    options = [option("genie", "help.genie", "genie")]
    if Easier.is_possible(sitting):
        options.append(option("easier", "help.easier", "feather"))
    title, speech = say("help.title"), (say("help.title"), read_out(options))
    return replace(page, name="help", title=title, speech=speech, options=options, picture=None)


def _help(sitting: Sitting, call: SpinCall, choice: str) -> Flow[None]:
    match = sitting.match
    if choice == "genie":
        chance, move = match.chance("spin", len(match.moves)), None
        while move is None:
            move = call.outcomes(chance.uniform(0, 360), 0.0)[0].move
        yield from sitting.play(move, say("help.genie_spun"), by="genie")
    else:
        yield from give(Sender(sitting.companion.choices, sitting), Easier())


def settle(sitting: Sitting, call: SpinCall, page: Page, reading: Reading) -> Flow[None]:
    """Plays a reading. When its doubt changes what a player may do, the family looks and says."""
    companion, match = sitting.companion, sitting.match
    # An earlier release asked wherever its doubt reached, and its open question stays one.
    doubt_deg = reading.doubt_deg if reading.spun is not None else 2 * reading.doubt_deg + 2
    outcomes = call.outcomes(reading.angle_deg, doubt_deg)
    outcome, by = outcomes[0], "sensor" if reading.verdict == "fair" else "accepted"
    if len(outcomes) > 1:
        if (chosen := (yield from _ask(sitting, call, page, reading, outcomes))) is None:
            return
        outcome, by = chosen, "asked" if by == "sensor" else by
    if outcome.move is None:
        match.hold(None)
        sitting.count_spins_from_now()
        sitting.why, sitting.tries = say("why.void.on_line"), Tries(sitting.tries.count, None, True)
        yield News(say("void.on_line"), outcome.picture, "again")
        return
    is_fair, simulated = reading.verdict == "fair", companion.spinners.simulated
    if is_fair:
        flicker = match.helper(match.state.turn)
        companion.store.add_fair_spin(match.saved, flicker, reading, call.wheel, simulated)
    turns, record = round(reading.turns, 1), sitting.record_turns
    notes = {"turns": turns, "angle": round(reading.angle_deg, 1), "by": by, "spun": reading.spun}
    yield from sitting.play(outcome.move, "", None, **notes)
    if sitting.game.reads_the_board:
        yield from realigning.show_first(companion.spinners, reading.spinner, reading.angle_deg)
    if not is_fair:
        yield from own_up(sitting, reading.spinner)
    if is_fair and not simulated and reading.spinner == "carpet":
        sitting.record_turns = max(reading.turns, record or 0.0)
        if record and turns > round(record, 1):
            yield News(say("story.record", turns=turns), sound="win")


def _ask(
    sitting: Sitting, call: SpinCall, page: Page, reading: Reading, outcomes: list[Outcome]
) -> Flow[Outcome | None]:
    if sitting.match.pending != reading:
        sitting.match.hold(reading)
    yield News(say("close.news"), sound="again", fleeting=True)
    question = replace(page, name="close_call", title=say("close.title"), picture=None)
    options = [Option(each, each.label, each.picture) for each in outcomes]
    chosen = yield from choose(
        replace(question, speech=(question.title, read_out(options))), options
    )
    if chosen:
        spinners, angle_deg = sitting.companion.spinners, reading.angle_deg
        heed = partial(
            lining_up.heed,
            spinners,
            reading.spinner,
            lambda off_deg: call.outcomes(angle_deg + off_deg, 0)[0].effect == chosen.effect,
        )
        sitting.companion.chores.extend([heed, spinners.keep_learned])
    return chosen
