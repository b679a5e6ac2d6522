"""Where the icons, lessons, example data and the manual are."""

from pathlib import Path


def _folder(installed: str, in_checkout: str) -> Path:
    """A folder is inside the package once it is installed, and beside it in a checkout."""
    inside = Path(__file__).with_name(installed)
    return inside if inside.is_dir() else Path(__file__).parents[1] / in_checkout


RESOURCES = _folder("resources", "resources")
MANUAL = _folder("manual", "docs")
