"""The script that `plan` prints, as shells run it. tests/fresh runs it on a real bare system."""

import random
import shlex

import pytest

from support.plans import SHELLS, calls, record, save, source
from support.sandbox import BINARY, Plan, system_program
from support.sockets import server
from support.sysroot import Sysroot
from support.toolchain import assume_absent, install
from support.trace import side_effects, trace

SETTINGS = ".sentinel-env.toml"


def commands_of(script):
    return [line for line in script.splitlines() if line and not line.startswith("#")]


@pytest.mark.parametrize("linked", [[], ["apt-get"]])
def test_no_test_reaches_the_real_package_manager(sandbox, linked):
    sandbox.link(*linked)
    with pytest.raises(AssertionError, match="would have changed this machine"):
        sandbox.shell("apt-get --version")


@pytest.fixture
def shop(sandbox):
    """It lacks a system package, its dependencies and its .env."""
    assume_absent("jq")
    sandbox.link("git")
    install(sandbox, "node", "22.1.0")
    sandbox.script(
        "npm", f'[ "$1" = --version ] && echo 10.9.0 || echo "npm $PWD" >> {sandbox.root}/calls'
    )
    sandbox.write(
        {
            "package.json": {"engines": {"node": ">=20"}, "dependencies": {"left-pad": "1"}},
            ".env.example": "GREETING=hello\n",
            SETTINGS: "tools = ['jq']\n",
        }
    )
    return sandbox


def test_nothing_to_do_is_only_a_comment(sandbox):
    sandbox.link("git")
    install(sandbox, "node", "22.1.0")
    install(sandbox, "npm", "10.9.0")
    sandbox.write({"package.json": {}})
    result = sandbox.run("plan")
    assert (result.returncode, result.stdout) == (0, "# Nothing to do for shop on this machine.\n")


