"""The errors whose message is meant for the user. They live in the lowest layer so that every layer can raise them."""


class ScenthoundError(Exception):
    """Something the user can put right. The message is one line that names the cause."""


class InvalidInput(ScenthoundError):
    """An address, name, option or file that cannot be used as given."""


class NotFound(ScenthoundError):
    """A category, job, page or file that does not exist."""


class Conflict(ScenthoundError):
    """A request that the present state of the collection rules out."""


class Unavailable(ScenthoundError):
    """The database or the index cannot answer now; the same request may work later."""


class Unreadable(ScenthoundError):
    """One page or record that cannot be read. It is skipped, and the work goes on."""
