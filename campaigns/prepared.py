"""Queries that the busiest pages make, compiled once.

The ORM takes several times longer to build a simple query than the database takes to run it.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import JSONField, Model, QuerySet
from django.db.models.base import ModelState

M = TypeVar("M", bound=Model)
# Stands for an argument while a query is compiled. It suits a text column or a number alike.
_FIRST_MARK = 2_000_000_000


class Prepared(Generic[M]):
    """`build` is called once, with marks for arguments, so it must not branch on them."""

    def __init__(self, build: Callable[..., QuerySet[M]], *columns: str) -> None:
        self._build, self._columns = build, columns
        self._compiled: tuple[str, Sequence[Any], list[int | None]] | None = None

    def rows(self, *arguments: str | int) -> list[tuple[Any, ...]]:
        """Its columns as the database gives them. JSON is still text."""
        self._compiled = self._compiled or self._compile()
        sql, fixed, slots = self._compiled
        values = [
            f if slot is None else arguments[slot] for f, slot in zip(fixed, slots, strict=True)
        ]
        with connection.cursor() as cursor:
            cursor.execute(sql, values)
            return list(cursor.fetchall())

    def models(self, *arguments: str | int) -> list[M]:
        """Columns that it does not name are deferred, and annotations become attributes."""
        return [self._model_of(row) for row in self.rows(*arguments)]

    def _compile(self) -> tuple[str, Sequence[Any], list[int | None]]:
        count = len(inspect.signature(self._build).parameters)
        marks = [str(_FIRST_MARK + index) for index in range(count)]
        query = self._build(*marks)
        self._model = query.model
        fields = {field.attname: field for field in query.model._meta.concrete_fields}
        self._json = [name for name in self._columns if isinstance(fields.get(name), JSONField)]
        sql, fixed = query.values_list(*self._columns).query.sql_with_params()
        slots = [marks.index(str(value)) if str(value) in marks else None for value in fixed]
        return sql, fixed, slots

    def _model_of(self, row: tuple[Any, ...]) -> M:
        values = dict(zip(self._columns, row, strict=True))
        for name in self._json:
            values[name] = values[name] and msgspec.json.decode(values[name])
        # As unpickling does. A model's own constructor costs more than the query.
        made = self._model.__new__(self._model)
        made.__dict__.update(values, _state=ModelState())
        made._state.adding, made._state.db = False, DEFAULT_DB_ALIAS
        return made


def columns_of(model: type[Model], *, but: Sequence[str] = ()) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields if field.name not in but]


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def insert(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """As bulk_create, for values that are ready for the database."""
    names = ", ".join(map(connection.ops.quote_name, columns))
    marks = ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({marks})", rows)


def update_states(model: type[Model], states: Mapping[str, object]) -> int:
    """Sets the `state` of the rows with these ids, and says how many of them there were."""
    rows = [(None if state is None else as_json(state), key) for key, state in states.items()]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {model._meta.db_table} SET state = %s WHERE id = %s", rows)
        return int(cursor.rowcount)
