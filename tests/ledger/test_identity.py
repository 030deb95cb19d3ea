from dataclasses import astuple

import pytest

from drillbook.build.options import Options
from tests.support.vault import TestVault

OTHERS = "\n\nWhat is a basis? :: An independent spanning set\nIs a line convex? :: yes\n"


def survives(vault, before, after):
    def guid(text):
        vault.write("Note.md", "#flashcards\n\n" + text + OTHERS)
        return vault.build().outcome.issued[0].entry.guid

    return guid(before) == guid(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("What is a kernel? :: The inputs sent to zero", "What is a kernel? :: A map's null space"),
        ("What is a kernel? :: The inputs sent to zero", "Define the kernel. :: The inputs sent to zero"),
        (
            "What is a kernel? :: All inputs that a map sends to zero",
            "Which vectors vanish? :: All inputs that a map sends to zero",
        ),
        (
            "What is a kernal? :: The inputs sent to zero",
            "What is the kernel of a map? :: All the inputs sent to zero.",
        ),
        ("Capital of Peru :: Lima", "What is the capital city of Peru? :: Lima"),
        ("Derivative of $x^2$ :: $2x$", "Find the derivative of $x^{2}$ :: $2x$, by the power rule"),
        ("kernel :: null space", "kernel ::: null space"),
        ("What is a kernel? :: null space", "What is a kernel?\n?\nnull space,\nwhich is a subspace"),
        ("Ho many legs has a spider? :: 8", "How many legs has a spider? :: 8"),
        ("Сколько нг у паука? :: 8", "Сколько ног у паука? :: 8"),
        ("जापान की राजधधानी क्या है? :: टोक्यो", "जापान की राजधानी क्या है? :: टोक्यो"),
        ("[[Cauchy sequense]] :: ![[Cauchy sequense#Proof]]", "[[Cauchy sequence]] :: ![[Cauchy sequence#Proof]]"),
        ("Quais casos o teste cobre? :: Séries, somas e limites", "Quais casos a teste cobre? :: Séries e integrais"),
        ("The ==mean== is pulled by outliers, and the ==median== ignores them.", "The ==mean== is pulled by outliers."),
        (
            "## Basics\nNull space? :: Inputs sent to zero\nWhat is a linear map? :: One that keeps sums",
            "## Maps\nNull space? :: The kernel\nWhat is a linear map? :: One that keeps sums",
        ),
        ("one :: two ^abc", "three :: four ^abc"),
        ("A ==basis== spans the whole space", "A basis ==spans== the whole space"),
        ("A ==basis== spans the whole space", "Every ==basis== spans the whole vector space"),
        ("The capital of Peru is ==Cusco==", "The capital of Peru is ==Lima=="),
        ("What does convex mean? :: It holds its chords", "Define convex :: It holds its chords"),
        ("## Product rule\n$$(uv)' = u'v + uv'$$", "## Leibniz law\n$$(uv)' = u'v + uv'$$"),
        ("Which bone? ![](old/scan.png) :: Femur", "Which bone? ![[Sharper scan.jpg|300]] :: Femur"),
        (
            r"Mass function of a normal? :: $\frac{1}{\sqrt{2\pi}} e^{-x^2/2}$",
            r"Density function of a normal? :: $\frac{1}{\sqrt{2\pi}} e^{-x^2/2}$",
        ),
        ("A period does not depend o :: n the amplitude", "A period does not depend on :: the amplitude"),
        ("Un noyau :: Les vecteurs annulés", "Le noyau est :: l'image réciproque de zéro"),
        ("How does a hash table grow? :: TODO", "How does an open hash table grow? :: It doubles when half full"),
        ("## Trees\nWhy balance a search tree? :: Speed", "## AVL\nWhy balance a search tree? :: To bound its height"),
        ("> [!def] Rank\n> The pivots.", "> [!definition] Rank\n> The dimension of the image."),
    ],
)
def test_an_edited_card_keeps_its_guid(vault, before, after):
    assert survives(vault, before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("derivative of sin :: cos", "derivative of cos :: -sin"),
        (r"Derivative of $\sin x$? :: $\cos x$", r"Second derivative of $\sin x$? :: $-\sin x$"),
        (r"Derivative of $\sin x$? :: $\cos x$", r"Derivative of $\sin 2x$? :: $2 \cos 2x$"),
        (r"Mean of Poisson($\lambda$) :: $\lambda$", r"Variance of Poisson($\lambda$) :: $\lambda$"),
        ("Recall of a perfect model? :: 1", "Precision of a perfect model? :: 1"),
        ("What does the mean measure? :: a centre", "What does the median measure? :: a centre"),
        ("Who wrote Emma? :: Jane Austen", "Who wrote Persuasion? :: Jane Austen"),
        ("Worst case of merge sort? :: $O(n \\log n)$", "Worst case of heap sort? :: $O(n \\log n)$"),
        ("Which bone? ![](scan1.png) :: Femur", "Which bone? ![](scan2.png) :: Tibia"),
        ("Is a disc convex? :: yes", "Is a square convex? :: yes"),
        ("Miles to km :: times 1.6", "Km to miles :: divide by 1.6"),
        ("What is an alkane? :: A chain with single bonds", "What is an alkene? :: A chain with double bonds"),
        ("What is a kernel? :: The inputs sent to zero", "When was Rome founded? :: 753 BC"),
        ("## Sorting\nComplexity? :: quadratic", "## Search\nComplexity? :: logarithmic"),
        ("Law :: $F = ma$\nLaw :: $p = mv$", "Law :: $W = Fs$\nLaw :: $p = mv$"),
        ("The capital of ==Peru== is ==Lima==", "The capital of ==Chile== is ==Santiago=="),
        ("The derivative of sin is ==cos==", "The derivative of cos is ==-sin=="),
        (
            "> [!def] Injective\n> A map $f: A \\to B$ is injective if each $b \\in B$ has at most one preimage.",
            "> [!def] Surjective\n> A map $f: A \\to B$ is surjective if each $b \\in B$ has at least one preimage.",
        ),
        ("kernel :: null space ^abc123", "The ==kernel== is the null space ^abc123"),
    ],
)
def test_another_card_in_its_place_gets_another_guid(vault, before, after):
    assert not survives(vault, before, after)


