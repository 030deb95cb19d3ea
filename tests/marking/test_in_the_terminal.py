"""`drillbook drill`, with a person at the keyboard."""

import io

import pytest

from drillbook.apps.cli.practice import practise
from drillbook.build.exercises import of_kind


@pytest.fixture
def exercise():
    return of_kind("normal-equation", 1, 4, 1)[0]


@pytest.fixture
def typing(exercise, monkeypatch, capsys):
    def output(*lines, is_a_person=True):
        keyboard = io.StringIO("\n".join(lines))
        keyboard.isatty = lambda: is_a_person
        monkeypatch.setattr("sys.stdin", keyboard)
        practise([exercise])
        return capsys.readouterr().out

    return output


def test_a_line_that_is_not_understood_is_asked_again_of_a_person_only(exercise, typing):
    right = "; ".join(exercise.variant.key["parts"][0]["cells"])
    again = typing("1 2 3", right)
    assert "2 numbers are wanted here. Type it again" in again and "1 of 1 right" in again
    piped = typing("1 2 3", right, is_a_person=False)
    assert "not understood. 2 numbers are wanted here." in piped and "of 1 right" not in piped


def test_hints_stop_before_the_last_step(exercise, typing):
    asking = typing("?", "?", "?", "").partition("Answer:")[0]
    assert len(exercise.variant.steps) == 3
    assert "= 2. " in asking and "= 3. " not in asking and "no further hint" in asking


def test_the_reading_and_the_wrong_entry_are_named(exercise, typing):
    first = exercise.variant.key["parts"][0]["cells"][0]
    assert f"Read as {first}, 9 × sqrt(2). Look again at entry 2." in typing(f"{first} 9√2")
