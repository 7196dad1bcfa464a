"""Real drivers. They see only a bus or a pin factory, so the simulator can stand beneath them."""
