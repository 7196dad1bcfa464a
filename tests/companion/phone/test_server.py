"""The server's refusals and limits, over plain HTTP on this computer."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import aiohttp
import pytest

from benchmarks.visitor import in_background
from companion.phone.web import limits
from companion.phone.web.live import MOST_UNREAD_POSTS, RECEIPT
from companion.phone.web.messages import LARGEST_UPLOAD_BYTES, Post
from tests.companion.phone.conftest import until


@pytest.fixture
def box(home):
    return home(sensor=None).switched_on()


def test_a_stranger_learns_only_how_to_pair_and_another_site_not_even_through_a_phone(box):
    paths = "/", "/page.js", "/live", "/desk/game", "/sound/a", "/here/a", "/manifest/a", "/nothing"
    answers = [box.ask(path, "magic_carpet=guess") for path in (*paths, "/pair")]
    [(status, body, server)] = {
        (each.status, each.body, each.headers["Server"]) for each in answers
    }
    assert (status, server, b"choose Grown-ups and then Phone" in body) == (401, None, True)

    cookie, table, mute = box.cookie(), box.cookie("table"), b'{"muted": [true]}'
    assert "default-src 'none'" in box.ask("/", cookie).headers["Content-Security-Policy"]
    refused = [
        box.ask("/", cookie, Host="other.example"),
        box.ask("/live", cookie, Upgrade="websocket", Origin="http://other.example"),
        *(
            box.ask("/desk/choose", cookie, "POST", mute, Origin=origin)
            for origin in ("http://other.example", "null", "")
        ),
        box.ask("/desk/backup.zip", table),
        box.ask("/desk/choose", table, "POST", mute),
    ]
    assert {each.status for each in refused} == {403}
    assert not box.family.choices.family.muted
    too_long = box.ask(
        "/desk/restore", cookie, "POST", **{"Content-Length": str(LARGEST_UPLOAD_BYTES + 1)}
    )
    assert (too_long.status, json.loads(too_long.body)[:23]) == (413, "That file is over 24 MB")


def test_strangers_give_way_to_a_paired_phone_and_their_guesses_are_cut_short(box):
    cookie = box.cookie()
    with ExitStack() as stack:
        held = [
            stack.enter_context(socket.create_connection(("127.0.0.1", box.port), 5))
            for _ in range(limits.MOST_FROM_ONE_ADDRESS + 1)
        ]
        assert held[0].recv(1) == b""
        assert box.ask("/", cookie).status == 200
    statuses = [box.ask("/pair/guess").status for _ in range(limits.PAIRING_TRIES_A_MINUTE)]
    assert statuses == [401] * (limits.PAIRING_TRIES_A_MINUTE - 1) + [429]
    assert box.ask("/pair/guess", cookie).status == 303


def test_a_slow_phone_skips_to_the_latest_picture_and_misses_no_words(box):
    service, cookie, slow = box.switch.service, box.cookie(), box.visitor()
    slow.dawdles = True
    for number in range(12):
        for key, topic in ("picture", "picture"), ("line", ""):
            service.link.send(Post([*service._phones], json.dumps({key: number}), topic))
        box.ask("/pair/guess", cookie)  # its answer follows those posts through the server
    slow.dawdles = False
    until(lambda: slow.latest.get("line") == slow.latest.get("picture") == 11)
    assert [each["line"] for each in slow.messages if "line" in each] == [*range(12)]
    assert sum("picture" in each for each in slow.messages) <= MOST_UNREAD_POSTS + 1


def test_too_many_pages_and_too_much_talk_are_refused_and_nonsense_upsets_nobody(box):
    cookie, service = box.cookie("table"), box.switch.service
    pages = [box.visitor(cookie=cookie, page=f"page{n}") for n in range(limits.MOST_PHONES)]
    with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
        box.visitor(cookie=cookie)
    again = box.visitor(cookie=cookie, page="page0")
    in_background(pages[1].socket.send_str("x" * 2 * limits.LARGEST_MESSAGE_BYTES))

    async def babble(page, text):
        with suppress(ConnectionError):
            for _ in range(10 * limits.MESSAGES_A_SECOND):
                await page.socket.send_str(text)

    in_background(babble(pages[2], "{}"))
    in_background(babble(pages[3], RECEIPT))
    until(lambda: all(each.socket.closed for each in pages[:4]))
    for page, text in (pages[4], '{"a":' + "[" * 1010), (pages[5], '{"tap": "x"}'):
        in_background(page.socket.send_str(text))
        assert "could not read" in until(lambda page=page: page.latest.get("refusal"))
    assert again.ask(tap=0) is None
    assert box.switch.service is service


def test_a_server_that_dies_leaves_play_alone_and_comes_back(home):
    box = home(lambda family: family.sit_down()).switched_on()
    cookie, first = box.cookie(), box.switch.service
    box.do(lambda family: (first.link.close(), family.lamp("genie")))
    assert box.family.state.genie == 0
    until(lambda: box.switch.service not in (None, first) and box.guests.address)
    assert box.ask("/", cookie).status == 200


def test_the_command_serves_with_no_display_and_another_prints_a_code(tmp_path):
    def command(*arguments):
        return [sys.executable, "-m", "companion", *arguments, "--data-dir", str(tmp_path)]

    bare = {
        key: value
        for key, value in os.environ.items()
        if key not in ("SDL_VIDEODRIVER", "DISPLAY", "WAYLAND_DISPLAY")
    }
    assert (
        "No companion is running"
        in subprocess.run(command("phone"), capture_output=True, text=True).stderr
    )
    with subprocess.Popen(
        command("play", "--sim", "--phone", "--port", "0"),
        stdout=subprocess.PIPE,
        text=True,
        env=bare,
    ) as play:
        try:
            link = urlsplit(play.stdout.readline().strip())
            assert (link.hostname, link.path[:6]) == ("127.0.0.1", "/pair/")
            code = subprocess.check_output(command("phone", "--table"), text=True, encoding="utf-8")
            assert "█" in code
            assert urlsplit(code.splitlines()[-1]).netloc == link.netloc
            second = [
                *command("play", "--sim", "--phone", "--port", str(link.port)),
                "--data-dir",
                str(tmp_path / "b"),
            ]
            assert "another --port" in subprocess.run(second, capture_output=True, text=True).stderr
        finally:
            play.terminate()
    assert play.returncode == 0


def test_whatever_the_server_says_wakes_a_dozing_game(home, mocker):
    wake = mocker.patch("firmware_bridge.live.station.Station.wake")
    place = home().switched_on()
    wake.reset_mock()
    place.visitor()
    until(lambda: wake.called)
