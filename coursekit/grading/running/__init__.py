"""Running submitted code, confined."""
