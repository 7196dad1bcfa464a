"""Leads a flow from page to page, by buttons, taps, spins and the clock."""

import math
from dataclasses import replace

from companion.dialogue import helping
from companion.dialogue.hand import (
    HOLD_SLIP_S,
    OTHERS_ANSWER_S,
    OWN_ANSWER_S,
    Hand,
    Refusal,
    Timing,
)
from companion.dialogue.inputs import Button, Press, Tap
from companion.dialogue.narrator import Narrator, Utterance
from companion.dialogue.page import NO_FOCUS, Flow, Glance, News, Option, Page, Reply, Signal
from companion.wording import Words
from firmware_bridge.clock import Clock
from firmware_bridge.live.probe import Report

HOLD_S = 1.0
SHOWN_AT_LEAST_S = 4.0  # a page that ends by itself may have no voice to wait for
LONG_SILENCE_S = 40.0
LEFT_OPEN_S, WORK_LEFT_OPEN_S = 20.0, 120.0  # untouched this long, a menu may be closed by anyone
MOST_STEPS_BACK = 40
KEYPAD: tuple[Button, ...] = ("left", "ok", "right")


def _utterance(news: News) -> Utterance:
    return Utterance(news.spoken or "", news.sound, not news.fleeting, news.age)


def _choices(page: Page) -> object:
    return page.name, [each.label for each in page.options]


def _question(page: Page) -> object:
    """While a word or a code is typed its page changes, but each key still means the same."""
    if page.typing or page.keypad or page.browsing:
        return _choices(page)
    return _choices(page), page.title, page.body, page.emblem


