"""A database for one served site, and what can be seen of it from outside."""

import os
import secrets
import sqlite3
from contextlib import closing, contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import psycopg

DATABASE = "radsite.sqlite3"
_WRITERS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = %s AND state = 'idle in transaction' AND backend_xid IS NOT NULL"""


@contextmanager
def own_postgresql():
    """An empty database beside DATABASE_URL's: a connection to its server, its name and its env."""
    url, name = os.environ["DATABASE_URL"], f"test_served_{secrets.token_hex(4)}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield server, name, {"DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl()}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def database(data):
    """Gives the `env` that selects it, and `is_writing()`: is a write transaction open?"""
    if not os.environ.get("DATABASE_URL"):
        yield SimpleNamespace(env={}, is_writing=lambda: _is_locked(data / DATABASE))
        return
    with own_postgresql() as (server, name, env):
        yield SimpleNamespace(
            env=env, is_writing=lambda: server.execute(_WRITERS, [name]).fetchone()[0] > 0
        )


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def _is_locked(path):
    with closing(sqlite3.connect(path, timeout=0)) as probe:
        try:
            probe.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            return "database is locked" in str(error)
    return False
