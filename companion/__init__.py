"""What joins the rules to the sensors, and meets people."""
