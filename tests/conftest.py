import os

import pytest
from hypothesis import HealthCheck, settings

# CI repeats the same examples, so that it fails only for a change. Other runs try new ones.
patient = settings(deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
settings.register_profile("seeded", patient, derandomize=True, database=None)
settings.register_profile("random", patient, derandomize=False, print_blob=True)
settings.load_profile("seeded" if os.environ.get("CI") else "random")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so there a skip means that a claim went untested."""
    report = (yield).get_result()
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
