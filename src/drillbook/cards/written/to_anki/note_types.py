"""What the name of an Anki note type or field means, in the languages in which Anki names its own."""

import re
from enum import Enum, auto

from drillbook.notes.vault.anki_plugins import ToAnkiSyntax


class FieldRole(Enum):
    """What a field is for on the card."""

    FRONT = auto()
    BACK = auto()
    FURTHER = auto()  # shown under the back, with its name
    ADD_REVERSE = auto()
    TAGS = auto()


_FIELDS = {
    FieldRole.FRONT: "Front|Text|Vorderseite|Recto|Texte|Anverso|Texto|Fronte|Testo|Frente|Voorkant|Tekst|Przód|Líc|"
    "Framsida|Forside|Вопрос|Текст|Передня сторона|Ön|Metin|表面|テキスト|正面|文字|앞면|Mặt trước",
    FieldRole.BACK: "Back|Back Extra|Extra|Rückseite|Rückseite Extra|Verso|Verso Extra|Reverso|Reverso Extra|Retro|"
    "Retro Extra|Achterkant|Tył|Tył dodatkowy|Rub|Baksida|Bagside|Ответ|Дополнение оборота|Зворотна сторона|Geri|"
    "Arka|裏面|裏面の追加情報|背面|背面额外|뒷면|Mặt sau",
    FieldRole.ADD_REVERSE: "Add Reverse|Umgekehrte Richtung hinzufügen|Ajouter le verso|Añadir reverso|"
    "Aggiungi inversa|Adicionar Invertido|Omgekeerde toevoegen|Dodaj rewers|"
    "Добавить обратную|反転カードを追加|增加翻转的卡片",
    FieldRole.TAGS: "Tags",
}
_ROLES = {name: role for role, names in _FIELDS.items() for name in names.split("|")}
_BASIC = re.compile(
    r"basi[cslq]|básic|einfach|généralités|podstawowy|základní|bas\b|grundlæggende|простая|основная|базовий|temel|"
    r"基本|基础|问答题|기본|cơ bản",
    re.IGNORECASE,
)
_CLOZE = re.compile(
    r"cloze|lückentext|à trous|respuesta anidada|omissão|\bluka\b|doplňovačka|lucktext|пропуск|закритий текст|"
    r"boşluklu|穴埋め|填空|克漏字|빈칸|điền chỗ",
    re.IGNORECASE,
)
_REVERSED = re.compile(
    r"revers|inver[st]|umgekehrt|deux sens|omgekeerd|odwrotn|obrácen|omvänt|baglæns|обратн|зворотн|\bters\b|"
    r"反転|翻转|反向|ngược",
    re.IGNORECASE,
)
_OPTIONAL = re.compile(
    r"op[tczj]+[io]|wahlweise|voliteln|valbart|valgfri|по выбору|необов|seçimli|任意|追加可能|可选|選擇|tùy chọn",
    re.IGNORECASE,
)


class NoteType:
    """An Anki note type, as far as its name and the plugin's settings show it."""

    def __init__(self, name: str, syntax: ToAnkiSyntax) -> None:
        self.name = name
        self.fields = next((fields for known, fields in syntax.fields if known == name), ())
        self.is_cloze = _CLOZE.search(name) is not None and not name.lower().startswith("basic")
        self.is_known = bool(self.fields or self.is_cloze or _BASIC.match(name))
        self.is_reversed = _REVERSED.search(name) is not None and not _OPTIONAL.search(name)

    def role_at(self, place: int) -> FieldRole:
        """The role of the field at this place, counted from 0."""
        if place < 2:
            return (FieldRole.FRONT, FieldRole.BACK)[place]
        return FieldRole.ADD_REVERSE if place == 2 and _OPTIONAL.search(self.name) else FieldRole.FURTHER

    def roles(self) -> dict[str, FieldRole]:
        """By the name of the field. Where the settings list this type's fields, only the English ones are added."""
        if not self.fields:
            return _ROLES
        english = ("Front", "Text", "Back", "Back Extra", "Extra", "Add Reverse", "Tags")
        own = {name: self.role_at(place) for place, name in enumerate(self.fields)}
        return {name: _ROLES[name] for name in english} | own
