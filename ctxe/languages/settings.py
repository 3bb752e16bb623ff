"""Reading a manifest that may hold anything anywhere."""

from typing import TypeVar

T = TypeVar("T")


def setting(data: object, kind: type[T], *keys: str) -> T:
    """What lies under these keys, or an empty value if that is not of this kind."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, kind) else kind()
