#include "catalog/installers.h"

/* clang-format off */
const InstallerCommands installer_commands[INSTALLER_COUNT] = {
    [INSTALLER_APT] = {"apt-get", "Debian/Ubuntu", "apt-get install -y",
                       "apt-get install --reinstall -y", true},
    [INSTALLER_DNF] = {"dnf", "Fedora", "dnf install -y", "dnf reinstall -y", true},
    [INSTALLER_PACMAN] = {"pacman", "Arch", "pacman -S --needed", "pacman -S", true},
    [INSTALLER_APK] = {"apk", "Alpine", "apk add", "apk fix", true},
    [INSTALLER_BREW] = {"brew", "macOS", "brew install", "brew reinstall",
                        .home_page = "https://brew.sh"},
    [INSTALLER_WINGET] = {"winget", "Windows", "winget install --exact --id", .takes_one = true,
                          .test_installed = "winget list --exact --id {} | Select-String -SimpleMatch {}"},
    [INSTALLER_CHOCO] = {"choco", "Windows", "choco install -y"},
    [INSTALLER_NPM] = {"npm", "With npm", "npm install -g", .is_for_language = true},
    [INSTALLER_BREW_CASK] = {"brew", "macOS desktop app", "brew install --cask"},
    [INSTALLER_PIPX] = {"pipx", "With pipx", "pipx install", .is_for_language = true,
                        .programs = "$PIPX_BIN_DIR|~/.local/bin"},
    [INSTALLER_CARGO] = {"cargo", "With Cargo", "cargo install --locked", .is_for_language = true,
                         .programs = "$CARGO_HOME/bin|~/.cargo/bin"},
    [INSTALLER_GO] = {"go", "With Go", "go install", .is_for_language = true,
                      .programs = "$GOBIN|$GOPATH/bin|~/go/bin"},
};

const PackageVariant package_variants[] = {
    /* The usual package would replace Docker's own with the distribution's. */
    {"docker-compose", INSTALLER_APT, "docker-compose-plugin",
     .file = "/var/lib/dpkg/info/docker-ce-cli.list"},
    /* The usual one is the old program, which `docker compose` does not find. */
    {"docker-compose", INSTALLER_APT, "docker-compose-v2", .distribution = "ubuntu"},
    {0},
};
/* clang-format on */

bool package_gives_way(Str package, StrList others)
{
    static const struct {
        const char *package;
        const char *to;
    } rivals[] = {
        {"libcurl4-openssl-dev", "libhts-dev"}, /* these two need libcurl4-gnutls-dev */
        {"libcurl4-openssl-dev", "libmediainfo-dev"},
    };
    for (size_t i = 0; i < COUNT_OF(rivals); i++)
        if (str_is(package, rivals[i].package) && str_list_contains(others, str_from(rivals[i].to)))
            return true;
    return false;
}
