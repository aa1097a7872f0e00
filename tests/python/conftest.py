"""Leaves a line for each test in ./results, so that package.sh can count it."""


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        reason = report.longrepr[2] if report.skipped else ""
        with open("results", "a") as results:
            print(report.outcome, report.nodeid.split("/")[-1], reason, sep="\t", file=results)
