"""A plan installs all its packages in one command, so no two of the catalog's may conflict."""

import json

import pytest

from support.sysroot import library_files


@pytest.mark.ci
def test_apt_takes_every_library_at_once(machine):
    settings = f"libraries = {json.dumps(list(library_files()))}"
    machine.must('mkdir /tmp/shop; echo "$1" >/tmp/shop/.sentinel-env.toml', settings)
    (step,) = json.loads(machine.must("sentinel-env plan /tmp/shop --format json"))["steps"]
    update, install = step["commands"]
    assert len(step["packages"]) > 400
    machine.must(f"{update} && {install} --simulate")
