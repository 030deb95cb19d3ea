"""What a learner is offered first, and what has to wait. Anki does the scheduling."""
