/* Other systems' lookups and fixes, on a made-up Host whose folders are real. */
#include "unit/unit.h"

#include "check/remedies/install.h"
#include "check/topics/toolchain.h"
#include "platform/path.h"
#include "platform/store.h"
#include "programs/places.h"
#include "programs/probe.h"

typedef struct Machine {
    Arena arena;
    Host host;
} Machine;

static int create_machine(void **state)
{
    Machine *machine = calloc(1, sizeof(Machine));
    *state = machine;
    if (!machine || !folder_create_unique(&machine->arena, STR("/tmp/sentinel-env-"),
                                          &machine->host.home, NULL))
        return -1;
    machine->host.working_directory = machine->host.home;
    machine->host.architecture = STR("x86_64");
    return 0;
}

static int destroy_machine(void **state)
{
    Machine *machine = *state;
    bool is_removed = folder_remove_tree(&machine->arena, machine->host.home, NULL);
    arena_free(&machine->arena);
    free(machine);
    return is_removed ? 0 : -1;
}

#define ON_MACHINE(name) cmocka_unit_test_setup_teardown(name, create_machine, destroy_machine)

static void add_program(Machine *machine, const char *below_home)
{
    Str path = path_join(&machine->arena, machine->host.home, str_from(below_home));
    assert_true(folder_create(&machine->arena, path_parent(path), PERMISSIONS_PRIVATE, NULL));
    assert_true(file_write_atomically(&machine->arena, path, STR("x"), 0700, NULL));
}

/* `~` in the value stands for the home. */
static void set(Machine *machine, const char *name, const char *value)
{
    environment_set(&machine->arena, &machine->host.environment, name,
                    str_replace(&machine->arena, str_from(value), "~", machine->host.home));
}

static const Lookup *look_up(Machine *machine, const char *name)
{
    return locate(locator_create(&machine->arena, &machine->host, NULL, STR_EMPTY), str_from(name));
}

static void assert_found(Machine *machine, const char *name, Tier tier, const char *below_home)
{
    Arena *arena = &machine->arena;
    const Copy *copy = look_up(machine, name)->first;
    assert_non_null(copy);
    assert_int_equal(copy->tier, tier);
    assert_str(path_below(machine->host.home, copy->path), below_home);
}

static Machine *windows(void **state)
{
    Machine *machine = *state;
    machine->host.os = OS_WINDOWS;
    machine->host.environment.ignores_case = true;
    set(machine, "LocalAppData", "~/Local");
    set(machine, "AppData", "~/Roaming");
    set(machine, "ProgramFiles", "~/Program Files");
    return machine;
}

