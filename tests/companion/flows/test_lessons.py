"""Lessons, the help, and laying out a game that was put away."""

from itertools import pairwise

import pytest

from companion.art.animation import PLAYS_FOR_S
from companion.art.canvas import Box
from companion.art.symbols import cards
from companion.dialogue.conductor import HOLD_S, LONG_SILENCE_S
from companion.dialogue.inputs import Finger, Press, Tap
from companion.files.settings import Settings
from companion.phone.canvas import ListingCanvas, drawn
from companion.phone.mirror import Mirror, may_do, shape_for
from companion.play.experience import earlier_times
from companion.plugins.catalogue import GAMES
from game.carpet import Lamp
from game.gigantik.track import STAND_IN, write_track
from tests.family import BOTH_ABOARD, ENGLISH, READY_TO_FLY, Family

THREE_ABOARD = [*BOTH_ABOARD, {"lamp": "carpet"}, {"seat": "left"}]


def newcomers(**more):
    return Family(**{"sensor": None, "settings": Settings(), **more})


def test_a_lesson_waits_for_the_tick_and_comes_back_after_the_menu_and_from_the_help():
    family = newcomers().sit_down()
    family.choose("genie")
    family.wait(LONG_SILENCE_S + 5)
    assert (family.page.name, family.title) == ("lesson", "The Genie is yours")
    family.choose(1)
    assert "Ann takes the Genie" in ENGLISH(family.page.news.text)
    family.press("back")
    family.choose(2)
    assert family.body.startswith("Put the big Genie card in front of you, Ann.")
    family.choose(None, "genie")
    family.menu()
    family.press("back")
    assert family.title == "The Genie changes hands"


def test_the_next_fair_spin_ends_a_lesson_and_counts():
    family = newcomers(sensor="as5600").sit_down()
    family.lamp("genie", "genie")
    assert (family.state.genie, family.title) == (1, "The Genie changes hands")


def test_a_loop_moves_on_the_screen_and_the_phone_then_rests_until_it_is_asked_for_again():
    family = newcomers(size=(320, 240)).sit_down()
    family.choose("genie")
    view, mirror = family.loop.view, Mirror(ENGLISH, shape_for(800, 600), False)
    frames = [mirror.frame(view, view.shown_s + age_s, False, "") for age_s in (1, 1.5, 30, 31)]
    assert frames[0] != frames[1]
    assert frames[2] == frames[3]
    assert not mirror.is_due(view, view.shown_s + 32, False)

    def frames_in_a_second():
        before = family.glass.frames
        family.wait(1)
        return family.glass.frames - before

    assert 24 <= frames_in_a_second() <= 34
    family.rig.clock.sleep(PLAYS_FOR_S + 5)
    family.wait(0.1)
    assert frames_in_a_second() == 0
    family.touch(Press("repeat"))
    assert (family.page.name, frames_in_a_second() >= 12) == ("lesson", True)


def test_the_first_lessons_only_tick_is_its_button():
    family = newcomers(size=(320, 240))
    family.choose("new", "carpet", 2, 0)
    while family.page.name != "briefing":
        family.press("ok")
    [tick] = [box for box, action in family.screen.spots if action == Tap(0)]
    assert (family.title, family.page.picture, min(tick[2:]) > 100) == ("Hello!", None, True)


def test_the_tassels_are_taught_to_all_riders_at_once_before_the_first_flight():
    family = newcomers().sit_down(*THREE_ABOARD, hands=[[4], [3, 8], [7]])
    family.choose("carpet")
    assert family.title == "Watch your tassel"
    assert family.listen().endswith("Ann and Cy have the left tassel. Bo has the right tassel.")
    family.choose(1, (3,), (4,), "carpet")
    assert family.page.name == "carpet_by_hand"


@pytest.mark.parametrize(
    ("hands", "told"),
    [
        ([[4], [3], [7]], "Ann, your own tassel says 3, so you stay aboard."),
        ([[1], [4, 8], [7]], "Ann and Cy have no 3, and stay aboard."),
        ([[3, 5], [], [7]], "Bo has no cards, and stays aboard."),
    ],
)
def test_every_landing_says_who_stays_aboard_and_why(hands, told):
    family = Family(sensor=None).sit_down(*THREE_ABOARD, {"lamp": "carpet"}, hands=hands)
    family.choose((3,), (4,))
    assert told in ENGLISH(family.page.news.text)
    assert told in family.listen()