class Conductor:
    """`changes` counts whatever needs drawing, and `shown_s` is when the page was last new.

    `question` counts the pages that an answer could be meant for. A grown-up's page is in the
    charge of the hand that last used it, and is closed when that hand has gone. While the help
    is showing, it is the `page`, and the flow's own waits beneath it.
    """

    def __init__(self, flow: Flow[object], narrator: Narrator, clock: Clock) -> None:
        self.narrator = narrator
        self.finished = False
        self.changes = self.question = 0
        self.focus = 0
        self.shown_s = 0.0
        self._flow, self._clock = flow, clock
        self._stirred_s = self._asked_s = self._used_s = clock.now()
        self._reminded = False
        self._box = Hand()
        self._in_charge: Hand | None = None
        self._just_answered: Hand | None = None
        self._steps_back = 0
        self._beneath: tuple[Page, int] | None = None
        self.page = Page("start", "")
        self._advance(None)

    def _advance(self, reply: Reply | Exception | None, hand: Hand | None = None) -> None:
        news, page = [], None
        self._close_help()
        try:
            if isinstance(reply, Exception):
                step = self._flow.throw(reply)
            else:
                step = next(self._flow) if reply is None else self._flow.send(reply)
            while isinstance(step, News):
                news.append(self._varied(step))
                step = self._flow.send(Signal.TOLD)
            page = step
        except StopIteration:
            self.finished = True
        lines = [_utterance(each) for each in news if not each.urgent]
        if page:
            self._count_question(page, reply, hand)
        if page and self._show(page, news, isinstance(reply, Option) or reply is Signal.BACK):
            lines.append(Utterance(self._prompt()))
        if lines:
            self.narrator.say(*lines)
        for each in news:
            if each.urgent:
                self.narrator.interrupt(_utterance(each))

    def _count_question(self, page: Page, reply: object, hand: Hand | None) -> None:
        old = self.page
        is_answered = isinstance(reply, Option) or reply in (Signal.BACK, Signal.MENU)
        is_spun = isinstance(reply, Report) and old.spinner
        if (
            (is_answered and not (old.typing or old.keypad))
            or is_spun
            or (_question(page) != _question(old))
        ):
            self.question += 1
            self._asked_s = self._used_s = self._clock.now()
            looks_alike = _choices(page) == _choices(old) or (page.strip and old.strip)
            self._just_answered = hand if looks_alike else None
        self._in_charge = (hand or self._in_charge) if page.for_grown_ups else None

    def _varied(self, news: News) -> News:
        varied = self.narrator.wording.varied
        text = varied(news.text)
        return replace(news, text=text, spoken=text if news.spoken is None else varied(news.spoken))

    def _show(self, page: Page, news: list[News], answered: bool) -> bool:
        """News stays on its page until that is answered. True if there is anything new."""
        old, shown = self.page, None
        is_same = (page.name, page.title, page.body) == (old.name, old.title, old.body)
        if news:
            picture = next((each.picture for each in reversed(news) if each.picture), None)
            spoken = tuple(each.spoken or "" for each in news)
            shown = News(tuple(each.text for each in news), picture, spoken=spoken)
        elif (page.name == old.name and not answered) or (old.shows_how and page.has_menu):
            shown = old.news
        if answered or not is_same or len(page.options) != len(old.options):
            self.focus = page.focus
        self.page = replace(page, news=shown)
        self.changes += 1
        if news or not is_same:
            self.shown_s, self._reminded = self._clock.now(), False
            self.stir()
        return bool(news) or not is_same

    def stir(self) -> None:
        """Someone is at the table, so this is no long silence."""
        self._stirred_s = self._clock.now()

    @property
    def calm_for_s(self) -> float:
        return self._clock.now() - self._stirred_s

    def _prompt(self) -> Words:
        page = self.page
        return (page.title, page.body) if page.speech is None else page.speech

    def handle(
        self, action: Press | Tap, hand: Hand | None = None, timing: Timing | None = None
    ) -> Refusal | None:
        """With no `hand`, it is the box's own. Says why, if it was passed over."""
        hand, now_s = hand or self._box, self._clock.now()
        timing = timing or Timing(now_s, now_s - self._asked_s)
        self._stirred_s = self._used_s = now_s
        self._steps_back = 0
        if isinstance(action, Tap):
            return self._tap(action, hand, timing)
        if self.page.keypad and action.button in KEYPAD:
            key = Tap(KEYPAD.index(action.button))
            return self._tap(key, hand, timing) if action.down else None
        if action.button in ("back", "menu"):
            return self._hold(action, hand, timing)
        is_arrow = action.down and action.button in ("left", "right")
        hand.arrow_held_s = now_s if is_arrow else math.inf
        return self._press(action.button, hand, timing) if action.down else None

    def _tap(self, tap: Tap, hand: Hand, timing: Timing) -> Refusal | None:
        if tap.option >= len(self.page.options):
            return None
        if tap.chooses:
            return self._answer(self.page.options[tap.option], hand, timing)
        if hand.is_mashing(self.page, tap, timing.at_s):
            return "too_quick"
        self.focus = tap.option
        self.changes += 1
        if self.page.browsing:
            self._advance(Glance(self.focus), hand)
        return None

    def _press(self, button: Button, hand: Hand, timing: Timing) -> Refusal | None:
        options = self.page.options
        if button in ("repeat", "help") or (button == "ok" and (not options or self.focus < 0)):
            if hand.is_mashing(self.page, button, timing.at_s):
                return "too_quick"
            if button == "help":
                self._help()
            elif button == "ok" and options:
                self.narrator.say(Utterance(helping.advice(self.page)))
            else:
                self._repeat()
        elif button == "ok":
            return self._answer(options[self.focus], hand, timing)
        elif options:
            step = 1 if button == "right" else 0 if self.focus == NO_FOCUS else -1
            self.focus = (self.focus + step) % len(options)
            self.changes += 1
            if self.page.browsing:
                self._advance(Glance(self.focus), hand)
            else:
                self.narrator.say(Utterance(options[self.focus].label, "tick"))
        return None

    def _hold(self, press: Press, hand: Hand, timing: Timing) -> Refusal | None:
        """Back acts when it is let go, because holding it opens the grown-up's menu."""
        if press.down:
            if hand.held != press.button:
                hand.held, hand.held_s = press.button, self._clock.now()
            hand.released_s = math.inf
        elif hand.held == press.button == "back":
            hand.held = None
            if self.page.can_go_back:
                return self._answer(Signal.BACK, hand, timing)
            return self._press("help", hand, timing)
        elif hand.held == press.button:
            hand.released_s = self._clock.now()
        return None

    def _answer(self, reply: Reply, hand: Hand, timing: Timing) -> Refusal | None:
        """When one turn's page is much like the last, a tap may still be meant for the last."""
        if hand.is_mashing(
            self.page, reply.value if isinstance(reply, Option) else reply, timing.at_s
        ):
            return "too_quick"
        if self._just_answered is hand and timing.page_seen_for_s < OWN_ANSWER_S:
            return "too_quick"
        if self._just_answered not in (None, hand) and timing.page_seen_for_s < OTHERS_ANSWER_S:
            return "overtaken"
        if self._beneath:
            self._answer_help(reply.value if isinstance(reply, Option) else None)
        elif not self.finished:
            self._advance(reply, hand)
        return None

    def _repeat(self) -> None:
        news = None if self.page.shows_how else self.page.news
        self._show_again()
        self.narrator.say(Utterance(((news and news.spoken) or "", self._prompt())))

    def _show_again(self) -> None:
        if self.page.shows_how:
            self.shown_s = self._clock.now()
            self.changes += 1

    def _help(self) -> None:
        """A lesson with nothing more to offer is its own help, and only begins again."""
        if self.page.shows_how and not (self._beneath or any(self.page.tips())):
            self._show_again()
            self.narrator.say(Utterance((self._prompt(), helping.advice(self.page))))
        elif self.page.browsing:
            self._repeat()
        elif not self.page.bare:
            self._beneath = self._beneath or (self.page, self.focus)
            self._answer_help(0)

    def _answer_help(self, tip: int | None) -> None:
        assert self._beneath
        if tip is None:
            self._close_help()
        else:
            page = self._beneath[0]
            self._turn_to(helping.help_page(page, helping.tips_for(page), tip), tip)
        self.narrator.say(Utterance(self._prompt()))

    def _close_help(self) -> None:
        if self._beneath:
            self._turn_to(*self._beneath)
            self._beneath = None

    def _turn_to(self, page: Page, focus: int) -> None:
        """A finger that was on its way to the page before must not answer this one."""
        self.page, self.focus, self._just_answered = page, focus, None
        self.shown_s = self._asked_s = self._clock.now()
        self.question += 1
        self.changes += 1

    def hear(self, report: Report) -> None:
        if (self.page.spinner or self.page.overhears) and report.spin.attempt and not self.finished:
            self._advance(report)

    def open_menu(self, hand: Hand | None = None) -> None:
        if self.page.has_menu and not self.finished:
            self._box.held = None
            self._advance(Signal.MENU, hand)

    @property
    def is_left_open(self) -> bool:
        """Whether a grown-up's page has waited so long that the players may close it."""
        patience_s = WORK_LEFT_OPEN_S if self.page.stays_open else LEFT_OPEN_S
        return self.page.for_grown_ups and self._clock.now() - self._used_s > patience_s

    def close_menu(self) -> None:
        """Goes Back, a page at each tick, until the players have the table again."""
        self._in_charge, self._steps_back = None, MOST_STEPS_BACK

    def _leave_menu(self) -> None:
        if self._in_charge and self._in_charge.is_gone and not self.page.stays_open:
            self.close_menu()
        if not self.page.for_grown_ups:
            self._steps_back = 0
        elif self._steps_back and self.page.can_go_back:
            self._steps_back -= 1
            self._advance(Signal.BACK)

    def tell(self, news: News) -> None:
        """Of something that happened beside the flow."""
        self.changes += 1
        self.narrator.say(_utterance(self._varied(news)))

    def fail(self, error: Exception) -> None:
        """Hands the flow what went wrong around it. Raises it again if the flow has no answer."""
        self._advance(error)

    def tick(self) -> None:
        """Call often."""
        now_s, box = self._clock.now(), self._box
        self.narrator.tick()
        if now_s - box.released_s > HOLD_SLIP_S:
            box.held, box.released_s = None, math.inf
        self._leave_menu()
        if self.finished:
            return
        if box.held and now_s - box.held_s >= HOLD_S and self.page.has_menu:
            self.open_menu(box)
        elif now_s - box.arrow_held_s >= HOLD_S:
            box.arrow_held_s = math.inf
            self._help()
        elif self._beneath and now_s - self._stirred_s > LONG_SILENCE_S:
            self._close_help()
        elif (self.page.until and self.page.until()) or self._is_heard():
            self._advance(Signal.DUE)
        elif self.page.reminder and not self._reminded and now_s - self._stirred_s > LONG_SILENCE_S:
            self._reminded = True
            reminder = self.narrator.wording.varied(self.page.reminder)
            self.narrator.say(Utterance((reminder, self.page.title), "chime"))
            self._show_again()

    def _is_heard(self) -> bool:
        shown_for_s = self._clock.now() - self.shown_s
        return self.page.until_heard and shown_for_s >= SHOWN_AT_LEAST_S and self.narrator.is_quiet

    def close(self) -> None:
        self._flow.close()
