"""Undo and redo, as lists of states."""

from collections.abc import Callable
from dataclasses import replace

from algui.session.state import State

_CACHED_STATES = 8


class History:
    """The current state, those before it and those undone. Scripts and the window share it."""

    def __init__(self, state: State) -> None:
        self._states = [state]
        self._position = 0
        self.listeners: list[Callable[[State], None]] = []
        """Called with each state before it becomes current. If one raises, nothing changes."""

    @property
    def state(self) -> State:
        return self._states[self._position]

    @property
    def can_undo(self) -> bool:
        return self._position > 0

    @property
    def can_redo(self) -> bool:
        return self._position + 1 < len(self._states)

    def push(self, state: State) -> None:
        """Make ``state`` current, as one undo step. An equal state is no step."""
        if not is_change(self.state, state):
            return
        self._go(+1, state)
        del self._states[self._position + 1 :]
        old = self._position - 1 - _CACHED_STATES
        if old >= 0:
            # A copy has no cached results, so memory does not grow with rows times steps.
            self._states[old] = replace(self._states[old])

    def undo(self) -> bool:
        """Step back; False if there is nothing to undo."""
        return self.can_undo and self._go(-1, self._states[self._position - 1])

    def redo(self) -> bool:
        """Step forward; False if there is nothing to redo."""
        return self.can_redo and self._go(+1, self._states[self._position + 1])

    def _go(self, step: int, state: State) -> bool:
        if len(state.spent) < len(self.state.spent):
            # A round of random checks that has begun is never given back.
            state = replace(state, spent=self.state.spent)
        for listener in self.listeners:
            listener(state)
        self._position += step
        self._states[self._position : self._position + 1] = [state]
        return True


def is_change(old: State, new: State) -> bool:
    """Whether two states differ, be it only in who gave an answer, which equality leaves out."""
    pairs = zip(old.answers, new.answers, strict=False)
    return old != new or any((a.origin, a.by) != (b.origin, b.by) for a, b in pairs)
