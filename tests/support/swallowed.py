"""A server outlives a room or a handler that raises, and only logs it. A test must not pass over that."""

import logging

import pytest


class SwallowedErrors(logging.Handler):
    def __init__(self):
        super().__init__()
        self.reports = []
        self.are_expected = False

    def emit(self, record):
        if record.exc_info and record.levelno >= logging.ERROR:
            self.reports.append(self.format(record))

    def check(self):
        reports, self.reports = self.reports, []
        if reports and not self.are_expected:
            pytest.fail("An exception was logged, and the code went on:\n" + reports[0], pytrace=False)
