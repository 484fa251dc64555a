import pytest

from tests.tunnel.drives import exact_log, trained


@pytest.fixture(scope="session")
def exact(pool):
    """PR in m/h is 4 − UCS / 50: 2 at 100 MPa, 1 at 150 and 3 at 50."""
    return trained(exact_log(), pool)
