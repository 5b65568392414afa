"""Telling the failures that a user can act on from faults in the program."""

from sqlalchemy.exc import DatabaseError, OperationalError

from preprocessor.errors import ScenthoundError

_NO_SPACE = ("disk is full", "No space left", "quota exceeded", "File too large", "disk I/O error")


def explain(error: BaseException) -> str | None:
    """One line for the user, or None for a fault that deserves its traceback."""
    if isinstance(error, ScenthoundError):
        return str(error)
    cause = str(getattr(error, "orig", error)).partition("\n")[0]
    if any(sign in cause for sign in _NO_SPACE):
        return f"The disk is full or cannot be written ({cause}). What was stored is safe: free space and run it again"
    if isinstance(error, OperationalError) or type(error) is DatabaseError:
        return f"The database failed: {cause}"
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else cause
    return None
