import pytest

from companion.appliance.likely_speech import likely_texts, stock_texts
from companion.files.settings import Settings
from companion.simulation.demo import Demo, virtual_companion
from companion.sound.voices import sentences
from companion.storage.store import Store
from companion.wording import Wording
from game.carpet import Landing
from tests.family import steady_table


@pytest.mark.parametrize("game", ["carpet", "gigantik"])
def test_the_telling_of_nearly_every_move_was_foreseen(game):
    virtual = steady_table("as5600")
    companion = virtual_companion(virtual, Store(None), wording := Wording(), Settings(), 1)
    demo, foreseen, moves, hits = Demo(companion, virtual, game, 1, players=2), [], 0, []
    for page in demo.pages():
        if companion.match and len(companion.match.moves) > moves:
            moves, told = len(companion.match.moves), wording(page.news.text)
            hits.append(any(text and told.startswith(text) for text in foreseen) or not told)
        foreseen = list(likely_texts(companion, demo.loop.narrator, page))
    assert sum(hits) > 0.8 * len(hits) > 10


def test_the_first_words_of_every_landing_are_in_stock():
    virtual = steady_table("as5600")
    companion = virtual_companion(virtual, Store(None), wording := Wording(), Settings(), 1)
    demo, stock, told = Demo(companion, virtual, "carpet", 1, players=2), [], []
    for page in demo.pages():
        if (sitting := companion.sitting) and not stock:
            stock = [sentences(each)[0] for each in stock_texts(sitting, demo.loop.narrator)]
        moves = sitting.match.moves if sitting else []
        if moves and isinstance(moves[-1], Landing) and page.news:
            told.append(sentences(wording(page.news.text))[0])
    assert len(set(told)) > 3
    assert set(told) <= set(stock)
