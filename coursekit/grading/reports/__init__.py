"""Scores, and the tables and pages that give them."""
