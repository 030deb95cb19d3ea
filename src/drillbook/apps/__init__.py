"""What the user runs: the command, the preview, the exam and the add-on."""