def test_an_untouched_item_of_a_list_keeps_its_cloze_and_a_new_item_gets_its_own(vault):
    kept = "#flashcards\n\n- The ratio test says nothing when the limit is ==1==.\n"
    vault.write("Note.md", kept + "- A bounded monotone sequence ==converges==.")
    [before] = vault.build().outcome.issued
    vault.write("Note.md", kept + "- The harmonic series ==diverges==.")
    [after] = vault.build().outcome.issued
    assert (after.entry.guid, after.ordinals) == (before.entry.guid, [0, 2])


def test_equal_fronts_keep_their_own_guids_when_swapped_and_edited(vault):
    vault.write("Note.md", "Law :: force is mass times acceleration\nLaw :: momentum is conserved always")
    first, second = (note.entry.guid for note in vault.build().outcome.issued)
    vault.write("Note.md", "Law :: total momentum is conserved always\nLaw :: net force is mass times acceleration")
    assert [note.entry.guid for note in vault.build().outcome.issued] == [second, first]


def test_a_card_survives_moves_renames_and_an_absence(vault):
    guid = vault.guids("What is a kernel of a map? :: null space" + OTHERS)["What is a kernel of a map?"]
    vault.write("Sub/Other.md", "What is a kernel of a map? :: the inputs sent to zero")
    assert guid in vault.guids(OTHERS).values()
    (vault.root / "Sub").rename(vault.root / "Renamed")
    renamed = TestVault(vault.root.rename(vault.root.with_name("Elsewhere")))
    plan = renamed.build()
    assert plan.after.entries[guid].deck == "Vault::Renamed" and not plan.outcome.changes.changed
    text = (renamed.root / "Renamed/Other.md").read_text("utf-8")
    renamed.write("Renamed/Other.md", "")
    assert guid not in renamed.guids().values() and guid not in renamed.guids().values()
    assert guid in renamed.guids(OTHERS + text).values()


