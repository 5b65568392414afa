"""The operator's token."""

import secrets
from pathlib import Path

from filelock import FileLock

from operations.collection import Collection


def token_file(collection: Collection) -> Path:
    return collection.settings.data / "token"


def operator_token(collection: Collection) -> str:
    """The token of the settings, or else the one in the collection's folder, which is made on first use."""
    if collection.settings.token:
        return collection.settings.token
    path = token_file(collection)
    with FileLock(path.with_suffix(".lock")):
        path.touch(0o600)
        path.chmod(0o600)  # a copy or an editor may have opened it to others
        token = path.read_text(encoding="utf-8-sig", errors="replace").strip()
        if not token:
            token = secrets.token_urlsafe(32)
            path.write_text(token + "\n", encoding="utf-8")
    return token
