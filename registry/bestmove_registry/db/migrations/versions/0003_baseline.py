"""The oldest schema that was released. A new registry is made from `tables.py`, not from here."""

revision = "0003"
down_revision = None
