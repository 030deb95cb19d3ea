from tests.support.commands import running


def test_watch_builds_on_each_save_and_outlives_a_half_written_note(vault, anki):
    vault.write("Note.md", "Capital of Peru? :: Lima")

    def next_build():
        lines = []
        while "Watching" not in (line := watch.stdout.readline()):
            assert line, lines
            lines.append(line)
        return "".join(lines)

    with running("build", vault.root, "-o", vault.root / "deck.apkg", "--watch", merged=True) as watch:
        assert "1 new" in next_build()
        vault.write("Note.md", "Capital of Peru? :: Lima, Perú".encode()[:-1])
        assert "not UTF-8" in next_build()
        vault.write("Note.md", "Capital of Peru? :: Lima, Perú")
        assert "0 new, 1 changed" in next_build()
        vault.plugin(singleLineCardSeparator="?")
        assert "no cards were found" in next_build()
    assert watch.returncode == 0 and len(anki.load(vault.root / "deck.apkg").new) == 1
