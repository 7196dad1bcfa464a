"""The games on offer."""

from typing import Any

from companion.games.carpet.plugin import MagicCarpet
from companion.games.gigantik.plugin import Gigantik
from companion.games.plugin import Game

GAMES: dict[str, Game[Any]] = {game.name: game for game in (MagicCarpet(), Gigantik())}
