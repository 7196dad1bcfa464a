"""Keeps each open page up to date, and passes on what it asks for."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import msgspec

from companion.dialogue.conductor import Conductor
from companion.dialogue.hand import Hand
from companion.dialogue.narrator import Utterance
from companion.dialogue.view import View
from companion.files.guests import Guests
from companion.files.places import Places
from companion.files.settings import PhoneSettings
from companion.phone import admitting, mirror
from companion.phone.audio import PageSpeaker
from companion.phone.canvas import drawn
from companion.phone.desk import Desk
from companion.phone.hands import Hands, Request, Toy, WhyNot
from companion.phone.link import Link
from companion.phone.mirror import Mirror, Shape
from companion.phone.web import messages
from companion.play.companion import Companion
from companion.plugins.catalogue import GAMES
from companion.sound.sink import Shareable
from companion.wording import Wording, Words, say
from companion.wording.catalogue import english_keys
from firmware_bridge.spin import SPINNERS
from game.engine import present

LOOK_EVERY_S = 1.0
BEAT_S = 0.5  # from the game's own loop, so that a game that hangs does not look live either
COMES_BACK_S = 3.0  # a page that has left for longer than this has gone
TOY_SIDE = 150


@dataclass
class _Phone:
    is_grown_up: bool
    page: str
    shape: Shape | None = None
    listens: bool = False


def _page_words(worded: Wording) -> dict[str, str]:
    keys = sorted(key for key in english_keys() if key.startswith("page."))
    megabytes = messages.LARGEST_UPLOAD_BYTES // 2**20
    words = {key.removeprefix("page."): worded(say(key, megabytes=megabytes)) for key in keys}
    return words | {"unpaired": worded(say("phone.unpaired")), "title": worded(say("home.title"))}


class PhoneService:
    """Raises OSError. `failure` is why the server could not listen."""

    def __init__(
        self,
        companion: Companion,
        conductor: Conductor,
        places: Places,
        guests: Guests,
        settings: PhoneSettings,
        toy: Toy | None,
    ) -> None:
        self.link = Link(companion.spinners.station.wake)
        self.failure = ""
        self._companion, self._conductor = companion, conductor
        self._guests, self._toy = guests, toy
        self._wording, self._clock = companion.choices.wording, companion.spinners.station.clock
        self._phones: dict[int, _Phone] = {}
        self._desk = Desk(companion, conductor, places)
        self._hands = Hands(conductor, companion.spinners.station, toy)
        self._admitting = admitting.Admitting(
            companion, conductor, guests, lambda: bool(self._phones)
        )
        self._speaker = PageSpeaker(self.link.send, self._post_sound)
        self._listeners: list[int] = []
        self._hand_of: dict[str, Hand] = {}
        self._left_s: dict[str, float] = {}
        self._mirrors: dict[tuple[Shape, bool], Mirror] = {}
        self._paired = self._admitting.paired()
        self._toy_drawn: object = None
        self._look_s = self._beat_s = self._toy_s = -math.inf
        self._settings = settings
        self._open()
        conductor.narrator.listeners.append(self._caption)

    def _open(self) -> None:
        """Again whenever the language changes, and each page that is open then loads afresh."""
        worded, self._language = self._wording, self._wording.code
        self._opening = messages.Open(
            self._settings.address,
            self._settings.port,
            str(worded.locale).replace("_", "-"),
            worded.is_right_to_left,
            _page_words(worded),
            self._paired,
        )
        self.link.send(self._opening)
        for number in self._phones:
            self._say_hello(number)

    def _post(self, phones: Iterable[int], topic: str = "", **content: object) -> None:
        if numbers := [*phones]:
            self.link.send(messages.Post(numbers, msgspec.json.encode(content).decode(), topic))

    def _post_sound(self, topic: str = "", **content: object) -> None:
        self._post(self._listeners, topic, **content)

    def _share_pairings(self) -> None:
        if (paired := self._admitting.paired()) != self._paired:
            self._paired = paired
            self.link.send(paired)

    def _share_sound(self) -> None:
        self._listeners = [number for number, phone in self._phones.items() if phone.listens]
        if isinstance(voice := self._conductor.narrator.voice, Shareable):
            voice.share_with(self._speaker if self._listeners else None)

    def poll(self) -> None:
        for message in self.link.received():
            self._receive(message)
        if self._language != self._wording.code:
            self._open()
        self._admitting.poll()
        now_s = time.monotonic()
        if now_s >= self._beat_s:
            self._beat_s = now_s + BEAT_S
            self._beat(self._phones)
        if now_s >= self._look_s:
            self._look_s = now_s + LOOK_EVERY_S
            self._guests.catch_up()
            self._share_pairings()
        for page in [
            page for page, left_s in self._left_s.items() if now_s - left_s > COMES_BACK_S
        ]:
            del self._left_s[page]
            self._hand_of.pop(page).is_gone = True

    def _beat(self, phones: Iterable[int]) -> None:
        match, page = self._companion.match, self._conductor.page
        is_in_use = (match and match.state.winner is None) or page.spinner or page.stays_open
        self._post(phones, "beat", beat=round(time.monotonic(), 2), inUse=bool(is_in_use))

    def _receive(self, message: messages.FromServer) -> None:
        match message:
            case messages.Listening(address, lacks_network):
                self._guests.announce_address(address, lacks_network)
            case messages.Failed(cause):
                self.failure = cause
            case messages.Joined():
                self._greet(message)
            case messages.Left(number) if number in self._phones:
                self._left_s[self._phones.pop(number).page] = time.monotonic()
                self._share_sound()
            case messages.Said(number, text) if number in self._phones:
                self._hear(number, text)
            case messages.Question(number, verb) if verb in admitting.VERBS:
                answer = self._admitting.answer(message)
                self._share_pairings()
                self.link.send(messages.Answer(number, 200, answer))
            case messages.Question(number, "PHOTO", name):
                self._send_photo(number, name)
            case messages.Question():
                self._desk.answer(message, self.link.send)

    def _send_photo(self, question: int, name: str) -> None:
        choices = self._companion.choices
        photo = choices.photos.read(name) if name in choices.family.pictures.values() else None
        self.link.send(messages.Answer(question, *((200, photo.content) if photo else (404, b""))))

    def _greet(self, joined: messages.Joined) -> None:
        phone = self._phones[joined.phone] = _Phone(joined.trust == "grown_up", joined.page)
        self._hand_of.setdefault(phone.page, Hand())
        self._left_s.pop(phone.page, None)
        self._guests.note_visit(joined.secret_hash)
        self._say_hello(joined.phone)
        self._beat([joined.phone])
        self._toy_drawn = None

    def _say_hello(self, number: int) -> None:
        spinners = {each: self._wording(say(f"spinner.{each}")) for each in SPINNERS}
        hello = {
            "language": self._opening.language,
            "rightToLeft": self._opening.is_right_to_left,
            "words": self._opening.words,
            "spinners": spinners if self._toy else None,
            "desk": self._desk.contents() if self._phones[number].is_grown_up else None,
        }
        self._post([number], "hello", hello=hello)

    def _hear(self, number: int, text: str) -> None:
        phone = self._phones[number]
        try:
            request = msgspec.json.decode(text, type=Request)
        except (msgspec.DecodeError, RecursionError):
            return self._answer(number, 0, "misread")
        if request.size:
            phone.shape = mirror.shape_for(*request.size)
            if shared := self._mirrors.get((phone.shape, phone.is_grown_up)):
                shared.forget()
        elif request.listens is not None:
            phone.listens = request.listens
            self._share_sound()
        else:
            why_not = self._hands.obey(request, self._hand_of[phone.page], phone.is_grown_up)
            self._answer(number, request.number, why_not)
        return None

    def _answer(self, phone: int, request: int, why_not: WhyNot | None) -> None:
        refusal = self._wording(say(f"tap.{why_not}")) if why_not else None
        self._post([phone], answer=request, refusal=refusal)

    def _caption(self, utterance: Utterance) -> None:
        """For programs that follow the game. The page itself plays the box's sound."""
        said = {
            "text": self._conductor.narrator.aloud(utterance.words),
            "mustBeHeard": utterance.must_be_heard,
        }
        self._post(self._phones, said=said)

    def _standing(self) -> Words:
        if not (match := self._companion.match):
            return ""
        facts = partial(GAMES[match.rules.name].standing, match.state)
        return tuple(
            fact.text
            for each in sorted(present(match.state))
            for fact in facts(each, match.names[each])
            if fact.worth_telling
        )

    def show(self, view: View) -> None:
        now_s, wanted = self._clock.now(), dict[tuple[Shape, bool], list[int]]()
        for number, phone in self._phones.items():
            if phone.shape:
                wanted.setdefault((phone.shape, phone.is_grown_up), []).append(number)
        self._mirrors = {
            key: self._mirrors.get(key) or Mirror(self._wording, *key) for key in wanted
        }
        is_left_open = self._conductor.is_left_open
        for key, each in self._mirrors.items():
            if each.is_due(view, now_s, is_left_open):
                frame = each.frame(view, now_s, is_left_open, self._standing())
                self._post(wanted[key], "frame", frame=frame, question=self._hands.question)
        if self._toy and self._phones and time.monotonic() >= self._toy_s:
            self._show_toy(self._toy, view)

    def _show_toy(self, toy: Toy, view: View) -> None:
        game = match.rules.name if (match := self._companion.match) else None
        if (showing := ((angles := toy.angles_deg()), game, view.page.spinner)) == self._toy_drawn:
            return
        self._toy_drawn, self._toy_s = showing, time.monotonic() + mirror.FRAME_S / 2
        drawings = {
            spinner: drawn(picture, self._wording, TOY_SIDE, TOY_SIDE)
            for spinner, picture in toy.spinners(game).items()
        }
        by_spinner = dict(zip(SPINNERS, angles, strict=True))
        self._post(self._phones, "toy", toy=drawings, angles=by_spinner, awaited=view.page.spinner)

    def close(self) -> None:
        self._conductor.narrator.listeners.remove(self._caption)
        self._phones.clear()
        self._share_sound()
        for hand in self._hand_of.values():
            hand.is_gone = True
        self.link.close()
        self._desk.close()
