import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """On matrices this small, more threads only spin."""
    with threadpool_limits(1):
        yield
