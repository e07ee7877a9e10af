"""Foreseeable errors. Each message is one line that says what to do."""

import errno

_LONGEST_CAUSE = 200


class TaxograftError(Exception):
    exit_code = 1


class InputError(TaxograftError, ValueError):
    """A file, name or setting that the user gave cannot be used."""

    exit_code = 2


class ModelError(TaxograftError):
    """A model cannot be loaded or reached, and trying again would not help."""


class WorkspaceError(TaxograftError):
    """The workspace is damaged, busy, too new or out of space."""


def cause_of(error: BaseException) -> str:
    """Another library's error, to quote within one line."""
    return " ".join(str(error).split())[:_LONGEST_CAUSE] or type(error).__name__


def fault_kind(error: OSError) -> type[TaxograftError]:
    """A full disk is a run that failed; any other path that cannot be written is bad input."""
    return WorkspaceError if error.errno in (errno.ENOSPC, errno.EDQUOT) else InputError
