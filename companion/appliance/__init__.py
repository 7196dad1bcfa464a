"""Running unattended: the real-time loop, systemd, and checks of the installation."""
