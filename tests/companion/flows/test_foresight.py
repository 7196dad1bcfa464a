"""Pages are drawn ahead, which saves time and changes nothing."""

import copy

import pygame
import pytest

from companion.files.settings import Settings
from companion.flows.foresight import likely_pages
from companion.screen import sprites, surface_canvas
from companion.screen.screen import Screen
from companion.simulation.demo import Demo, virtual_companion
from companion.storage.store import Store
from companion.wording import Wording
from tests.family import Glass, steady_table


def play(game, foresees, made, most_pages=70):
    """What was shown, said and saved, and whether each page in play had to make a sprite."""
    virtual, wording, shown, unready = steady_table("as5600"), Wording(), [], []
    companion = virtual_companion(virtual, Store(None), wording, Settings(), 1)
    companion.store.listeners.append(lambda saved: shown.append(copy.deepcopy(saved.moves)))
    demo = Demo(companion, virtual, game, 1, players=3, computers=1)
    demo.loop.narrator.listeners.append(lambda said: shown.append(wording(said.words)))
    screen = Screen(glass := Glass((320, 240)), virtual.rig.clock, wording)
    for _, page in zip(range(most_pages), demo.pages(), strict=False):
        made.clear()
        screen.refresh(demo.loop.view)
        if page.has_menu and companion.match:
            unready.append(bool(made))
        if foresees:
            list(screen.rehearse(likely_pages(companion, page)))
        shown.append(pygame.image.tobytes(glass.frame, "RGB"))
    return shown, unready


@pytest.mark.parametrize("game", ["carpet", "gigantik"])
def test_most_pages_find_their_pictures_ready_and_the_game_is_the_same(game, mocker):
    made, keep = [], sprites._Shelf.keep
    mocker.patch.object(sprites._Shelf, "keep", lambda *each: (made.append(1), keep(*each)))
    (plain, unready), (foreseen, still_unready) = (play(game, each, made) for each in (False, True))
    assert foreseen == plain
    assert sum(unready) > 0.7 * len(unready) > 20
    assert sum(still_unready) < len(unready) / 4


@pytest.mark.parametrize("game", ["carpet", "gigantik"])
def test_a_rematch_is_drawn_ahead_and_the_finished_game_is_left_as_it_was(game):
    virtual = steady_table("as5600")
    companion = virtual_companion(virtual, Store(None), Wording(), Settings(), 1)
    *_, won = Demo(companion, virtual, game, 1, players=2).pages()
    before = copy.deepcopy(
        (companion.match.saved, companion.store.game(), companion.rng.getstate())
    )
    *setting_up, first_turn = likely_pages(companion, won)
    assert ("deal" in [each.name for each in setting_up]) == (game == "carpet")
    assert first_turn.news.text.key == "new.begin"
    assert (companion.match.saved, companion.store.game(), companion.rng.getstate()) == before


def test_large_pictures_do_not_push_small_ones_out():
    kept, dot = sprites.Sprites(surface_canvas.SMALLEST), '<circle r="9" fill="#fff"/>'
    small, large = (kept.get(sprites.rasterised, dot, (side, side)) for side in (10, 200))
    for side in range(201, 210):
        kept.get(sprites.rasterised, dot, (side, side))
    assert kept.get(sprites.rasterised, dot, (10, 10)) is small
    assert kept.get(sprites.rasterised, dot, (200, 200)) is not large
