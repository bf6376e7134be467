"""One small Node.js project, with its lockfile as each package manager writes it."""

import io
import json
import tarfile
from dataclasses import dataclass, field

from support.toolchain import install


@dataclass
class Locked:
    name: str
    version: str
    engines: str = ""
    is_direct: bool = True
    is_optional: bool = False
    extra: dict = field(default_factory=dict)


def indirect(*arguments, **options):
    return Locked(*arguments, is_direct=False, **options)


def npm_entry(package):
    entry = {"version": package.version, **package.extra}
    if package.is_optional:
        entry["optional"] = True
    return entry


def npm_1(packages):
    nested = {p.name: npm_entry(p) for p in packages if not p.is_direct}
    top = {p.name: npm_entry(p) for p in packages if p.is_direct}
    top["parent"] = {"version": "1.0.0", "requires": {"version": "1"}, "dependencies": nested}
    return {"lockfileVersion": 1, "dependencies": top}


def npm_3(packages):
    entries = {"": {"name": "shop", "version": "1.0.0"}}
    for p in packages:
        path = f"node_modules/{'' if p.is_direct else 'parent/node_modules/'}{p.name}"
        entries[path] = npm_entry(p) | ({"engines": {"node": p.engines}} if p.engines else {})
    return {"lockfileVersion": 3, "packages": entries}


def pnpm(version, key):
    def write(packages):
        text = f"lockfileVersion: {version}\n\npackages:\n"
        snapshots = "\nsnapshots:\n"
        for p in packages:
            optional = "    optional: true\n" * p.is_optional
            text += (
                f"\n  {key.format(p.name, p.version)}:\n    resolution: {{integrity: sha512-a}}\n"
            )
            text += f"    engines: {{node: '{p.engines}', npm: '>=1'}}\n" * bool(p.engines)
            text += optional * (version != "'9.0'")
            snapshots += f"\n  '{p.name}@{p.version}(peer@1.0.0)':\n{optional}"
        return text + snapshots * (version == "'9.0'")

    return write


def children(packages, is_optional):
    return [p for p in packages if not p.is_direct and p.is_optional == is_optional]


def yarn_1(packages):
    text = '# yarn lockfile v1\n\n\nparent@^1.0.0:\n  version "1.0.0"\n'
    for title, is_optional in (("dependencies", False), ("optionalDependencies", True)):
        text += f"  {title}:\n"
        text += "".join(f'    "{p.name}" "^1"\n' for p in children(packages, is_optional))
    for p in packages:
        text += f'\n"{p.name}@^{p.version}", "{p.name}@*":\n  version "{p.version}"\n'
    return text


def yarn_4(packages):
    text = '__metadata:\n  version: 8\n\n"parent@npm:^1.0.0":\n  version: 1.0.0\n  dependencies:\n'
    text += "".join(f'    "{p.name}": "npm:^1"\n' for p in packages if not p.is_direct)
    text += "  dependenciesMeta:\n"
    text += "".join(f'    "{p.name}":\n      optional: true\n' for p in children(packages, True))
    for p in packages:
        text += f'\n"{p.name}@npm:^{p.version}, {p.name}@npm:*":\n  version: {p.version}\n'
    return text


def bun(packages):
    lists = {
        title: {p.name: "^1" for p in children(packages, is_optional)}
        for title, is_optional in (("dependencies", False), ("optionalDependencies", True))
    }
    rows = [("parent", "1.0.0", lists)] + [(p.name, p.version, {}) for p in packages]
    lines = "".join(
        f'    "{n}": {json.dumps([f"{n}@{v}", "", x, "sha512-a"])},\n' for n, v, x in rows
    )
    return f'{{\n  "lockfileVersion": 1,\n  "packages": {{\n{lines}  }},\n}}\n'


# The file, what writes it, and a manager that reads it.
FORMATS = {
    "npm 1": ("package-lock.json", npm_1, "npm 10.0.0"),
    "npm 2": ("package-lock.json", lambda p: npm_3(p) | npm_1(p), "npm 10.0.0"),
    "npm 3": ("package-lock.json", npm_3, "npm 10.0.0"),
    "shrinkwrap": ("npm-shrinkwrap.json", npm_3, "npm 10.0.0"),
    "pnpm 5": ("pnpm-lock.yaml", pnpm("5.4", "/{}/{}_peer@1.0.0"), "pnpm 7.33.0"),
    "pnpm 6": ("pnpm-lock.yaml", pnpm("'6.0'", "/{}@{}(peer@1.0.0)"), "pnpm 8.15.0"),
    "pnpm 9": ("pnpm-lock.yaml", pnpm("'9.0'", "'{}@{}'"), "pnpm 9.15.0"),
    "yarn 1": ("yarn.lock", yarn_1, "yarn 1.22.22"),
    "yarn 4": ("yarn.lock", yarn_4, "yarn 4.5.0"),
    "bun": ("bun.lock", bun, "bun 1.3.0"),
}


def project(sandbox, *packages, node="18.20.0", lock="npm 3", **manifest):
    """Write it, and put that Node.js and the manager on PATH. `lock` may be None."""
    file, write, manager = FORMATS[lock or "npm 3"]
    direct = {p.name: f"^{p.version}" for p in packages if p.is_direct}
    sandbox.write({"package.json": {"dependencies": direct, **manifest}})
    if lock:
        sandbox.write({file: write(packages)})
    install(sandbox, "node", node)
    install(sandbox, *manager.split())
    return file


def tarball(sandbox, name, **fields):
    manifest = json.dumps({"name": name, "version": "1.0.0", **fields}).encode()
    entry = tarfile.TarInfo("package/package.json")
    entry.size = len(manifest)
    with tarfile.open(sandbox.tmp / f"{name}.tgz", "w:gz") as archive:
        archive.addfile(entry, io.BytesIO(manifest))
    return {name: f"file:{sandbox.tmp}/{name}.tgz"}
