"""An answer gets the class that it names, whatever the classes are called and in any order."""

import csv
from pathlib import Path

import pytest

from algui import open_session
from algui.cli import typed


def answered(path="w.algui"):
    with open_session(path) as session:
        return {row: session.classes[label] for row, label in session.answers.items()}


def exported(path="out.csv"):
    with Path(path).open(newline="") as file:
        return {(row["kind"], row["algui_label"]) for row in csv.DictReader(file)}


@pytest.mark.parametrize("classes", ["A,B", "Y,N", "P,N", "M,F", "T,F", "L,R", "yes,no"])
def test_a_class_is_answered_by_its_name(algui, grid, classes):
    first, second = classes.split(",")
    algui(f"label grid.csv --classes {classes} --session w.algui", f"{first}\n{second}\n")
    assert list(answered().values()) == [first, second]


@pytest.mark.parametrize("classes", [("yes", "no"), ("positive", "negative")])
def test_no_letter_in_a_terminal_means_the_opposite_class(classes):
    meanings = [typed.class_of(word, classes) for word in ("y", "n", "p", "1", "2")]
    assert meanings == [None, None, None, 0, 1]
    assert [typed.class_of(word, classes, piped=True) for word in "np"] == [0, 1]


@pytest.mark.parametrize("role", ["--oracle", "--labels"])
def test_a_positive_value_keeps_its_own_class(algui, grid, role):
    algui(f"label grid.csv {role} kind --positive high --classes high,low --out out.csv")
    assert exported() == {("high", "high"), ("low", "low")}


def test_a_positive_value_does_not_turn_saved_work_round(algui, grid):
    algui("label grid.csv --oracle kind --classes low,high --budget 3 --session w.algui")
    algui("label w.algui --oracle kind --positive low --budget 36 --out out.csv")
    assert exported() == {("high", "high"), ("low", "low")}


def test_the_value_negative_can_be_the_positive_one(algui):
    Path("t.csv").write_text("x,kind\n1,negative\n2,positive\n")
    algui("label t.csv --oracle kind --positive negative --out out.csv")
    assert exported() == {("negative", "positive"), ("positive", "negative")}


def test_a_value_is_never_guessed_into_the_other_class(algui):
    Path("t.csv").write_text("x,kind\n1,bug\n2,other\n")
    assert "has 'bug'" in algui.refuses("label t.csv --labels kind --classes billing,other")


def test_new_names_for_saved_answers_are_told(algui, grid):
    algui("label grid.csv --classes low,high --session w.algui", "35 high\n")
    assert "'high' are now 'tall'" in algui("label w.algui --classes low,tall").stderr
    assert answered() == {35: "tall"}


@pytest.mark.parametrize("role", ["--oracle", "--labels"])
def test_a_class_that_looks_like_a_gap_is_told_and_can_be_named(algui, role):
    Path("t.csv").write_text("x,kind\n1,EU\n2,NA\n3,Asia\n")
    assert "'NA' is read as no label" in algui(f"label t.csv {role} kind").stderr
    algui(f"label t.csv {role} kind --classes EU,NA,Asia --out out.csv")
    assert ("NA", "NA") in exported()


def test_a_rename_without_its_sign_shows_how(algui, grid):
    assert "/rename A = B" in algui("label grid.csv --classes lo,hi", "/rename lo low\n").stderr
