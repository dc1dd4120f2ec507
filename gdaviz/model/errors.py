"""The one error that users are shown."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause, in a student's words.

    `option` says how to mend it on the command line ("name it with --label"); the window leaves it out.
    """

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option
