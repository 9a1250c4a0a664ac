"""Columns as the command line names them: by header or by number from 1, joined by commas."""

import re
from collections.abc import Iterable
from typing import Any

from nnclone.files.tables.columns import Columns, Names


class CommandColumns(Columns):
    """The columns of a table, with messages that speak of flags."""

    transposing = "add --transpose"

    def option(self, keyword: str, value: str | bool | None = None) -> str:
        flag = f"--{keyword.replace('_', '-')}"
        return f"{flag} {value}" if isinstance(value, str) else flag

    def option_for(self, keyword: str, column: int) -> str:
        return self.option(keyword, str(column + 1))

    def find(self, given: Names, keyword: str) -> list[int]:
        texts = [given] if isinstance(given, str | int) else given or []
        return super().find([word for text in texts for word in self._words(str(text))], keyword)

    def _words(self, text: str) -> Iterable[str]:
        return map(str.strip, [text] if text in (self.header or ()) else re.split("[,，]", text))

    def find_one(self, key: Any, keyword: str) -> int:
        found, typed = self.named(key), self.option(keyword, key)
        if len(found) > 1:
            numbers = " and ".join(str(column + 1) for column in found)
            raise ValueError(f"{typed}: columns {numbers} have that name. Give the number.")
        if key.isdecimal() and 1 <= int(key) <= self.count:
            if found and found != [int(key) - 1]:
                raise ValueError(
                    f"{typed} could be column {key} or the column of that name. "
                    f"Write 0{key} for the first, or 0{found[0] + 1} for the second."
                )
            return int(key) - 1
        if found:
            return found[0]
        raise ValueError(
            f"{self.option(keyword)}: {self.lacks(key)} "
            f"You can also give its number, from 1 to {self.count}."
        )
