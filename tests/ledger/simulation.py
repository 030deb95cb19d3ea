"""A vault of realistic cards that knows which card is which, and edits itself at random."""

import itertools
from dataclasses import dataclass

QUALITIES = """linear convex sparse stochastic orthogonal symmetric compact bounded discrete smooth regular dual latent
    marginal spectral robust greedy recursive invariant adaptive""".split()
THINGS = """operator estimator kernel manifold gradient lattice process sampler matrix filter embedding classifier prior
    measure graph encoder policy basis metric series""".split()
VERBS = "preserves bounds minimises separates approximates normalises encodes contracts averages penalises".split()
OBJECTS = """distances variance residuals eigenvalues labels volumes errors weights angles samples features norms
    likelihoods margins orbits moments""".split()
PLACES = "locally globally asymptotically exactly uniformly jointly slowly sharply".split()
FUNCTIONS = [r"\sin", r"\cos", r"\tan", r"\sinh", r"\cosh", r"\log", r"\exp", r"\arctan"]
PHRASINGS = {
    "definition": ["What is a {}?", "Define the {}.", "Explain what a {} is.", "In short, what do we mean by a {}?"],
    "reason": ["Why use a {}?", "Why would one use a {}?", "Why is a {} useful?", "Why use a {} in practice?"],
    "verdict": ["Is every {} stable?", "Is every {} stable, in general?", "True or false: every {} is stable."],
    "derivative": ["Derivative of ${}$?", "What is the derivative of ${}$?", "Find the derivative of ${}$."],
    "word": ["{}", "the {}"],
    "cloze": ["A {} is known to", "Every {} is known to", "In theory, a {} is known to"],
}


@dataclass
class Card:
    number: int
    shape: str
    subject: str
    answer: str
    phrasing: int = 0
    separator: str = " :: "
    remark: str = ""

    @property
    def front(self):
        return PHRASINGS[self.shape][self.phrasing].format(self.subject)

    @property
    def markdown(self):
        if self.shape == "cloze":
            return f"{self.front} be what =={self.answer}=={self.remark}."
        return f"{self.front}{self.separator}{self.answer}{self.remark}"


class Simulation:
    def __init__(self, vault, random, size):
        self.vault, self.random, self.numbers = vault, random, itertools.count()
        depth = 2 if size < 3000 else 3
        subjects = [" ".join(words) for words in itertools.product(*[QUALITIES] * (depth - 1), THINGS)]
        self.unused = [(shape, s) for shape in ("definition", "reason", "verdict", "word", "cloze") for s in subjects]
        self.unused += [("derivative", f"{name}({k}x)") for name in FUNCTIONS for k in range(2, 30)]
        random.shuffle(self.unused)
        self.notes = {f"Part {n % 7}/Note {n}.md": [self.new_card() for _ in range(12)] for n in range(size // 12 + 1)}
        self.deleted = []

    def answer(self, shape, subject):
        pick = self.random.choice
        if shape == "verdict":
            return pick(["yes", "no"])
        if shape == "derivative":
            return f"${self.random.randint(2, 30)} {pick(FUNCTIONS)}{subject[subject.index('(') :]}$"
        if shape in ("word", "cloze"):
            return f"{pick(VERBS)} {pick(OBJECTS)}"
        return (
            f"It {pick(VERBS)} {pick(OBJECTS)} {pick(PLACES)} and {pick(VERBS)} the {pick(OBJECTS)} of a {pick(THINGS)}"
        )

    def new_card(self):
        shape, subject = self.unused.pop()
        return Card(next(self.numbers), shape, subject, self.answer(shape, subject))

    def cards(self):
        return [card for cards in self.notes.values() for card in cards]

    def reword(self, card):
        card.phrasing = (card.phrasing + self.random.randrange(1, len(PHRASINGS[card.shape]))) % len(
            PHRASINGS[card.shape]
        )

    def touch_up(self, card):
        self.reword(card)
        card.remark = "" if card.remark else ", as usual"

    def edit(self, share):
        """Each chosen card gets one edit; some notes are renamed besides."""
        random, names = self.random, list(self.notes)
        returning, self.deleted = self.deleted[::2], self.deleted[1::2]
        chosen = [(cards, card) for cards in self.notes.values() for card in cards if random.random() < share]
        for cards, card in chosen:
            match random.choice(["answer", "question", "both", "move", "form", "delete", "replace"]):
                case "answer":
                    card.answer = self.answer(card.shape, card.subject)
                case "question":
                    self.reword(card)
                case "both":
                    self.touch_up(card)
                case "move":
                    cards.remove(card)
                    self.notes[random.choice(names)].insert(0, card)
                case "form":
                    card.separator = random.choice([" ::: ", "\n?\n", "\n??\n"])
                case "delete":
                    cards.remove(card)
                    self.deleted.append(card)
                case "replace":
                    cards[cards.index(card)] = self.new_card()
        for card in returning:
            self.notes[random.choice(names)].append(card)
        for name in random.sample(names, 4):
            self.notes[f"Part {random.randrange(9)}/Renamed {next(self.numbers)}.md"] = self.notes.pop(name)

    def save(self):
        """Returns which card starts on which line of which note."""
        for path in self.vault.root.rglob("*.md"):
            path.unlink()
        places = {}
        for name, cards in self.notes.items():
            text = "#flashcards\n"
            for card in cards:
                places[name, text.count("\n") + 2] = card.number
                text += f"\n{card.markdown}\n"
            self.vault.write(name, text)
        return places
