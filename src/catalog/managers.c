#include "catalog/managers.h"

#include "catalog/runtimes.h"

/* clang-format off */
static const Manager rows[] = {
    {"nvm", "node",
     .home = "$NVM_DIR|~/.nvm", .installs = "versions/node", .folder_prefix = "v",
     .pin_format = PIN_FORMAT_NVMRC, .pin_files = ".nvmrc",
     .script = "nvm.sh", .function = "nvm", .loaded_variable = "NVM_DIR",
     .commands = {"{run} install {version}", "{run} use {version}"},
     .installer = "https://raw.githubusercontent.com/nvm-sh/nvm/v{release}/install.sh | bash",
     .installed_at = "$NVM_DIR/nvm.sh|$XDG_CONFIG_HOME/nvm/nvm.sh|~/.nvm/nvm.sh"},

    {"fnm", "node",
     .home = "$FNM_DIR|$XDG_DATA_HOME/fnm|~/.local/share/fnm",
     .windows_home = "$FNM_DIR|$APPDATA/fnm",
     .macos_home = "$FNM_DIR|~/Library/Application Support/fnm",
     .installs = "node-versions", .folder_prefix = "v", .keeps_archive_folder = true,
     .loaded_variable = "FNM_MULTISHELL_PATH",
     .commands = {"{run} install {version}", "{run} use {version}",
                  .activate = "eval \"$({run} env --shell bash)\"",
                  .activate_powershell = "{run} env | Out-String | Invoke-Expression"}},

    {"volta", "node",
     .home = "$VOLTA_HOME|~/.volta", .windows_home = "$VOLTA_HOME|$LOCALAPPDATA/Volta",
     .installs = "tools/image/{tool}",
     .style = SHIMS_VOLTA, .shims = "{home}/bin", .shim_target = "volta-shim",
     .downloads_on_first_use = true,
     .commands = {"{run} install {both}", "{run} install {both}",
                  .select_pinned = "{run} pin {both}", .fetch = "{run} fetch {both}",
                  .select_installs = true}},

    {"nodenv", "node",
     .home = "$NODENV_ROOT|~/.nodenv", .installs = "versions",
     .pin_format = PIN_FORMAT_VERSION, .pin_files = ".node-version", .version_prefix = "v",
     .style = SHIMS_RBENV, .shims = "{home}/shims", .variable = "NODENV_VERSION",
     .commands = {"{run} install -s {exact}"}},

    {"pyenv", "python",
     .home = "$PYENV_ROOT|~/.pyenv", .windows_home = "$PYENV_ROOT|~/.pyenv/pyenv-win",
     .installs = "versions",
     .pin_format = PIN_FORMAT_VERSION, .pin_files = ".python-version", .version_prefix = "python-",
     .takes_several = true,
     .style = SHIMS_RBENV, .shims = "{home}/shims", .variable = "PYENV_VERSION",
     .shim_text = "call pyenv exec" /* on Windows */, .skips_absent_program = true,
     .commands = {"{run} install -s {version}", .exec = "{run} exec"}},

    {"rbenv", "ruby",
     .home = "$RBENV_ROOT|~/.rbenv", .installs = "versions",
     .pin_format = PIN_FORMAT_VERSION, .pin_files = ".ruby-version", .version_prefix = "ruby-",
     .needs_full_version = true,
     .style = SHIMS_RBENV, .shims = "{home}/shims", .variable = "RBENV_VERSION",
     .commands = {"{run} install -s {exact}"}},

    /* Version 2. With GOENV_GOMOD_VERSION_ENABLE it reads go.mod too, which is not followed. */
    {"goenv", "go",
     .home = "$GOENV_ROOT|~/.goenv", .installs = "versions",
     .pin_format = PIN_FORMAT_VERSION, .pin_files = ".go-version", .version_prefix = "go-",
     .style = SHIMS_RBENV, .shims = "{home}/shims", .variable = "GOENV_VERSION",
     .commands = {"{run} install -s {version}"}},

    /* Of these, only the file is read. */
    {"jenv", "java", .pin_format = PIN_FORMAT_VERSION, .pin_files = ".java-version"},
    {"tfenv", "terraform", .pin_format = PIN_FORMAT_VERSION, .pin_files = ".terraform-version"},
    {"tofuenv", "tofu", .pin_format = PIN_FORMAT_VERSION, .pin_files = ".opentofu-version"},

    {"rustup", "rustc",
     .home = "$RUSTUP_HOME|~/.rustup", .installs = "toolchains",
     .pin_format = PIN_FORMAT_RUSTUP, .pin_files = "rust-toolchain rust-toolchain.toml",
     .pins_name_builds = true,
     .style = SHIMS_RUSTUP, .shims = "$CARGO_HOME/bin|~/.cargo/bin", .variable = "RUSTUP_TOOLCHAIN",
     .downloads_on_first_use = true,
     .commands = {"{run} toolchain install {version}", "{run} override set {version}",
                  .acts_on_folder = true},
     .is_makers_own = true, .packages = {[INSTALLER_WINGET] = "Rustlang.Rustup"},
     .installer = "https://sh.rustup.rs | sh -s -- -y --default-toolchain none",
     .installed_at = "$CARGO_HOME/bin/rustup|~/.cargo/bin/rustup"},

    /* It installs only builds that it lists at the time, so none can be named here. */
    {"sdkman", "java mvn gradle",
     .home = "$SDKMAN_DIR|~/.sdkman", .installs = "candidates/{tool}",
     .pin_format = PIN_FORMAT_SDKMAN, .pin_files = ".sdkmanrc",
     .script = "bin/sdkman-init.sh", .function = "sdk", .loaded_variable = "SDKMAN_DIR",
     .commands = {.select = "{run} use {tool} {version}", .apply_pins = "{run} env install",
                  .select_rewrites_path = true}},

    {"mise",
     .home = "$MISE_DATA_DIR|$XDG_DATA_HOME/mise|~/.local/share/mise",
     .windows_home = "$MISE_DATA_DIR|$LOCALAPPDATA/mise",
     .installs = "installs/{tool}", .keeps_archive_folder = true,
     .pin_format = PIN_FORMAT_MISE, .reads_other_pins = true,
     .pin_files = "mise.local.toml .mise.local.toml mise.toml .mise.toml mise/config.toml "
                  ".mise/config.toml .config/mise.toml .config/mise/config.toml",
     .style = SHIMS_MISE, .shims = "{home}/shims", .shim_target = "mise", .shim_text = "mise x --",
     .variable = "MISE_{TOOL}_VERSION", .skips_absent_version = true, .skips_absent_program = true,
     .commands = {"{run} install {both}", .install_listed = "{run} install {tool}",
                  .exec = "{run} exec --", .trust = "{run} trust"},
     .packages = {[INSTALLER_BREW] = "mise", [INSTALLER_WINGET] = "jdx.mise"},
     .installer = "https://mise.run | sh", .installed_at = "~/.local/bin/mise"},

    /* It wants a Java build's full name, which only its plugin can list. */
    {"asdf", .cannot_install = "java",
     .home = "$ASDF_DATA_DIR|~/.asdf", .installs = "installs/{tool}", .keeps_archive_folder = true,
     .pin_format = PIN_FORMAT_ASDF, .pin_files = ".tool-versions", .needs_full_version = true,
     .installs_only_full_versions = true,
     .style = SHIMS_ASDF, .shims = "{home}/shims", .shim_text = "# asdf-plugin:",
     .variable = "ASDF_{TOOL}_VERSION",
     .commands = {"{run} install {tool} {exact}", .add_plugin = "{run} plugin add {tool}",
                  .install_listed = "{run} install {tool}", .exec = "{run} exec"}},

    /* It selects nothing: a version is used through a virtualenv. */
    {"uv", "python",
     .home = "$UV_PYTHON_INSTALL_DIR|$XDG_DATA_HOME/uv/python|~/.local/share/uv/python",
     .windows_home = "$UV_PYTHON_INSTALL_DIR|$APPDATA/uv/python",
     .commands = {"{run} python install {version}"}},

    /* From the project, a download is checked against the hash in its package.json. */
    {"corepack", "",
     .home = "$COREPACK_HOME|$XDG_CACHE_HOME/node/corepack|~/.cache/node/corepack",
     .windows_home = "$COREPACK_HOME|$LOCALAPPDATA/node/corepack",
     .style = SHIMS_COREPACK, .downloads_on_first_use = true, .holds_scripts = true,
     .commands = {"{run} install -g {both}", .fetch_pinned = "{run} install"}},
};
/* clang-format on */

