/* Written for the releases of December 2026. Go over every row when one changes, and change this
 * date. A stale row makes a fix name an older release; only the codenames bear on a verdict,
 * where nvm's own aliases do not say what a pin such as lts/iron stands for. */
#include "catalog/releases.h"

static const Releases releases[] = {
    {"node", "22 24 26 20 18 16 14 12 10", .kept_lines = "18 20",
     .codenames = "argon=4 boron=6 carbon=8 dubnium=10 erbium=12 fermium=14 gallium=16 "
                  "hydrogen=18 iron=20 jod=22 krypton=24"},
    {"python", "3.12 3.13 3.14 3.15 3.11 3.10 3.9 3.8 3.7 3.6", .packaged = "3.13",
     .numbered = "3.6 3.7 3.8 3.9 3.10 3.11 3.12 3.13 3.14 3.15 3.16 3.17 3.18 3.19 3.20"},
    {"poetry", "2 1"},
    {"pipenv", "2026 2025 2024 2023.9"},
    {"go", "1.26 1.25 1.24"},
    {"ruby", "3.3 3.4 4.0 3.2 3.1 3.0 2.7", .packaged = "3.3"},
    {"java", "21 17 25 11 8", .packaged = "21"},
    {"php", "8.3 8.4 8.5 8.2 8.1 7.4", .packaged = "8.4"},
    {"deno", "2 1"},
    {"dotnet", .packaged = "10"},
    {"elixir", "1.18 1.19 1.17 1.16 1.15"},
    {"dart", "3"},
    {"flutter", "3"},
    {"swift", "6"},
    {"zig", "0.15 0.14 0.13 0.12 0.11"},
    {"cmake", "3 4"},
    {"meson", "1"},
    {"npm", "10 11 12 9 8 7 6"},
    {"pnpm", "10 11 9 8 7 12 6"},
    {"yarn", "1 4 4.14 4.13 3"},
    {"bun", "1"},
    {"docker-compose", .packaged = "2.39.4"},
    {"nvm", .packaged = "0.40.3"},
};

/* What apt installs. Other systems' package managers keep to the newest release. */
static const struct {
    const char *distribution;
    const char *versions;
} apt_versions[] = {
    {"debian 12",
     "node=18.20.4 npm=9.2.0 npx=9.2.0 python=3.11.2 pip=23.0.1 rustc=1.63.0 go=1.19.8 "
     "ruby=3.1.2 gem=3.3.15 bundle=2.3.15 java=17.0.8 mvn=3.8.7 "
     "gradle=4.4.1 php=8.2.7 composer=2.5.5 elixir=1.14.0 erl=25.2.3 cmake=3.25.1 meson=1.0.1 "
     "ninja=1.11.1 autoconf=2.71 automake=1.16.5 libtool=2.4.7 libtoolize=2.4.7 make=4.3 "
     "bison=3.8.2 flex=2.6.4 gcc=12.2.0 clang=14.0.6 pkg-config=1.8.1 protoc=3.21.12 git=2.39.5 "
     "bash=5.2.15 docker=20.10.24 docker-compose=1.29.2 podman=4.3.1"},
    {"debian 13",
     "node=20.19.2 python=3.13.5 rustc=1.85.0 go=1.24.4 ruby=3.3.8 java=21.0.8 php=8.4.11 "
     "elixir=1.18.3 docker-compose=2.26.1 cmake=3.31.6 meson=1.7.0 ninja=1.12.1 "
     "autoconf=2.72 automake=1.17 make=4.4.1 bison=3.8.2 flex=2.6.4 mvn=3.9.9"},
    {"ubuntu 22.04",
     "node=12.22.9 python=3.10.12 rustc=1.75.0 go=1.18.1 ruby=3.0.2 java=11.0.20 php=8.1.2 "
     "elixir=1.12.2 cmake=3.22.1 meson=0.61.2 ninja=1.10.1 autoconf=2.71 "
     "automake=1.16.5 make=4.3 bison=3.8.2 flex=2.6.4 mvn=3.6.3"},
    {"ubuntu 24.04",
     "node=18.19.1 python=3.12.3 rustc=1.75.0 go=1.22.2 ruby=3.2.3 java=21.0.3 php=8.3.6 "
     "elixir=1.14.0 cmake=3.28.3 meson=1.3.2 ninja=1.11.1 autoconf=2.71 "
     "automake=1.16.5 make=4.3 bison=3.8.2 flex=2.6.4 mvn=3.8.7"},
};

const Releases *releases_of(Str name)
{
    static const Releases unknown;
    for (size_t i = 0; i < COUNT_OF(releases); i++)
        if (str_is(name, releases[i].name))
            return &releases[i];
    return &unknown;
}

Str releases_expand(Arena *arena, Str name, const char *pattern)
{
    return str_replace(arena, str_from(pattern), "{release}",
                       str_from(releases_of(name)->packaged));
}

Str releases_in_apt(Str distribution, Str name)
{
    for (size_t i = 0; i < COUNT_OF(apt_versions); i++) {
        if (!str_is(distribution, apt_versions[i].distribution))
            continue;
        Str rest = str_from(apt_versions[i].versions);
        for (Str word, key, version; str_next_word(&rest, &word);)
            if (str_cut(word, "=", &key, &version) && str_equal(key, name))
                return version;
    }
    return STR_EMPTY;
}
