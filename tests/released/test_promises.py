"""Whatever a script could use in an earlier release is still there, and means the same."""

import json
from pathlib import Path

import pytest

from tests.released.surface import surface

RELEASES = sorted(Path(__file__).parent.glob("*.json"))


def losses(old, new, place=""):
    """Where ``new`` lacks or changes a part of ``old``. It may add to it."""
    if not isinstance(old, dict) or not isinstance(new, dict):
        keyword_only = place.endswith("/place") and old is None
        # No call that worked left out a required argument, so it may get a default.
        required = place.endswith("/default") and old == "required"
        return (
            [] if old == new or keyword_only or required else [f"{place}: {old!r} became {new!r}"]
        )
    lost = [f"{place}/{key} is gone" for key in old if key not in new]
    for key, part in new.items():
        if key in old:
            lost += losses(old[key], part, f"{place}/{key}")
        elif isinstance(part, dict) and part.get("default") == "required":
            lost.append(f"{place}/{key} is newly required")
    return lost


def test_nothing_that_was_released_is_lost(qapp):
    today = surface()
    assert RELEASES
    for release in RELEASES:
        assert losses(json.loads(release.read_text()), today) == []


@pytest.mark.parametrize(
    "new",
    [
        {},
        {"seed": {"place": 1, "default": "0"}},
        {"seed": {"place": None, "default": "0"}},
        {"seed": {"place": 0, "default": "1"}},
        {"seed": {"place": 0, "default": "0"}, "more": {"place": 1, "default": "required"}},
    ],
)
def test_a_break_is_noticed(new):
    assert losses({"seed": {"place": 0, "default": "0"}}, new)
