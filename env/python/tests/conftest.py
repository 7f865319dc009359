"""The tests need the flipstack program on PATH, or its path in FLIPSTACK_BINARY."""

from collections.abc import Iterator

import pytest
from support import Maker


@pytest.fixture
def make() -> Iterator[Maker]:
    maker = Maker()
    yield maker
    for env in maker.made:
        env.close()
