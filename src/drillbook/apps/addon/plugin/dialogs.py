"""The add-on's questions, and its choice of vaults. What comes from a note or a path is always shown as plain text."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from aqt import qt

from .settings import AddonSettings
from .stored_files import UnreadableFile, VaultLocation

_Buttons = qt.QDialogButtonBox.StandardButton
_TITLE = "Drillbook"
_UNREADABLE = """{error}

You can mend it, or put a backup in its place, and then update again. Or Drillbook can keep it under another name, and \
go on without what it held."""


def choose(parent: qt.QWidget, question: str, answers: Sequence[str], no: str) -> int | None:
    """The place of the answer that was chosen, or None for `no`."""
    box = qt.QMessageBox(qt.QMessageBox.Icon.Question, _TITLE, question, parent=parent)
    box.setTextFormat(qt.Qt.TextFormat.PlainText)
    buttons = [box.addButton(text.replace("&", "&&"), qt.QMessageBox.ButtonRole.AcceptRole) for text in answers]
    box.setDefaultButton(box.addButton(no, qt.QMessageBox.ButtonRole.RejectRole))
    box.exec()
    return next((place for place, button in enumerate(buttons) if button is box.clickedButton()), None)


def ask(parent: qt.QWidget, question: str, yes: str, no: str) -> bool:
    """Whether the user pressed the button `yes`."""
    return choose(parent, question, [yes], no) is not None


def offer_to_set_aside(parent: qt.QWidget, error: UnreadableFile) -> bool:
    """Whether the file is now out of the way."""
    if agrees := ask(parent, _UNREADABLE.format(error=error), "Go on without it", "Not now"):
        error.set_aside()
    return agrees


def plain_label(text: str = "") -> qt.QLabel:
    label = qt.QLabel(text)
    label.setTextFormat(qt.Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    return label


def push_button(text: str, action: Callable[[], None]) -> qt.QPushButton:
    button = qt.QPushButton(text)
    button.setAutoDefault(False)
    button.clicked.connect(lambda: action())
    return button


class VaultsDialog(qt.QDialog):
    """The list of vaults. It changes `settings` in place; the caller saves them if the dialog is accepted."""

    def __init__(self, parent: qt.QWidget, settings: AddonSettings) -> None:
        super().__init__(parent)
        self.settings, self.vaults, self.program, self.trouble = (
            settings,
            qt.QListWidget(),
            plain_label(),
            plain_label(),
        )
        self.setWindowTitle(_TITLE)
        buttons = qt.QDialogButtonBox(_Buttons.Save | _Buttons.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout, actions = qt.QVBoxLayout(self), qt.QHBoxLayout()
        layout.addWidget(
            plain_label("These vaults are built and imported whenever this profile opens on this computer.")
        )
        layout.addWidget(self.vaults)
        layout.addLayout(actions)
        actions.addWidget(push_button("Add a vault…", self.add))
        actions.addWidget(push_button("Remove", self.remove))
        actions.addWidget(push_button("Ledger folder…", self.choose_ledger))
        actions.addWidget(push_button("Find Drillbook…", self.choose_program))
        for widget in (self.program, self.trouble, buttons):
            layout.addWidget(widget)
        self.resize(620, 320)
        self.refresh()

    def refresh(self) -> None:
        """Shows the settings as they are now."""
        self.vaults.clear()
        self.vaults.addItems(f"{path}  (ledger in {state})" if state else path for path, state in self.settings.vaults)
        self.vaults.setCurrentRow(self.vaults.count() - 1)
        self.program.setText(f"Drillbook runs from {self.settings.command[0]}")
        self.trouble.setText("\n".join(f"⚠ Not found: {path}" for path in self.settings.missing()))

    def add(self) -> None:
        path = qt.QFileDialog.getExistingDirectory(self, "Choose a vault")
        if path and path not in [vault.path for vault in self.settings.vaults]:
            self.settings.vaults.append(VaultLocation(path))
        self.refresh()

    def remove(self) -> None:
        if self.settings.vaults:
            del self.settings.vaults[self.vaults.currentRow()]
        self.refresh()

    def choose_ledger(self) -> None:
        vaults, row = self.settings.vaults, self.vaults.currentRow()
        if vaults and (
            state := qt.QFileDialog.getExistingDirectory(self, "Choose the folder that keeps this vault's ledger")
        ):
            vaults[row] = vaults[row]._replace(state=state)
        self.refresh()

    def choose_program(self) -> None:
        if path := qt.QFileDialog.getOpenFileName(self, "Choose the program named drillbook")[0]:
            self.settings.command = [path]
        self.refresh()
