"""Reaches into a registry's file, as a fault or another release would."""

import sqlite3
from contextlib import closing


def sql(path, statement, *parameters):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement, parameters).fetchall()
