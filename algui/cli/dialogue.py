"""Labeling in the terminal: a line for each answer, from a person or from a pipe."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

import click

from algui.cli import typed
from algui.cli.agenda import Agenda
from algui.cli.item import item
from algui.cli.output import console, printable, say, table
from algui.cli.summary import disagreement_lines, findings
from algui.errors import InputError
from algui.files.items import row_summary, row_title
from algui.session import checks, edits
from algui.session import classes as class_edits
from algui.session.history import History
from algui.session.outcome import Status
from algui.session.questions import Asking, Question, reply
from algui.session.session import runnable
from algui.session.state import State
from algui.views import verdict as words

MORE_ANSWERS = 10
HELP = """\
  NAME            answer with a class; with two classes also p or n, and with more its number
  s               skip this row, or end a check
  u, r            undo, redo
  a               list the answers
  17 NAME         answer row 17, or change its answer
  17 x            keep the answer to row 17 as an exception, from which nothing is learned
  /new NAME       add a class
  /rename A = B   give the class A the name B
  /merge A = B    move the answers of the class A into B, and remove A
  /note TEXT      put a note on the last answer
  q               stop here"""

_MAX_MISREAD = 20
_CLASSES_IN_PROMPT = 12


@dataclass(frozen=True)
class Choice:
    """What a key does at a prompt: it gives the next state."""

    text: str
    act: Callable[[], State]


class Dialogue:
    """Asks until the agenda is done, the person quits or the input ends.

    Each change is pushed to the history, and so saved, before the next question is shown. A pipe
    is asked only what its writer can foresee, so it is offered no checks that it did not order.
    """

    def __init__(
        self, history: History, agenda: Agenda, *, interactive: bool, by: str = ""
    ) -> None:
        self._history, self._agenda, self._interactive = history, agenda, interactive
        self._by = by
        self._question: Question | None = None

    @property
    def _state(self) -> State:
        return self._history.state

    def run(self) -> None:
        if len(self._state.classes) > _CLASSES_IN_PROMPT and self._agenda.next(self._state):
            self._list_classes(range(len(self._state.classes)))
        while (choices := self._show()) and self._take(choices):
            pass

    def _show(self) -> Mapping[str, Choice]:
        """Show what there is to decide, and return the ways to decide it, apart from classes."""
        self._question = self._agenda.next(self._state)
        if self._question:
            return self._show_question(self._question)
        if self._state.outcome.status is Status.CONFLICT:
            return self._show_conflict()
        if self._state.disagreements:
            say("\n" + "\n".join(disagreement_lines(self._state)), "yellow")
            say("To settle one, type its row and its class.")
        elif not self._interactive:
            return {}
        return self._show_offers() if self._interactive else {"": self._finish()}

    def _finish(self) -> Choice:
        return Choice("finish", lambda: self._state)

    def _show_question(self, question: Question) -> dict[str, Choice]:
        state, pool = self._state, self._state.pool
        say(f"\n{self._heading(question)}: {row_title(pool, question.row)}", "bold")
        console(stderr=True).print(item(pool, question.row))
        skip = "skip" if question.why is Asking.QUERY else "end the check"
        return {"s": Choice(skip, partial(self._agenda.skip, state, question))}

    def _heading(self, question: Question) -> str:
        state = self._state
        if question.why is Asking.DOUBLE_CHECK:
            return f"Double-check ({len(checks.unconfirmed_rows(state))} to go)"
        if question.why is Asking.SPOT_CHECK:
            left = self._agenda.spot_checks - len(state.spot_checks)
            return f"Spot check ({min(left, checks.spot_report(state).unchecked):,} to go)"
        progress = words.goal_progress(state) or f"{int(state.outcome.open.sum()):,} open"
        return f"Question {len(state.answers) + 1:,} ({progress})"

    def _show_conflict(self) -> dict[str, Choice]:
        state = self._state
        say(f"\n{words.verdict(state)}", "bold red")
        rows = state.outcome.conflict
        self._list(rows)
        if rows:
            keys = zip(typed.class_keys(state.classes), state.classes, strict=True)
            first, second = (key or name for key, name in keys)
            say(
                f'Change an answer, as in "{rows[0]} {second}" or "{rows[0]} {first}", or keep one '
                f'as an exception, as in "{rows[0]} {typed.command_key("x", state.classes)}".'
            )
        choices = {"t": Choice("tolerate wrong answers", partial(edits.go_tolerant, state))}
        if state.learner.can.draw_line:
            choices["g"] = Choice("go on with the smooth class", partial(edits.go_smooth, state))
        return choices

    def _show_offers(self) -> dict[str, Choice]:
        state, offers = self._state, {}
        say("\n" + "\n".join(findings(state)), "bold")
        if words.is_unmeasured(state) and state.outcome.status is not Status.UNDETERMINED:
            accuracy = state.settings.accuracy or words.USUAL_ACCURACY
            offers["k"] = Choice("measure the accuracy", partial(edits.measure, state, accuracy))
        if rows := checks.unconfirmed_rows(state):
            offers["d"] = Choice(f"double-check {len(rows)} of the answers", self._double_check)
        spots = checks.spot_report(state)
        count = min(checks.SPOT_CHECKS_A_ROUND, spots.unchecked)
        if count and state.settings.accuracy is None:
            offers["c"] = Choice(f"spot-check {count} of the rows", self._spot_check)
        if spots.disagreed:
            offers["l"] = Choice("learn from the spot checks", self._learn)
        unsettled = state.outcome.open.any() or state.outcome.status is Status.UNDETERMINED
        if state.skips and unsettled and not state.outcome.certificate:
            offers["v"] = Choice("revisit the skipped rows", partial(edits.revisit, state))
        if state.outcome.status is Status.STOPPED and not state.outcome.certificate:
            more = {"budget": len(state.answers) + MORE_ANSWERS, "within": None, "confidence": None}
            offers["m"] = Choice(
                f"ask {MORE_ANSWERS} more", partial(edits.configure, state, **more)
            )
        return offers | {"": self._finish()}

    def _double_check(self) -> State:
        self._agenda.double_check = True
        return self._state

    def _spot_check(self) -> State:
        self._agenda.spot_checks = len(self._state.spot_checks) + checks.SPOT_CHECKS_A_ROUND
        return self._state

    def _learn(self) -> State:
        self._agenda.spot_checks = 0
        return edits.learn_from_spot_checks(self._state)

    def _prompt(self, choices: Mapping[str, Choice]) -> str:
        classes, parts = self._state.classes, []
        if self._question and len(classes) > _CLASSES_IN_PROMPT:
            parts = ["A class, or a part of its name" if self._interactive else "A class"]
        elif self._question:
            keys = typed.class_keys(classes)
            named = zip(keys, classes, strict=True)
            parts = [f"[{key}] {name}" if key else f"[{name}]" for key, name in named]
            parts = parts[::-1] if "p" in keys else parts
        texts = {key: choice.text for key, choice in choices.items()} | {"u": "undo", "q": "quit"}
        parts += [f"[{typed.command_key(k, classes) or 'Enter'}] {t}" for k, t in texts.items()]
        return "  ".join([*parts, "[?] > "])

    def _take(self, choices: Mapping[str, Choice]) -> bool:
        """Read lines until one changes something; False to stop."""
        classes, misread = self._state.classes, 0
        while True:
            line = self._read(self._prompt(choices))
            word = "/q" if line is None else typed.tidy(line)
            key = typed.command_of(word) if self._class_of(word) is None else None
            if key == "q" or (key == "" and key in choices):
                return False
            if key in ("u", "r"):
                if self._history.undo() if key == "u" else self._history.redo():
                    return True
                say(f"There is nothing to {'undo' if key == 'u' else 'redo'}.")
            elif key == "a":
                self._list(answer.row for answer in self._state.answers)
            elif key == "?":
                say(HELP)
                self._list_classes(range(len(classes)))
            elif line and word and (state := self._edited(line, choices.get(key or "-"))):
                self._push(state)
                return True
            elif (misread := misread + 1) >= _MAX_MISREAD and not self._interactive:
                say(f"Stopped: {misread} lines in a row were no answer.", "yellow")
                return False

    def _push(self, state: State) -> None:
        before, same_classes = self._state.said, self._state.classes == state.classes
        self._history.push(state)
        for answer in state.answers if same_classes else ():
            if before.get(answer.row, answer.label) != answer.label:
                name = state.classes[answer.label]
                say(f"That differs from your earlier answer: row {answer.row} is now {name}.")

    def _edited(self, line: str, choice: Choice | None) -> State | None:
        """The state that a line asks for; None, with the reason shown, if there is none."""
        try:
            return choice.act() if choice else self._commanded(line) or self._answered(line)
        except InputError as error:
            say(str(error), "yellow")
        return None

    def _commanded(self, line: str) -> State | None:
        """The state after a command that takes words; None if the line is no such command."""
        state = self._state
        verb, _, rest = line.strip().partition(" ")
        first, _, second = (part.strip() for part in rest.partition("="))
        match verb.casefold():
            case "/new":
                return runnable(class_edits.add_class(state, rest))
            case "/rename" | "/merge" if not (first and second):
                raise InputError(f"Put = between the two names: {verb} A = B")
            case "/rename":
                return class_edits.rename_class(state, first, second)
            case "/merge":
                return class_edits.merge_classes(state, first, second)
            case "/note" if state.answers:
                return edits.annotate(
                    state, max(state.answers[::-1], key=lambda a: a.time).row, rest
                )
        return None

    def _answered(self, line: str) -> State | None:
        state, word = self._state, typed.tidy(line)
        label = self._class_of(word)
        if label is None and (named := re.fullmatch(r"(\d{1,9}) (.+)", word)):
            row, label = int(named[1]), self._class_of(named[2])
            if label is not None:
                return edits.answer(state, row, label, by=self._by)
            if typed.command_of(named[2]) == "x":
                return edits.keep_as_exception(state, row)
        if label is None and self._question and self._interactive and len(word) > 1:
            found = typed.matching(word, state.classes) if len(state.classes) > 2 else []
            if len(found) > 1:
                self._list_classes(found)
                return None
            if found:
                say(state.classes[label := found[0]], "dim")
        if label is None or self._question is None:
            raise InputError(
                f"{word[:40]!r} is not a choice here, so nothing changed. ? lists them."
            )
        return reply(state, self._question, label, by=self._by)

    def _class_of(self, word: str) -> int | None:
        return typed.class_of(word, self._state.classes, piped=not self._interactive)

    def _read(self, prompt: str) -> str | None:
        """The next line; None at the end of the input."""
        click.echo(printable(prompt), nl=False, err=True)
        line = sys.stdin.readline() if sys.stdin else ""
        if not (self._interactive and line):
            say(line.strip()[:40])
        return line or None

    def _list_classes(self, numbers: Iterable[int]) -> None:
        classes = self._state.classes
        keys = typed.class_keys(classes)
        say(
            "Classes:  "
            + "  ".join(f"[{keys[n]}] {classes[n]}".removeprefix("[] ") for n in numbers)
        )

    def _list(self, rows: Iterable[int]) -> None:
        state = self._state
        answers = {answer.row: answer for answer in state.answers}
        lines = (
            (
                str(row),
                state.classes[answers[row].label] + " (exception)" * answers[row].exception,
                row_summary(state.pool, row)[:200],
            )
            for row in rows
        )
        console(stderr=True).print(table(("Row", "Answer", "Item"), lines))
