"""Label data with as few questions as possible.

The names in ``__all__`` are the public API. The subpackages are internal.
"""

from algui.errors import InputError
from algui.files.scripting import open_session, write_labels
from algui.files.tables.reading import read_pool
from algui.lab.claims import check_claims
from algui.lab.examples import example_pool
from algui.lab.hunt import hunt
from algui.lab.race_script import race
from algui.pools.pool import Pool
from algui.session.outcome import Status
from algui.session.session import Session

__all__ = [
    "InputError",
    "Pool",
    "Session",
    "Status",
    "check_claims",
    "example_pool",
    "hunt",
    "open_session",
    "race",
    "read_pool",
    "write_labels",
]
