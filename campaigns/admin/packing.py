"""What was read from a file travels in its preview's form, so the server keeps nothing."""

from functools import partial
from typing import Any, TypeVar

import msgspec
from django.core import signing

from rules.errors import RuleError

Parcel = TypeVar("Parcel", bound=msgspec.Struct)
_SALT = "import-preview"


class _Serializer:
    def __init__(self, shape: type[msgspec.Struct]) -> None:
        self.shape = shape

    def dumps(self, parcel: msgspec.Struct) -> bytes:
        return msgspec.json.encode(parcel)

    def loads(self, data: bytes) -> msgspec.Struct:
        return msgspec.json.decode(data, type=self.shape)


def pack(parcel: msgspec.Struct) -> str:
    serializer: Any = partial(_Serializer, type(parcel))
    return signing.Signer(salt=_SALT).sign_object(parcel, serializer, compress=True)


def unpack(text: str, shape: type[Parcel]) -> Parcel:
    serializer: Any = partial(_Serializer, shape)
    try:
        parcel: Parcel = signing.Signer(salt=_SALT).unsign_object(text, serializer)
    except (signing.BadSignature, msgspec.DecodeError) as error:
        raise RuleError("The preview did not come back whole. Read the file again.") from error
    return parcel
