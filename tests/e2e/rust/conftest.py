import pytest

from support.builds import compiling_machine
from support.toolchain import install


@pytest.fixture(autouse=True)
def system(sandbox):
    for name in ("rustc", "cargo"):
        install(sandbox, name, "1.80.0")
    return compiling_machine(sandbox)
