"""The database's tables. A later format adds a script to MIGRATIONS and changes none."""

import sqlite3

MIGRATIONS = (
    """
    CREATE TABLE games (
        number INTEGER PRIMARY KEY,  -- the order of games; the clock may jump, so dates are not
        uid TEXT NOT NULL UNIQUE,
        game TEXT NOT NULL,
        started TEXT NOT NULL,
        players TEXT NOT NULL,
        winner INTEGER,
        moves INTEGER NOT NULL,
        body BLOB NOT NULL  -- zlib-compressed JSON, whose checksum shows damage
    );
    CREATE TABLE wheels (id INTEGER PRIMARY KEY, spaces TEXT NOT NULL, simulated INTEGER NOT NULL,
        UNIQUE (spaces, simulated));
    CREATE TABLE landings (
        id INTEGER PRIMARY KEY,
        game TEXT NOT NULL,
        move INTEGER NOT NULL,
        player TEXT NOT NULL,
        spinner TEXT NOT NULL,
        turns REAL NOT NULL,
        wheel INTEGER NOT NULL,
        space INTEGER NOT NULL
    );
    CREATE TABLE traces (number INTEGER PRIMARY KEY, spin TEXT NOT NULL, samples BLOB NOT NULL);
    CREATE TABLE facts (name TEXT PRIMARY KEY, value NOT NULL);
    INSERT INTO facts VALUES ('saves', 0), ('preferences', '{}');
    """,
)
DATABASE_FORMAT = len(MIGRATIONS)


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    for version in range(format_of(connection), DATABASE_FORMAT):
        connection.executescript(
            f"BEGIN IMMEDIATE; {MIGRATIONS[version]} PRAGMA user_version = {version + 1}; COMMIT;"
        )


def saves_in(connection: sqlite3.Connection) -> int:
    """How many times a game has been saved, which shows whether the latest saves are there."""
    row = connection.execute("SELECT value FROM facts WHERE name = 'saves'").fetchone()
    if row is None or not isinstance(row[0], int):
        raise sqlite3.DatabaseError("the count of saves is missing")
    return row[0]
