"""The mistakes that the suite reports in one line, without a traceback."""


class SuiteError(ValueError):
    """A script, reference file or setting is wrong; the message says where and why."""


class MissingDataError(SuiteError):
    """A dataset is in none of its places; the message names its files."""
