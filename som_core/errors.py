"""Faults that the user can mend. Each message is one plain sentence that names the cause."""


class SomError(ValueError):
    """Base of every error whose message is meant for the user."""


class TableError(SomError):
    """A file cannot be read, or holds nothing to work with."""


class SettingError(SomError):
    """A choice is out of range, or contradicts another."""


class LimitError(SomError):
    """A job is past one of the limits in `settings`."""


class NotFoundError(SomError):
    """A table or run does not exist, or belongs to another workspace."""


class ModelError(SomError):
    """A model file cannot be opened."""
