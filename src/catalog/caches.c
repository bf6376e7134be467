#include "catalog/caches.h"

/* Beside a store lie settings, and programs that are on PATH, so only the store is named. The usual
 * places are in the presets. */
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
