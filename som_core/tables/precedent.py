"""What a table settles for later rows of the same columns, which may be too few to show it themselves.

A model keeps that of its training table, and each piece of a long file hands it to the next. So a row is read
in the same way whichever rows come with it.
"""

from pydantic import BaseModel, ConfigDict, Field

from som_core.tables.levels import level_key


class Precedent(BaseModel):
    """Columns go by `level_key` of their names."""

    model_config = ConfigDict(frozen=True)

    decimal: str | None = None  # for numbers such as 1,234, if no others prove the mark
    gap_words: tuple[str, ...] = ()
    real_words: tuple[str, ...] = ()  # such as "None", where that is a category's value and no gap
    text: tuple[str, ...] = ()  # columns that stay text, though only codes such as 01 and 02 are left
    month_first: dict[str, bool] = Field(default_factory=dict)  # for dates such as 01/02/2024
    features: tuple[str, ...] | None = None  # a model's; remarks on other columns would only distract

    def is_text(self, name: str) -> bool:
        return level_key(name) in self.text
