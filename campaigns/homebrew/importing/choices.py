"""Reads the choices that a person makes in an import's preview."""

from typing import Any, TypeVar

import msgspec
from django.core import signing
from django.http import QueryDict

from campaigns.homebrew.importing.items import ImportItem
from campaigns.homebrew.importing.preview import KEEP, LEAVE, Line, choice_field
from rules.errors import RuleError

S = TypeVar("S", bound=msgspec.Struct)
_SALT = "import-preview"


class UnseenError(RuleError):
    """The import would replace or duplicate something that its preview has not shown."""


def take_choices(items: list[ImportItem], data: QueryDict) -> list[ImportItem]:
    """Returns those that need a choice and have none."""
    unseen = []
    for number, item in enumerate(items):
        if item.identical:
            continue
        options = {KEEP: None} | {row.pk: row for row in item.replaceable}
        choice = data.get(choice_field(number, item), "")
        if choice == LEAVE and item.is_optional:
            item.wanted = False
            item.replaces = None
        elif choice in options:
            item.replaces = options[choice]
        elif item.wanted and item.same_named:
            unseen.append(item)
    return unseen


def held_choices(data: QueryDict, shown: list[Line]) -> list[tuple[str, str]]:
    """Returns the posted choices that none of these lines will post again."""
    fields = {line.field for line in shown}
    return [
        (name, str(data[name]))
        for name in data
        if name.startswith("choice.") and name not in fields
    ]


def require_choices(items: list[ImportItem], data: QueryDict) -> None:
    if unseen := take_choices(items, data):
        more = f" and {len(unseen) - 1:,} more" if unseen[1:] else ""
        raise UnseenError(
            f"Check what is to become of “{unseen[0].content.name}”{more} below, and then go on. "
            "Something of that name is already here."
        )


class _Json:
    def dumps(self, obj: Any) -> bytes:
        return msgspec.json.encode(obj)

    def loads(self, data: bytes) -> Any:
        return msgspec.json.decode(data)


def pack(read: msgspec.Struct) -> str:
    return signing.Signer(salt=_SALT).sign_object(read, _Json, compress=True)


def unpack(text: str, shape: type[S]) -> S:
    try:
        return msgspec.convert(signing.Signer(salt=_SALT).unsign_object(text, _Json), shape)
    except (signing.BadSignature, msgspec.DecodeError) as error:
        raise RuleError("The preview did not come back whole. Read the file again.") from error
