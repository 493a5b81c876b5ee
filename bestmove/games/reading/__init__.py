"""Reads boards, moves and game records in whatever form clients send them."""
