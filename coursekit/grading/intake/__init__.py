"""What was handed in, whose it is, and where its answers are."""