const ManagerTable managers = {rows, COUNT_OF(rows)};

/* Further names that pin files use, besides those in a tool's own row. */
static const struct {
    const char *plugin;
    const char *program;
} plugin_aliases[] = {
    {"bundler", "bundle"},  {"ripgrep", "rg"},         {"awscli", "aws"},
    {"aws-cli", "aws"},     {"github-cli", "gh"},      {"postgres", "psql"},
    {"postgresql", "psql"}, {"redis", "redis-server"}, {"neovim", "nvim"},
    {"sqlite", "sqlite3"},  {"azure-cli", "az"},       {"dotnet-core", "dotnet"},
    {"mongodb", "mongod"},  {"imagemagick", "magick"}, {"protobuf", "protoc"},
};

const Manager *manager_named(const char *name)
{
    FOR_EACH (const Manager, manager, managers)
        if (strcmp(manager->name, name) == 0)
            return manager;
    return NULL;
}

const Manager *manager_for_all(void)
{
    return manager_named("mise");
}

bool manager_serves(const Manager *manager, Str program)
{
    return !manager->programs || str_is_one_of(program, manager->programs);
}

Str plugin_of(Str program)
{
    const Runtime *runtime = runtime_holding(program);
    const Tool *tool = runtime ? &runtime->tool : catalog_find(program);
    if (tool && tool->plugin)
        return str_from(tool->plugin);
    return runtime ? str_from(tool->name) : program;
}

Str manager_tool_name(const Manager *manager, Str program)
{
    const Runtime *runtime = manager->style == SHIMS_ASDF ? runtime_holding(program) : NULL;
    return runtime && runtime->asdf_plugin ? str_from(runtime->asdf_plugin) : plugin_of(program);
}

Str program_of_plugin(Str plugin)
{
    str_take_prefix(&plugin, "core:");
    const Runtime *runtime = runtime_holding(plugin);
    if (runtime && str_is_one_of(plugin, runtime->asdf_plugin))
        return str_from(runtime->tool.name);
    const Tool *tool;
    for (size_t i = 0; (tool = catalog_at(i)); i++)
        if (str_is_one_of(plugin, tool->plugin))
            return str_from(tool->name);
    for (size_t i = 0; i < COUNT_OF(plugin_aliases); i++)
        if (str_is(plugin, plugin_aliases[i].plugin))
            return str_from(plugin_aliases[i].program);
    return plugin;
}