@pytest.mark.parametrize("arguments", [["absent"], ["--way", "docker"], ["--format", "text"]])
def test_trouble_prints_no_script(shop, arguments):
    result = shop.run("plan", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr


def test_it_only_prints(shop):
    install(shop, "npm", "10.9.0")
    result, made = trace(shop, "plan")
    assert "apt-get install" in result.stdout
    assert side_effects(made) == []


@pytest.mark.parametrize("shell", SHELLS)
def test_it_runs_in_order_from_anywhere_and_leaves_the_shell_where_it_was(shop, shell):
    script = save(shop)
    result = source(shop, script, shell, then="pwd; false; echo alive", cwd=shop.home)
    done = [call for call in calls(shop) if call != "apt-get update"]
    assert done == ["apt-get install -y jq", f"npm {shop.project}"]
    assert (shop.project / ".env").read_text() == "GREETING=hello\n"
    assert "Environment Check: shop" in result.stdout
    assert result.stdout.endswith(f"{shop.home}\nalive\n")


@pytest.mark.parametrize("shell", SHELLS)
def test_it_stops_at_the_first_failure_and_the_shell_lives(shop, shell):
    record(shop, "apt-get", status=100)
    result = source(shop, save(shop), shell, then="echo alive")
    assert result.stdout == "status=100\nalive\n"
    assert len(calls(shop)) == 1
    assert not (shop.project / ".env").exists()


def test_run_rather_than_sourced_it_stops_too(shop):
    record(shop, "apt-get", status=100)
    assert shop.execute(system_program("bash"), save(shop)).returncode == 100
    assert len(calls(shop)) == 1


def test_each_step_says_what_it_is_for_and_which_file_asks(shop):
    blocks = shop.run("plan").stdout.split("\n\n")[1:4]
    for block, file in zip(blocks, [SETTINGS, "package.json", ".env.example"], strict=True):
        assert any(line.startswith("# ") and file in line for line in block.splitlines())


def test_the_data_has_the_commands_of_the_script(shop):
    plan = shop.plan()
    assert plan.kinds == ["system-packages", "dependencies", "variables"]
    lines = [f"{command} &&" for command in plan.commands] + [plan.data["check"]]
    assert commands_of(shop.run("plan").stdout) == lines


def test_the_last_check_is_asked_the_same(shop):
    node = install(shop, "node", "24.0.0", shop.home / "my node")
    (shop.bin / "sentinel-env").symlink_to(BINARY)
    plan = shop.plan("--way", "native", "--node-bin", node)
    words = ["sentinel-env", "check", str(shop.project), "--way=native", f"--node-bin={node}"]
    assert shlex.split(plan.data["check"]) == words


def test_optional_tools_are_left_out_unless_asked_for(shop):
    shop.write({SETTINGS: "tools = ['jq']\noptional = ['jq']\n"})
    plan = shop.plan()
    assert (plan.packages, plan.data["optional"]) == ([], ["jq"])
    assert shop.plan("--with-optional").packages == ["jq"]


def test_a_tool_that_both_the_readme_and_the_code_want_is_not_left_out(shop):
    assume_absent("tshark")
    shop.write({"capture.py": "import shutil\nif shutil.which('tshark'):\n    print(1)\n"})
    assert "tshark" in shop.plan().data["optional"]
    shop.write({"README.md": "# Shop\n\n## Building\n\nMake sure `tshark` is in your `PATH`.\n"})
    assert shop.check().one(subject="tshark")["status"] == "warn"
    assert "tshark" in shop.plan().packages


def test_a_ports_owner_and_an_unknown_tool_are_left_to_a_person(shop):
    with server() as owner:
        shop.write(
            {SETTINGS: "tools = ['frobnicate']\n", ".env": f"GREETING=a\nPORT={owner.port}\n"}
        )
        script = save(shop)
        assert source(shop, script).returncode == 0
        assert owner.poll() is None
    steps, manual = script.read_text().split("# For you to do:")
    assert f"kill {owner.pid}" in manual and "Install frobnicate" in manual
    assert "frobnicate" not in steps and not commands_of(manual)


def as_ordinary_user(sandbox, *arguments):
    if sandbox.shell("unshare --map-user=1000 true").returncode != 0:
        pytest.skip("user namespaces are not available")
    return sandbox.execute(system_program("unshare"), "--map-user=1000", BINARY, *arguments)


@pytest.mark.parametrize(
    ("present", "command"),
    [
        (["sudo", "doas"], "sudo apt-get install -y jq"),
        (["doas"], "doas apt-get install -y jq"),
        ([], "su - root -c 'apt-get install -y jq'"),
    ],
)
def test_only_system_packages_take_the_administrator_by_a_way_that_is_here(shop, present, command):
    record(shop, *present)
    plan = Plan(as_ordinary_user(shop, "plan", "--format", "json"))
    assert plan.steps[0]["commands"][-1] == command
    assert [step["needs_administrator"] for step in plan.steps] == [True, False, False]
    assert command in as_ordinary_user(shop, "check").stdout


@pytest.mark.parametrize(
    ("setup", "updates"),
    [(":", 1), ("touch a_Packages", 0), ("touch a_Packages; touch -d '3 days ago' .", 1)],
)
def test_the_index_is_updated_when_absent_or_old(shop, setup, updates):
    if shop.shell("unshare -rm true").returncode != 0:
        pytest.skip("user namespaces are not available")
    lists = "/var/lib/apt/lists"
    line = f"mount -t tmpfs none {lists}; (cd {lists}; {setup}); PATH={shop.bin} {BINARY} plan"
    script = shop.shell(f"unshare -rm sh -ec {shlex.quote(line)}").stdout
    assert (script.count("apt-get update"), script.count("apt-get install")) == (updates, 1)


HOSTILE = [
    "'",
    '"',
    "$(touch @)",
    "`touch @`",
    "; touch @ #",
    "\ntouch @\n",
    "\rtouch @",
    "\\",
    " ",
    "&&",
    "-",
    "*",
    "\u202e",
    "#",
]


@pytest.mark.parametrize("seed", range(12))
def test_a_projects_words_stay_text(sandbox, seed):
    chance = random.Random(seed)

    def words():
        return "".join(chance.choices(HOSTILE, k=4)).replace("@", "owned")

    Sysroot(sandbox)
    record(sandbox, "mise", "asdf", "rustup", "git", "npm", "pipx", "python3", "corepack")
    member = f"app{words()}x".replace("*", "")
    sandbox.project = sandbox.project.rename(sandbox.project.with_name(f"a{words()}z"))
    sandbox.write(
        {
            "package.json": {
                "workspaces": ["app*"],
                "packageManager": f"pnpm@9{words()}",
                "engines": {"node": f">=18{words()}"},
                "dependencies": {f"a{words()}": words()},
            },
            f"{member}/package.json": {"dependencies": {"a": "1"}},
            f"{member}/.env.example": f"A_TOKEN=\nB{words()}=1\n",
            f"{member}/requirements.txt": "requests\n",
            ".tool-versions": f"nodejs 2{words()}\nfrob{words()} 1\nterraform {words()}\n",
            "Cargo.toml": '[package]\nname = "a"\n',
            "rust-toolchain": f"nightly{words()}",
            ".gitmodules": f'[submodule "a"]\npath = v{words()}\n',
        }
    )
    script = save(sandbox, "--with-optional")
    assert len(commands_of(script.read_text())) > 2
    # Every command is to be tried, whatever became of those before it.
    script.write_text(script.read_text().replace(" &&\n", "\n"))
    result = source(sandbox, script, SHELLS[seed % len(SHELLS)])
    assert "status=" in result.stdout and "yntax error" not in result.stderr
    assert not list(sandbox.root.rglob("owned"))
    assert not [call for call in calls(sandbox) if "frob" in call]


def test_a_saved_plan_is_not_taken_for_the_projects_code(shop):
    before = shop.needs()
    heading = shop.run("plan").stdout.splitlines()[0]
    body = "command -v ffmpeg || exit 1\nffmpeg -i a b\n"
    shop.write({"run.sh": f"{heading}\n{body}"})
    assert shop.needs() == before
    shop.write({"run.sh": body})
    assert shop.needs() != before


def test_a_committed_node_modules_is_left_to_a_person(shop):
    shop.write({"node_modules/mine/index.js": "", "package-lock.json": {"lockfileVersion": 3}})
    shop.git("init", "-q")
    assert "dependencies" in shop.plan().kinds
    shop.git("add", "node_modules")
    plan = shop.plan()
    assert "dependencies" not in plan.kinds and "node_modules" in plan.left_to_a_person


def test_an_install_waits_for_the_token_that_it_needs(shop):
    registry = "@shop:registry=https://npm.shop.test/\n//npm.shop.test/:_authToken=${SHOP_TOKEN}\n"
    shop.write({".npmrc": registry, "package.json": {"dependencies": {"@shop/kit": "1"}}})
    plan = shop.plan()
    assert plan.left_to_a_person == ["SHOP_TOKEN", "node_modules"]
    assert plan.kinds == ["system-packages", "variables"]


def test_the_steps_find_a_tool_that_a_flag_names(shop):
    (shop.home / "tools").mkdir()
    npm = (shop.bin / "npm").rename(shop.home / "tools/npm")
    source(shop, save(shop, "--npm-bin", npm))
    assert f"npm {shop.project}" in calls(shop)


def test_a_folder_with_a_line_break_in_its_name_is_entered(shop):
    shop.project = shop.project.rename(shop.project.with_name("a\n\né"))
    source(shop, save(shop))
    assert (shop.project / ".env").exists()


def test_placeholders_in_one_file_are_one_entry(shop):
    names = [f"K{number}_SECRET" for number in range(10)]
    text = "".join(f"{name}=your-key-here\n" for name in names)
    shop.write({".env.example": text, ".env": text})
    plan = shop.plan()
    assert (len(plan.data["manual"]), plan.left_to_a_person) == (1, names)


def test_thousands_of_scattered_keys_make_a_plan_of_modest_size(shop):
    keys = [f"KEY_{number}=1\n" for number in range(4000)]
    shop.write({".env.example": "".join(keys), ".env": "".join(keys[::2])})
    assert len(shop.run("plan").stdout) < 2000
    assert max(len(str(finding["fix"])) for finding in shop.check().findings) < 1000


def test_compose_is_not_run_while_its_daemon_is_down(shop):
    shop.script(
        "docker",
        '[ "$1" = --version ] && echo Docker version 28.0.0 && exit\n'
        '[ "$1" = compose ] && echo 2.30.0',
    )
    compose = "services:\n  queue:\n    image: nats\n    ports: ['14222:4222']\n"
    shop.write({"compose.yaml": compose, ".env": "GREETING=a\nNATS_URL=nats://localhost:14222\n"})
    plan = shop.plan()
    steps = [command for step in plan.steps + plan.data["manual"] for command in step["commands"]]
    starts = [index for index, command in enumerate(steps) if "start" in command]
    assert starts[0] < next(index for index, command in enumerate(steps) if " up -d" in command)
