"""Each cheap check catches its fault, and none stops a good question in any language."""

import pytest

from drillbook.asking.question_checks import QUESTION_CHECKS, Proposal, first_fault
from drillbook.notes.language import language_of
from tests.support.rules import assert_is_needed, name_of

ENGLISH = "The rank of a matrix is the dimension of its column space, and $x \\in V$ is a vector."
SPANISH = "El rango de una matriz es la dimensión del espacio que generan las columnas."
FRENCH = "Le rang d'une matrice est la dimension de l'espace engendré par les colonnes, et il est borné par la taille."
ITALIAN = (
    "Il rango di una matrice è la dimensione dello spazio generato dalle colonne, che non supera il numero di righe."
)
RUSSIAN = "Ранг матрицы — это размерность пространства, натянутого на её столбцы."
CHINESE = "矩阵的秩是它的列空间的维数。"
MIXED = "Le gradient est bruité et la perte est instable. The learning rate is the size of a step that we take."

FAULTY = {
    "is_in_another_script": ("Rank: definition?", RUSSIAN),
    "is_in_another_language": ("What is the rango of a matrix?", SPANISH),
    "holds_its_answer": ("Is the rank the dimension?", "The rank is the dimension."),
    "points_at_the_note": ("What is the rank, according to the text?", ENGLISH),
    "asks_twice": ("What is the rank? Who named it?", ENGLISH),
    "has_a_garbled_formula": ("What is $x \\notin V$?", ENGLISH),
    "has_an_answer_that_breaks_off": ("What does a process return?", "It returns a value, namely:"),
    "is_too_long": ("What is " + "very " * 50 + "long?", ENGLISH),
    "has_a_long_answer": ("What is the rank?", ENGLISH * 8),
}
GOOD = [
    ("When is a sequence bounded above?", "A sequence is bounded above if some number exceeds all its terms."),
    ("What does $x \\in V$ say of $x$?", ENGLISH),
    ("State the kinetic energy $E$ of a mass $m$ at speed $v$.", "$$E = \\frac{1}{2} m v^2$$"),
    ("What does `a ? b : c` return in C?", "It returns `b` if `a` holds, and else `c`."),
    ("¿Qué es el rango de una matriz?", SPANISH),
    ("Qu'est-ce que le rang d'une matrice ?", FRENCH),
    ("Comment définit-on le rang en algèbre linéaire ?", FRENCH),
    ("Come si definisce il rango di una matrice?", ITALIAN),
    ("In algebra lineare, cos'è il rango?", ITALIAN),
    ("Что такое rank матрицы в linear algebra?", RUSSIAN),
    ("矩阵的秩是它的什么空间的维数？", CHINESE),
    ("What is the learning rate of an optimiser?", MIXED),
    ("Pourquoi la perte est-elle instable ?", MIXED),
]


def fault_of(question, text):
    return first_fault(Proposal(question, text, text, language_of(text)))


@pytest.mark.parametrize("check", QUESTION_CHECKS, ids=name_of)
def test_each_check_is_needed(check):
    assert_is_needed(QUESTION_CHECKS, check, lambda: bool(fault_of(*FAULTY[name_of(check)])), True)


@pytest.mark.parametrize(("question", "text"), GOOD)
def test_a_good_question_passes(question, text):
    assert fault_of(question, text) == ""
