"""The growing tree of the smooth class: each question, and its likeliest classes."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

import numpy as np

from algui.arrays import Floats
from algui.files.items import row_summary, row_title
from algui.learners.base import Learner
from algui.search.tree import NONE
from algui.session.answer import Answer, Origin
from algui.session.questions import hides_guess
from algui.session.state import State
from algui.views.tree.diagram import Diagram, NodeKind, chance, shortened
from algui.views.wording import counted, has_words

MOST_QUESTIONS = 30
"""Earlier ones are folded into the root, so that a long run takes no longer to draw."""
MOST_BRANCHES = 3
_CLASSES_IN_TIP = 6
_PITCH = 40
_NAME_WIDTH, _ITEM_WIDTH = 72, 230
_MOST_UNREAD = 4
_RELEARN_CELLS = 1_000_000
"""Points times answers, beyond which an old question's chances are not worth learning again."""

Question = tuple[int, int]
"""How many answers had been learned from, and the row."""
Task = tuple[Question, Callable[[], Floats]]


@dataclass(frozen=True)
class _Node:
    key: Hashable
    kind: NodeKind
    note: str
    tip: str
    row: int = NONE
    label: int = NONE
    chance: float = np.nan
    branches: int = 0


class ClassTree:
    """Remembers each question's chances as they were before its answer.

    It shows none for a random check, and none for the open question while that may be one.
    """

    def __init__(self, state: State) -> None:
        self.state = state
        self._chances: dict[Question, Floats] = {}
        self._unread: dict[Question, Learner] = {}
        self._built: dict[Hashable, list[_Node]] = {}
        self._query: int | None = None

    def follow(self, state: State, query: int | None) -> None:
        """Move to a warm state, whose open question is about this row."""
        old, self.state = self.state, state
        stale = state.pool is not old.pool or state.classes != old.classes
        if stale or len(self._built) > 10 * MOST_QUESTIONS:
            self._built = {}
        same = _shared_answers(old, state)
        if state.classes != old.classes:
            same = min(same, len(state.learned) - 1)  # The open question has new chances.
        self._chances = {q: known for q, known in self._chances.items() if q[0] <= same}
        unread = [(q, learner) for q, learner in self._unread.items() if q[0] <= same]
        self._unread = dict(unread[-_MOST_UNREAD:])
        self._query = query
        usable = query is not None and state.pool.point_of_row[query] >= 0
        if query is not None and usable and state.classes and not state.outcome.checks:
            question = len(state.learned), query
            if question not in self._chances:
                self._unread[question] = state.learner

    def tasks(self, *, relearn: int = 0) -> list[Task]:
        """How to find the chances that are missing, the latest first. Any thread may run them.

        Those of questions that were never followed need a learner each, so only the last
        ``relearn`` questions get one.
        """
        state, point_of_row = self.state, self.state.pool.point_of_row
        tasks: dict[Question, Callable[[], Floats]] = {
            question: partial(_chances, learner, point_of_row[question[1]])
            for question, learner in self._unread.items()
        }
        if relearn and len(state.pool.points) * len(state.learned) <= _RELEARN_CELLS:
            for place, answer in list(enumerate(state.learned))[-relearn:]:
                question = place, answer.row
                if question not in self._chances and answer.origin is not Origin.IMPORT:
                    tasks.setdefault(question, partial(_earlier_chances, state.learner, place))
        return sorted(tasks.items(), key=lambda task: task[0], reverse=True)

    def record(self, question: Question, chances: Floats) -> None:
        self._chances[question] = chances
        self._unread.pop(question, None)

    def diagram(self) -> tuple[Diagram, list[Hashable], int]:
        """The diagram, a lasting key for each of its nodes, and the current node."""
        nodes, current = self._nodes()
        unknown = np.full(len(nodes), np.nan)
        diagram = Diagram(
            kind=np.array([node.kind for node in nodes]),
            row=np.array([node.row for node in nodes]),
            count=np.full(len(nodes), NONE),
            exact=np.zeros(len(nodes), np.bool_),
            mass=np.array([node.chance for node in nodes]),
            shrinkage=unknown,
            collision=unknown,
            branches=np.array([node.branches for node in nodes]),
            label=np.array([node.label for node in nodes]),
            notes=[node.note for node in nodes],
            tips=[node.tip for node in nodes],
            pitch=_PITCH,
        )
        diagram.heaviest[:] = 1  # An edge's width is its chance, and no share of a level's.
        return diagram, [node.key for node in nodes], current

    def _nodes(self) -> tuple[list[_Node], int]:
        state, nodes = self.state, []
        shown = [a for a in state.answers[-MOST_QUESTIONS:] if a.origin is not Origin.IMPORT]
        if earlier := len(state.answers) - len(shown):
            text = counted(earlier, "earlier answer")
            nodes.append(_Node("earlier", NodeKind.END, text, text, branches=1))
        first = max(0, len(state.learned) - MOST_QUESTIONS)
        places = {answer.row: place for place, answer in enumerate(state.learned[first:], first)}
        for answer in shown:
            known = self._chances.get((places.get(answer.row, NONE), answer.row))
            nodes += self._question(answer.row, known, answer)
        current = len(nodes)
        if self._query is None:
            text = "Your choice" if state.outcome.query is not None else "No more questions"
            return [*nodes, _Node("end", NodeKind.END, text, text)], current
        known = None if hides_guess(state) else self._chances.get((len(state.learned), self._query))
        return nodes + self._question(self._query, known, None), current

    def _question(self, row: int, chances: Floats | None, answer: Answer | None) -> list[_Node]:
        """A question's node, and then its branches."""
        given = NONE if answer is None else answer.label
        key = row, given, None if chances is None else chances.tobytes()
        if key not in self._built:
            self._built[key] = self._build(row, chances, given)
        return self._built[key]

    def _build(self, row: int, chances: Floats | None, given: int) -> list[_Node]:
        pool, names = self.state.pool, self.state.classes
        ranked: list[int] = []
        if chances is not None:
            ranked = np.argsort(-chances, kind="stable")[:_CLASSES_IN_TIP].tolist()
        labels = list(dict.fromkeys(ranked if given == NONE else [given, *ranked]))[:MOST_BRANCHES]
        # The answer, or else the likeliest class, stands in the middle, so the path runs straight.
        labels = sorted(labels) if len(labels) < 3 else [labels[1], labels[0], labels[2]]
        item = shortened(row_summary(pool, row), _ITEM_WIDTH) if has_words(pool) else ""
        lines = [row_title(pool, row)]
        lines += [] if given == NONE else [f"Answered: {names[given]}"]
        if chances is not None:
            lines += [
                "Estimated beforehand:",
                *(f"{chance(chances[c])} {names[c]}" for c in ranked),
            ]
        tip = "\n".join(lines)
        nodes = [_Node(row, NodeKind.QUERY, item, tip, row, branches=len(labels))]
        for label in labels:
            note, likely = shortened(names[label], _ITEM_WIDTH), np.nan
            if chances is not None and label < len(chances):  # A class may be newer.
                likely = chances[label]
                room = _NAME_WIDTH if len(labels) == MOST_BRANCHES else 1.7 * _NAME_WIDTH
                note = f"{shortened(names[label], room)} · {chance(likely)}"
            more = int(label == given)
            nodes.append(_Node((row, label), NodeKind.CLASS, note, tip, NONE, label, likely, more))
        return nodes


def _shared_answers(old: State, new: State) -> int:
    """How many first answers both have learned from; -1 if old chances mean nothing now."""
    if old.pool is not new.pool or len(new.classes) < len(old.classes):
        return -1
    pairs = enumerate(zip(old.learned, new.learned, strict=False))
    differing = (i for i, (a, b) in pairs if a is not b and (a.row, a.label) != (b.row, b.label))
    return next(differing, min(len(old.learned), len(new.learned)))


def _chances(learner: Learner, point: int) -> Floats:
    chances: Floats = learner.chances(np.array([point]))[0]
    return chances


def _earlier_chances(learner: Learner, place: int) -> Floats:
    return _chances(learner.given(learner.answers[:place]), learner.answers[place][0])
