#include "catalog/registry_settings.h"

#include <stddef.h>

#define NODE_TOOLS "npm pnpm yarn bun"
#define PIP_TOOLS "pip pipenv"

/* As npm 11, pnpm 10, Yarn 1.22 and 4.5, and pip 23 behave. Variables come first, as they win. */
/* clang-format off */
const RegistrySettings registry_settings[] = {
    {NODE_TOOLS, NULL,
     "npm_config_registry NPM_CONFIG_REGISTRY npm_config_proxy npm_config_https_proxy",
     "npm_config_cafile NPM_CONFIG_CAFILE NODE_EXTRA_CA_CERTS"},
    {NODE_TOOLS, ".npmrc $NPM_CONFIG_USERCONFIG|$npm_config_userconfig|~/.npmrc",
     "registry proxy https-proxy", "cafile", .expands = true, .strict_tools = "yarn"},
    {"yarn", ".yarnrc.yml ~/.yarnrc.yml",
     "npmRegistryServer httpProxy httpsProxy", "httpsCaFilePath caFilePath", "yarnPath",
     .needs_certificate = true, .expands = true, .strict_tools = "yarn"},

    {PIP_TOOLS, NULL, "PIP_INDEX_URL PIP_PROXY", "PIP_CERT", .needs_certificate = true},
    {PIP_TOOLS,
     "$PIP_CONFIG_FILE $XDG_CONFIG_HOME/pip/pip.conf|~/.config/pip/pip.conf ~/.pip/pip.conf "
     "$APPDATA/pip/pip.ini",
     "index-url index_url proxy", "cert", .needs_certificate = true},
    {"pip uv", "requirements.txt", .expands = true},
    {PIP_TOOLS " poetry conda", NULL, NULL, "REQUESTS_CA_BUNDLE CURL_CA_BUNDLE",
     .needs_certificate = true},
    {"uv", NULL, "UV_DEFAULT_INDEX UV_INDEX_URL"},
    {"uv", "uv.toml $XDG_CONFIG_HOME/uv/uv.toml|~/.config/uv/uv.toml", "index-url url"},

    {"cargo", NULL, "CARGO_HTTP_PROXY", "CARGO_HTTP_CAINFO", .needs_certificate = true},
    {"cargo", ".cargo/config.toml $CARGO_HOME/config.toml|~/.cargo/config.toml",
     "proxy registry", "cainfo", .needs_certificate = true},

    {"go", NULL, "GOPROXY"},
    {"go", "$GOENV|$XDG_CONFIG_HOME/go/env|~/.config/go/env", "GOPROXY"},

    {"mvn", "~/.m2/settings.xml", .is_mavens = true},
    {"composer", NULL, NULL, "COMPOSER_CAFILE"},
    {"bundle", NULL, NULL, "BUNDLE_SSL_CA_CERT"},

    {NODE_TOOLS " " PIP_TOOLS " uv poetry pdm conda pixi cargo go composer bundle", NULL,
     "https_proxy HTTPS_PROXY", "SSL_CERT_FILE"},
    {0},
};
/* clang-format on */