def test_a_word_moves_to_another_note_while_its_answer_gains_an_example(vault):
    guid = vault.guids("Vertrag :: el contrato (m)" + OTHERS)["Vertrag"]
    vault.write("Work.md", "der Vertrag :: el contrato. Ana firma su contrato en Madrid.")
    assert vault.guids(OTHERS)["der Vertrag"] == guid


@pytest.mark.parametrize(("name", "is_kept"), [("Maths/Rotation matrix", True), ("Reflection matrices", False)])
def test_a_note_is_renamed_while_its_only_answer_is_rewritten(vault, name, is_kept):
    old = vault.write("rotation-matrix.md", "Determinant? :: $1$")
    guid = vault.guids()["Determinant?"]
    old.unlink()
    vault.write(f"{name}.md", "Determinant? :: One, as areas are kept")
    assert (vault.guids()["Determinant?"] == guid) == is_kept


def test_a_copy_leaves_the_history_with_the_original(vault):
    guid = vault.guids("a :: b")["a"]
    vault.write("A copy.md", "a :: b")
    assert [note.entry.guid == guid for note in vault.build().outcome.issued] == [False, True]


def test_a_guid_is_never_issued_again(vault):
    first = vault.guids("Capital :: Lima")["Capital"]
    assert vault.guids("Peru's capital :: Lima")["Peru's capital"] == first
    guids = vault.guids("Peru's capital :: Lima\nCapital :: money\ntwin :: x\ntwin :: x")
    assert guids["Peru's capital"] == first != guids["Capital"]
    assert len(vault.build().after.entries) == 4


def test_a_lost_ledger_duplicates_no_untouched_card(vault):
    guids = vault.guids("a :: 1\na :: 2\nb :: 3", drills="singularity")
    vault.ledger.unlink()
    assert vault.guids(drills="singularity") == guids


def test_clozes_keep_their_numbers(vault):
    def numbers(text):
        vault.write("Note.md", "#flashcards\n\n" + text)
        [note] = vault.build().outcome.issued
        return [ordinal + 1 for ordinal in note.ordinals]

    assert numbers("The red fox and the ==grey== wolf hunt the ==brown== hare") == [1, 2]
    assert numbers("The ==red== fox and the ==grey== wolf hunt the ==brown== hare") == [3, 1, 2]
    assert numbers("The ==red== fox and the grey wolf ==hunt== the ==brown== hare") == [3, 4, 2]
    assert numbers("The ==red== fox and the ==grey== wolf ==hunt== the ==white== hare") == [3, 1, 4, 2]


def test_building_a_part_or_failing_to_read_retires_nothing_else(vault):
    vault.write("A/a.md", "one :: 1\ntwo :: 2\nthree :: 3")
    vault.write("B/b.md", "four :: 4\nfive :: 5")
    guids = vault.guids()
    vault.write("A/a.md", "one :: 1\nfour :: 4")
    vault.write("B/b.md", "two :: 2")
    plan = vault.build("A")
    assert [entry.front for entry in plan.outcome.changes.retired] == ["three"]
    assert [note.entry.guid for note in plan.outcome.issued] == [guids["one"], guids["four"]]
    vault.write("B/b.md", b"\xff two :: 2")
    assert [entry.front for entry in vault.build().outcome.changes.retired] == ["two"]
    assert not vault.plan().after.entries[guids["five"]].retired


def test_the_setting_skip_excludes_one_card(vault):
    guids = vault.guids("> [!def] Cam\n> A lobe.\n\nq :: a")
    vault.write("drillbook.toml", f'skip = ["{next(iter(guids.values()))}"]')
    assert list(vault.guids()) == ["q"] == list(vault.guids())
    (vault.root / "drillbook.toml").unlink()
    assert vault.guids() == guids


def test_choices_are_remembered(vault):
    from drillbook.build.stages import build

    vault.write("Note.md", "q :: a")
    first = vault.build(deck="Mine", drills="singularity", seed=5)
    again = build(vault.root, vault.package, Options())
    assert again.after == first.after and astuple(again.after.choices)[:4] == ("Mine", "Vault", "singularity", 5)
