"""The colours of the window, of figures, of notebooks and of exported pages."""

from dataclasses import dataclass

CLASS_COLORS = 25

_MORE_CLASSES = (
    # On a light and on a dark surface. The most distinct come first, and none is the accent.
    ("#1b8038", "#5fd178"),
    ("#c4268c", "#ff85cf"),
    ("#007f8f", "#3fd4e3"),
    ("#8f7200", "#e8d44d"),
    ("#cc2229", "#ff6f66"),
    ("#74492b", "#c99f7f"),
    ("#3d4c66", "#c3cfe6"),
    ("#8e24aa", "#d977f5"),
    ("#5c7d00", "#b1dd4c"),
    ("#1c2f9e", "#8492ff"),
    ("#8c1140", "#f59bb0"),
    ("#005c4b", "#7fe3c4"),
    ("#a8622f", "#ffc594"),
    ("#46789e", "#a3d5ff"),
    ("#56561a", "#b0b060"),
    ("#a15b83", "#d98cb8"),
    ("#2e5e14", "#8fbf73"),
    ("#8f2500", "#f0855a"),
    ("#0a5478", "#4fb3d9"),
    ("#5e2a66", "#e3b8eb"),
    ("#3f7d6b", "#45b89c"),
    ("#b05555", "#ffb3ad"),
    ("#756b5a", "#dbd0b8"),
)


@dataclass(frozen=True, kw_only=True)
class Colors:
    """Colours as "#rrggbb". Text colours and both classes are legible on every background."""

    dark: bool
    window: str
    """Behind the panels."""
    surface: str
    """Panels, plots and fields."""
    raised: str
    """Buttons, hovered rows and tiles."""
    border: str
    text: str
    muted: str
    """Secondary text and axes."""
    neutral: str
    """Open points, and marks of neither class."""
    negative: str
    positive: str
    accent: str
    """The query's ring, selection and focus. Never a class."""
    good: str
    danger: str
    marker: str
    """A highlighter's ink: behind what a search has found, or a lesson points at."""

    def of_class(self, index: int) -> str:
        """A class's colour, which adding classes never changes. It repeats after 25 classes."""
        place = index % CLASS_COLORS
        if place < 2:
            return self.positive if place else self.negative
        return _MORE_CLASSES[place - 2][self.dark]


LIGHT_COLORS = Colors(
    dark=False,
    window="#f1f2f5",
    surface="#ffffff",
    raised="#f4f5f8",
    border="#d9dce3",
    text="#1b1f29",
    muted="#5f6776",
    neutral="#8b93a2",
    negative="#1769c4",
    positive="#c25400",
    accent="#6a45d8",
    good="#0f7a5a",
    danger="#c02640",
    marker="#ffdf4d",
)
DARK_COLORS = Colors(
    dark=True,
    window="#131519",
    surface="#1d2027",
    raised="#282c35",
    border="#383d49",
    text="#e8eaf0",
    muted="#9fa7b6",
    neutral="#7f8898",
    negative="#5aabff",
    positive="#ffa040",
    accent="#b39bff",
    good="#4fd1a5",
    danger="#ff7d8f",
    marker="#7d6a12",
)
