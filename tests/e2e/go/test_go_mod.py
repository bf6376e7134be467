"""How go.mod is saved."""

import pytest

MODULE = "module example.test/shop\n\ngo 1.20\n"


@pytest.mark.parametrize(
    ("encoding", "cause"), [("utf-8-sig", "byte order mark, which go"), ("utf-16", "UTF-16")]
)
def test_go_refuses_a_marked_file_and_the_fix_cleans_it(sandbox, encoding, cause):
    sandbox.write({"go.mod": MODULE.encode(encoding)})
    finding = sandbox.check().one("project.encoding", "go.mod", "block")
    assert cause in finding["message"]
    sandbox.shell(finding["fix"][0])
    assert (sandbox.project / "go.mod").read_bytes() == MODULE.encode()
    assert not sandbox.check().select("project.")
