"""What flashcard plugins write beside a card: its tag, its id and its schedule."""
