"""The exceptions that the library's faults become."""


class InputError(ValueError):
    """A fault in a block, a machine, a choice or another argument.

    `reason` is the cause alone. `block` is the block's name, and `file` and `line` say where its
    record starts; each is None where it does not apply.
    """

    def __init__(
        self,
        message: str,
        reason: str | None = None,
        block: str | None = None,
        file: str | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(message)
        self.reason = message if reason is None else reason
        self.block = block
        self.file = file
        self.line = line


class InternalError(RuntimeError):
    """One of the solver's checks on itself failed. It is never the input's fault."""