static void windows_follows_pathext_and_its_own_folders(void **state)
{
    Machine *machine = windows(state);
    set(machine, "Path", "~/none;;\"~/a b\"");
    set(machine, "PATHEXT", ".EXE;.CMD");
    const char *const files[] = {
        "a b/npm",
        "a b/npm.cmd",
        "a b/git.cmd",
        "a b/git.exe",
        "a b/frob.bat",
        "Roaming/npm/pnpm.cmd",
        "Program Files/nodejs/node.exe",
        ".bun/bin/bun.exe",
        "Local/Programs/Microsoft VS Code/bin/code.cmd",
        "a b/just-x86_64-pc-windows-msvc.exe",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        add_program(machine, files[i]);

    assert_found(machine, "npm", TIER_PATH, "a b/npm.cmd");
    assert_found(machine, "git", TIER_PATH, "a b/git.exe");
    assert_found(machine, "pnpm", TIER_GLOBAL_BIN, "Roaming/npm/pnpm.cmd");
    assert_found(machine, "node", TIER_USUAL_FOLDER, "Program Files/nodejs/node.exe");
    assert_found(machine, "bun", TIER_USUAL_FOLDER, ".bun/bin/bun.exe");
    assert_found(machine, "code", TIER_BUNDLE, "Local/Programs/Microsoft VS Code/bin/code.cmd");
    assert_found(machine, "just", TIER_RELEASE_NAME, "a b/just-x86_64-pc-windows-msvc.exe");
    assert_null(look_up(machine, "frob")->first);
}

static void the_store_alias_is_python_only_once_that_is_installed(void **state)
{
    Machine *machine = windows(state);
    set(machine, "Path", "~/Local/Microsoft/WindowsApps;~/Python");
    add_program(machine, "Local/Microsoft/WindowsApps/python.exe");
    add_program(machine, "Python/python.exe");
    assert_int_equal(look_up(machine, "python")->on_path->hazard, HAZARD_STORE_ALIAS);
    assert_found(machine, "python", TIER_PATH, "Python/python.exe");

    add_program(machine,
                "Local/Microsoft/WindowsApps/PythonSoftwareFoundation.Python.3.13_x/python.exe");
    assert_found(machine, "python", TIER_PATH, "Local/Microsoft/WindowsApps/python.exe");
}

static void a_mac_app_comes_first_but_the_shell_takes_path(void **state)
{
    Machine *machine = *state;
    machine->host.os = OS_MACOS;
    set(machine, "PATH", "~/bin");
    add_program(machine, "Applications/Frob.app/Contents/Resources/bin/frob");
    add_program(machine, "bin/frob");
    assert_found(machine, "frob", TIER_BUNDLE, "Applications/Frob.app/Contents/Resources/bin/frob");
    assert_int_equal(look_up(machine, "frob")->selected->tier, TIER_PATH);
}

/* The first finding for a project that needs just that program. */
static Finding judge(Machine *machine, NeedKind kind, const char *name)
{
    Arena *arena = &machine->arena;
    Project project = {.root = path_join(arena, machine->host.home, STR("shop"))};
    LIST_PUSH(arena, &project.needs, (Need){kind, str_from(name)});
    CheckContext check = {arena, &machine->host, &project,
                          process_pool_create(arena, PROBE_TIMEOUT_MS)};
    check.locator = locator_create(arena, &machine->host, NULL, project.root);
    Writer writer = {arena, &machine->host, project.root};
    check.writer = &writer;
    ToolchainFacts *facts = toolchain_gather(&check);
    toolchain_gather_more(facts);
    process_pool_wait(check.probes, NULL, NULL);
    FindingList findings = {0};
    toolchain_judge(facts, &findings);
    assert_true(findings.count > 0);
    return findings.items[0];
}

static void the_store_alias_alone_blocks(void **state)
{
    Machine *machine = windows(state);
    Arena *arena = &machine->arena;
    set(machine, "Path", "~/Local/Microsoft/WindowsApps");
    add_program(machine, "Local/Microsoft/WindowsApps/python3.exe");
    Finding finding = judge(machine, NEED_RUNTIME, "python");
    assert_int_equal(finding.status, STATUS_BLOCK);
    assert_true(str_contains(finding.message, "Microsoft Store"));
    assert_str(finding.fix.items[0].text, "Python.Python.3.13");
}

static void apples_stubs_are_hazards_without_the_developer_tools(void **state)
{
    Machine *machine = *state;
    machine->host.os = OS_MACOS;
    set(machine, "PATH", "/usr/bin");
    if (file_is_folder(&machine->arena, STR("/Library/Developer")))
        skip();
    assert_int_equal(look_up(machine, "git")->on_path->hazard, HAZARD_XCODE_STUB);
    assert_int_equal(look_up(machine, "env")->on_path->hazard, HAZARD_NONE);
    if (!look_up(machine, "git")->first) {
        Finding finding = judge(machine, NEED_TOOL, "git");
        assert_int_equal(finding.status, STATUS_BLOCK);
        assert_true(str_is(finding.fix.items[0].text, "xcode-select --install"));
    }
    set(machine, "DEVELOPER_DIR", "~");
    assert_int_equal(look_up(machine, "git")->on_path->hazard, HAZARD_NONE);
}

static void fixes_are_written_for_the_system(void **state)
{
    Machine *machine = windows(state);
    Arena *arena = &machine->arena;
    const Writer writer = {arena, &machine->host, .elevator = "sudo"};
    const CheckContext check = {.arena = arena, .host = &machine->host, .writer = &writer};
    const struct {
        Os os;
        const char *installer;
        const char *tool;
        const char *fix;
    } cases[] = {
        {OS_WINDOWS, "none", "git", "winget install --exact --id Git.Git"},
        {OS_WINDOWS, "bin/choco.exe", "git", "choco install -y git"},
        {OS_MACOS, "bin/brew", "git", "brew install git"},
        {OS_MACOS, "bin/brew", "docker", "brew install --cask docker-desktop"},
        {OS_MACOS, "bin/brew", "frob",
         "# Install frob by hand, on PATH: no package of it is known for this system"},
        {OS_LINUX, "bin/apk", "pip", "sudo apk add py3-pip"},
    };
    set(machine, "PATH", "~/bin");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        machine->host.os = cases[i].os;
        add_program(machine, cases[i].installer);
        Installers installers = installers_find(
            arena, &machine->host, locator_create(arena, &machine->host, NULL, STR_EMPTY));
        Finding finding = {0};
        install_advise(&check, &installers, str_from(cases[i].tool), &finding);
        assert_str(writer_commands(&writer, finding.fix).items[0], cases[i].fix);
    }
}

TEST(the_path_line_suits_the_shell)
{
    assert_str(locate_path_command(arena, &(Host){OS_LINUX}, STR("/a b/$x")),
               "export PATH='/a b/$x':\"$PATH\"");
    assert_str(locate_path_command(arena, &(Host){OS_WINDOWS}, STR("C:/bin")),
               "$env:Path = 'C:/bin' + ';' + $env:Path");
}

TEST(wsl_mounts_windows_drives_by_letter)
{
    const Host wsl = {.is_wsl = true};
    assert_true(places_is_on_windows_drive(&wsl, STR("/mnt/c/Program Files/nodejs/npm")));
    assert_false(places_is_on_windows_drive(&wsl, STR("/mnt/wsl/docker-desktop/docker")));
    assert_false(places_is_on_windows_drive(&(Host){0}, STR("/mnt/c/npm")));
}

TEST(versions_are_told_from_other_numbers)
{
    assert_str(probe_find_version(STR("x86_64 sqlite3 build 7, v1.2.3."), NULL), "1.2.3");
    assert_str(probe_find_version(STR("jq-1.7.1\n"), NULL), "1.7.1");
    assert_str(probe_find_version(STR("lib 9.9\nopenjdk version \"21\""), " version \""), "21");
    assert_str(probe_find_version(STR("usage: frob [-h]"), NULL), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_MACHINE(windows_follows_pathext_and_its_own_folders),
        ON_MACHINE(the_store_alias_is_python_only_once_that_is_installed),
        ON_MACHINE(the_store_alias_alone_blocks),
        ON_MACHINE(a_mac_app_comes_first_but_the_shell_takes_path),
        ON_MACHINE(apples_stubs_are_hazards_without_the_developer_tools),
        ON_MACHINE(fixes_are_written_for_the_system),
        UNIT(the_path_line_suits_the_shell),
        UNIT(wsl_mounts_windows_drives_by_letter),
        UNIT(versions_are_told_from_other_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
