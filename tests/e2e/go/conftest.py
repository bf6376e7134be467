import pytest

from support.builds import compiling_machine
from support.toolchain import assume_absent, install


@pytest.fixture(autouse=True)
def system(sandbox):
    assume_absent("go", "gcc", "cc")
    install(sandbox, "go", "1.24.0")
    sandbox.write({"go.mod": "module example.test/shop\n\ngo 1.22\n"})
    return compiling_machine(sandbox)
