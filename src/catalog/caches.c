#include "catalog/caches.h"

/* Beside a store lie settings, and programs that are on PATH, so only the store is named. */
const UsualCaches usual_caches[] = {
    {"general caches", ".cache:.npm:Library/Caches"},
    {"package stores",
     ".local/share/pnpm/store:.local/share/pnpm/.tools:.local/state/pnpm:.pnpm-store:"
     ".yarn/berry:.bun/install/cache:.local/share/virtualenvs:.local/share/virtualenv:"
     ".local/share/hatch/env:.conda/pkgs:.local/share/uv/python"},
    {"more package stores",
     ".cargo/registry:.cargo/git:.cargo/.global-cache:.cargo/.global-cache-journal:"
     ".cargo/.package-cache:.cargo/.package-cache-mutate:go/pkg:.config/go/telemetry:"
     ".m2/repository:.m2/wrapper:.gradle/caches:.gradle/wrapper:.gradle/daemon:.gradle/native:"
     ".gradle/.tmp:.nuget/packages:.local/share/NuGet:.gem/specs:.local/share/gem/specs:"
     ".bundle/cache:.composer/cache:.pub-cache/hosted:.pub-cache/hosted-hashes:.pub-cache/git:"
     ".hex/packages:.ccache"},
    {"package stores of macOS and Windows",
     "Library/pnpm/store:Library/pnpm/.tools:Library/Application Support/virtualenv:"
     "Library/Application Support/hatch/env:Library/Application Support/go/telemetry:"
     "AppData/Local/npm-cache:AppData/Local/pnpm/store:AppData/Local/pnpm-cache:"
     "AppData/Local/pnpm-state:AppData/Local/Yarn/Cache:AppData/Local/Yarn/Berry:"
     "AppData/Local/pip/Cache:AppData/Local/pypoetry/Cache:AppData/Local/uv/cache"},
    {0},
};

const MovedCache moved_caches[] = {
    {"XDG_CACHE_HOME"},
    {"XDG_DATA_HOME", "pnpm/store pnpm/.tools virtualenvs virtualenv hatch/env uv/python NuGet"},
    {"XDG_STATE_HOME", "pnpm claude"},
    {"XDG_CONFIG_HOME", "go/telemetry"},
    {"npm_config_cache NPM_CONFIG_CACHE npm_config_store_dir pnpm_config_store_dir"},
    {"PNPM_HOME", "store .tools"},
    {"YARN_CACHE_FOLDER"},
    {"PIP_CACHE_DIR UV_CACHE_DIR POETRY_CACHE_DIR"},
    {"CARGO_HOME",
     "registry git .global-cache .global-cache-journal .package-cache .package-cache-mutate"},
    {"CARGO_TARGET_DIR CCACHE_DIR"},
    {"GOCACHE GOMODCACHE"},
    {"GOPATH", "pkg"},
    {"GRADLE_USER_HOME", "caches wrapper daemon native .tmp"},
    {"NUGET_PACKAGES"},
    {0},
};