def test_one_press_says_what_to_do_and_shows_my_cards_and_loses_nothing():
    family = Family(sensor=None).sit_down({"lamp": "wish"})
    family.press("right", "back")
    assert family.listen().startswith("Ann, make a wish! Pick one of your cards to get rid of")
    family.choose(family.values[-1])
    assert family.body == "Bo has 4, 5, 5 and 8. Bo has 3 Wishes."
    family.choose(None)
    assert (family.page.name, family.conductor.focus, len(family.moves)) == ("wish", 1, 1)


def test_the_helps_picture_of_the_choices_leads_to_the_real_ones_and_makes_none():
    family = Family(sensor=None, size=(320, 240)).sit_down({"lamp": "wish"})
    family.touch(Press("help"))
    family.glass.inputs += [Finger(0.4, 0.3), Finger(0.4, 0.3, down=False)]
    family.wait(0.1)
    assert (family.page.name, len(family.moves)) == ("wish", 1)


def test_a_spin_counts_through_the_help():
    family = Family().sit_down()
    family.press("help")
    assert "Flick the lamp" in family.body
    family.lamp("genie")
    assert (family.page.name, family.state.genie) == ("spin", 0)


def test_where_back_goes_back_a_held_arrow_asks_and_the_help_goes_by_itself():
    family = Family(sensor=None)
    family.choose("new", "carpet")
    family.conductor.handle(Press("right"))
    family.wait(HOLD_S + 0.1)
    assert "Count everyone" in family.body
    family.wait(LONG_SILENCE_S)
    assert family.page.name == "players"


def test_a_table_screen_may_ask_but_the_help_shows_it_no_grown_ups_page():
    family = Family(sensor=None).sit_down()
    assert may_do(family.page, Press("help"), is_grown_up=False)
    family.menu()
    family.press("help")
    assert (family.page.name, family.page.for_grown_ups) == ("what_now", True)


def laid_out(family):
    family.menu("home", "continue", "boxed")
    steps = []
    while family.page.name == "laying_out":
        steps.append(family.body)
        family.choose(1)
    return " ".join(steps)


def test_carry_on_lays_out_a_boxed_game_step_by_step_and_says_what_was_left_open():
    family = newcomers().sit_down(*READY_TO_FLY[:2], {"lamp": "genie"}, {"lamp": "wish"})
    steps = laid_out(family)
    for step in (
        "Ann, take cards 1, 2, 3 and 4. Ann, take three tokens. Lay 2 with the Wish side up.",
        "Push your piece onto the left side, Ann.",
        "Genie card in front of you, Bo.",
    ):
        assert step in steps
    assert "Ann spun a Wish, and the token is turned already." in family.listen()
    assert family.page.name == "wish"


def test_it_lays_out_gigantik_too():
    track = write_track(STAND_IN.track)
    family = newcomers().sit_down({"roll": 5}, game="gigantik", track=track)
    assert "Ann is 5 hops from Start. Take one lamp out of the cave, Ann" in laid_out(family)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_lesson_has_its_words_and_moves(game):
    players = {0: "Ann", 1: "Bo"}
    for lesson in *game.briefing(players), *game.primer(players):
        canvas, drawings = ListingCanvas(ENGLISH), []
        for age_s in 0.1, 1.2:
            canvas.begin(0, age_s)
            lesson.picture(canvas, box := Box(0, 0, 314, 138))
            drawings.append(canvas.finished(box))
        assert drawings[0] != drawings[1], ENGLISH((lesson.title, lesson.words))


def test_the_cards_of_a_hand_stand_apart_and_never_level():
    marks = drawn(cards([2, 4, 5, 5]), ENGLISH, 70, 28)["marks"]
    for one, other in pairwise(Box(*mark[1]) for mark in marks if mark[0] == "panel"):
        assert other.x - one.x - one.width >= 3
        assert abs(other.y - one.y) >= 4


def test_an_earlier_game_is_read_for_its_lessons_once_and_again_when_it_changes(mocker):
    family = newcomers().sit_down({"lamp": "genie"})
    companion, game, who = family.companion, family.companion.sitting.game, family.match.ids[1]
    read = mocker.spy(family.store, "game")
    assert [earlier_times(companion, game)[who, None] for _ in range(2)] == [0, 0]
    assert read.call_count == 1
    family.match.play(Lamp("genie"))
    assert earlier_times(companion, game)[who, None] == 1
