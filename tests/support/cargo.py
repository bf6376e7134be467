"""Small Cargo projects."""

REGISTRY = 'source = "registry+https://registry.example.test/index"\n'


def manifest(rest="", name="shop", edition="2021"):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "{edition}"\n{rest}\n'


def depending_on(*lines):
    return manifest("[dependencies]\n" + "\n".join(lines))


def lockfile(*crates, version=3):
    """Each crate is "name version dependency...". Those of version 0.1.0 are the project's own."""
    text = f"# Generated.\nversion = {version}\n"
    for crate in crates:
        name, release, *dependencies = crate.split()
        text += f'\n[[package]]\nname = "{name}"\nversion = "{release}"\n'
        text += "" if release == "0.1.0" else REGISTRY
        if dependencies:
            text += "dependencies = [\n" + "".join(f' "{each}",\n' for each in dependencies) + "]\n"
    return text
