"""No member of a workspace is dropped in silence."""

import pytest


@pytest.mark.parametrize("count", [2000, 2001])
@pytest.mark.parametrize("is_listed", [False, True], ids=["pattern", "listed"])
def test_the_first_member_past_the_limit_is_named(sandbox, count, is_listed):
    members = [f"p/{number:04}" for number in range(count)]
    sandbox.write({f"{member}/package.json": "{}" for member in members})
    sandbox.write({"package.json": {"workspaces": members if is_listed else ["p/*"]}})
    skipped = [
        one for one in sandbox.check().select("project.skipped") if "2,000" in one["message"]
    ]
    place = "package.json" if is_listed else "p/2000"
    assert [one["source"]["file"] for one in skipped] == [place] * (count - 2000)
    assert all("is not checked" in " ".join(one["fix"] + one["hints"]) for one in skipped)
