"""An import's preview carries what was read in its own form, so the server keeps nothing."""

from typing import Any, TypeVar

import msgspec
from django.core import signing

from rules.errors import RuleError

S = TypeVar("S", bound=msgspec.Struct)
_SALT = "import-preview"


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
