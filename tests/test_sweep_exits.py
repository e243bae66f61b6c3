"""A sweep's exit code is 0 only if each row's would be."""

import pytest


@pytest.mark.parametrize(
    ("command", "values", "code"),
    [
        ("solve --unique", "4,5", 1),
        ("solve --unique", "4,1", 1),
        ("solve --unique --json", "1,2", 1),
        ("solve --unique", "1,1", 0),
        ("solve", "3,4", 1),
        ("solve", "4,5", 0),
        ("count", "2,3", 0),
    ],
)
def test_the_exit_code(run, command, values, code):
    assert run(*command.split(), "queens", "-D", f"n={values}").exit_code == code
