#include "catalog/tool_tables.h"

/* Packages are in the order apt, dnf, pacman, apk, brew, winget, choco, npm. */
/* clang-format off */
const Tool language_tools[] = {
    /* JavaScript. Debian's "yarn" would be cmdtest, and its "yarnpkg" has no `yarn` command. */
    {"npm", "--version",
     {"npm", "npm", "npm", "npm", "node", "OpenJS.NodeJS.LTS", "nodejs-lts"},
     "https://nodejs.org/en/download", .guards = "npm_config_cache=/dev/null", .runtime = "node"},
    {"npx", "--version",
     {"npm", "npm", "npm", "npm", "node", "OpenJS.NodeJS.LTS", "nodejs-lts"},
     "https://nodejs.org/en/download", .guards = "npm_config_cache=/dev/null", .runtime = "node"},
    {"pnpm", "--version",
     {NULL, "pnpm", "pnpm", "pnpm", "pnpm", "pnpm.pnpm", "pnpm", "pnpm"},
     "https://pnpm.io/installation", .runtime = "node"},
    {"yarn", "--version",
     {NULL, "yarnpkg", "yarn", "yarn", "yarn", "Yarn.Yarn", "yarn", "yarn"},
     "https://yarnpkg.com/getting-started/install", .runtime = "node"},
    {"corepack", "--version",
     {[INSTALLER_BREW] = "corepack", [INSTALLER_NPM] = "corepack"},
     "https://github.com/nodejs/corepack", .runtime = "node"},
    {"bun", "--version",
     {NULL, NULL, "bun", NULL, "oven-sh/bun/bun", "Oven-sh.Bun", "bun", "bun"},
     "https://bun.sh/docs/installation", .title = "Bun"},

    /* Python. */
    {"pip", "--version",
     {"python3-pip", "python3-pip", "python-pip", "py3-pip", "python"},
     "https://pip.pypa.io/en/stable/installation/", .version_anchor = "pip ",
     .other_names = "pip3", .bootstrap = "-m ensurepip --upgrade --default-pip"},
    {"pipx", NULL, /* it starts a log file first */
     {"pipx", "pipx", "python-pipx", "pipx", "pipx"},
     "https://pipx.pypa.io/stable/installation/"},
    {"uv", "--version",
     {NULL, "uv", "uv", "uv", "uv", "astral-sh.uv", [INSTALLER_PIPX] = "uv"},
     "https://docs.astral.sh/uv/getting-started/installation/", .version_anchor = "uv ",
     .has_minor_lines = true},
    {"poetry", "--version",
     {"python3-poetry", "poetry", "python-poetry", "poetry", "poetry", [INSTALLER_PIPX] = "poetry"},
     "https://python-poetry.org/docs/#installation", .title = "Poetry",
     .version_anchor = "version "},
    {"pipenv", "--version",
     {"pipenv", NULL, "python-pipenv", NULL, "pipenv", [INSTALLER_PIPX] = "pipenv"},
     "https://pipenv.pypa.io/en/latest/installation.html", .version_anchor = "version "},
    {"pdm", "--version",
     {NULL, NULL, "python-pdm", NULL, "pdm", [INSTALLER_PIPX] = "pdm"},
     "https://pdm-project.org/en/latest/#installation", .title = "PDM",
     .version_anchor = "version "},
    {"conda", NULL, /* it is slow to start, and writes to the home */
     {[INSTALLER_WINGET] = "CondaForge.Miniforge3", [INSTALLER_CHOCO] = "miniforge3",
      [INSTALLER_BREW_CASK] = "miniforge", [INSTALLER_DNF] = "conda"},
     "https://conda-forge.org/download/"},
    {"pixi", "--version",
     {[INSTALLER_PACMAN] = "pixi", [INSTALLER_BREW] = "pixi", [INSTALLER_WINGET] = "prefix-dev.pixi"},
     "https://pixi.sh/latest/installation/", .version_anchor = "pixi ", .has_minor_lines = true},

    /* Rust. */
    {"cargo", "--version",
     {"cargo", "cargo", "rust", "cargo", "rust", "Rustlang.Rustup", "rustup.install"},
     "https://rustup.rs", .version_anchor = "cargo "},
    {"rustup", NULL, /* it creates its home and settings */
     {NULL, "rustup", "rustup", "rustup", "rustup", "Rustlang.Rustup", "rustup.install"},
     "https://rustup.rs"},

    /* Ruby and PHP. */
    {"gem", "--version",
     {"ruby-rubygems", "rubygems", "rubygems", "ruby", "ruby", NULL, "ruby"},
     "https://rubygems.org/pages/download", .runtime = "ruby"},
    {"bundle", "--version",
     {"ruby-bundler", "rubygem-bundler", "ruby-bundler", "ruby-bundler"},
     "https://bundler.io", .title = "Bundler", .other_names = "bundler", .runtime = "ruby",
     .bootstrap = "-S gem install bundler"},
    {"composer", "--no-plugins --no-scripts --no-cache --no-interaction --version",
     {"composer", "composer", "composer", "composer", "composer", NULL, "composer"},
     "https://getcomposer.org/download/", .title = "Composer", .version_anchor = "Composer ",
     .runtime = "php",
     .guards = "COMPOSER_HOME=/dev/null COMPOSER_DISABLE_NETWORK=1 COMPOSER_ALLOW_SUPERUSER=1 "
               "TMPDIR=/dev/null" /* or it tries the folder out with a file */},

    /* Java. */
    {"mvn", "--batch-mode --version",
     {"maven", "maven", "maven", "maven", "maven", NULL, "maven"},
     "https://maven.apache.org/download.cgi", .title = "Maven", .version_anchor = "Apache Maven ",
     .guards = "MAVEN_OPTS=" JVM_NO_PERFORMANCE_FILE " MAVEN_SKIP_RC=1", .runtime = "java",
     .plugin = "maven"},
    {"gradle", NULL, /* it unpacks native libraries into the home */
     {"gradle", NULL, "gradle", "gradle", "gradle", NULL, "gradle"},
     "https://gradle.org/install/", .title = "Gradle"},
};
/* clang-format on */

const size_t language_tool_count = COUNT_OF(language_tools);
