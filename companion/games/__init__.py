"""Each game is a plug-in: see `plugin.Game`."""
