"""Peg solitaire: one set of rules, with the board as data."""
