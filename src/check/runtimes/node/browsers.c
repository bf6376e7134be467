#include "check/runtimes/node/browsers.h"

#include "check/runtimes/node/install_command.h"
#include "check/runtimes/node/node_set.h"
#include "formats/json.h"
#include "platform/path.h"

enum { FILE_LIMIT = 1024 * 1024 };

/* One dependency that drives a browser. */
typedef struct Driver {
    const CheckContext *check;
    const PackageSet *set;
    const Dependency *dependency;
    NodePackage package;
} Driver;

/* Each of these tools takes a setting from its variable, or from npm's configuration. */
static Str setting(const Driver *driver, const char *variable)
{
    const CheckContext *check = driver->check;
    Str value = environment_get(&check->host->environment, variable);
    return value.length
               ? value
               : node_setting(check, driver->set, str_lower(check->arena, str_from(variable)).data);
}

static Str folder_setting(const Driver *driver, const char *variable, Str usual)
{
    Arena *arena = driver->check->arena;
    Str value = path_from_native(arena, setting(driver, variable));
    Str here = path_join(arena, driver->check->project->root, driver->dependency->folder);
    return value.length ? path_absolute(arena, here, value) : usual;
}

static Str in_system_cache(const Driver *driver, const char *name)
{
    Arena *arena = driver->check->arena;
    const Host *host = driver->check->host;
    Str cache = path_join(arena, host->home, STR("Library/Caches"));
    if (host->os == OS_LINUX)
        cache =
            folder_setting(driver, "XDG_CACHE_HOME", path_join(arena, host->home, STR(".cache")));
    else if (host->os == OS_WINDOWS)
        cache = folder_setting(driver, "LOCALAPPDATA",
                               path_join(arena, host->home, STR("AppData/Local")));
    return path_join(arena, cache, str_from(name));
}

/* A package that this one depends on, which pnpm keeps beside its real folder. */
static NodePackage companion(const Driver *driver, NodePackage package, const char *name)
{
    Arena *arena = driver->check->arena;
    Str real = file_real_path(arena, package.folder);
    return real.length ? node_set_find(driver->check, driver->set, real, str_from(name))
                       : (NodePackage){0};
}

static Str read_file_of(Arena *arena, NodePackage package, Str name)
{
    Str text = STR_EMPTY;
    if (package.is_present)
        file_read(arena, path_join(arena, package.folder, name), FILE_LIMIT, &text, NULL);
    return text;
}

static bool has_entry(Arena *arena, Str folder, Str start, Str end)
{
    FolderEntryList entries = {0};
    folder_list(arena, folder, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries)
        if (str_has_prefix(entry->name, start) && str_has_suffix(entry->name, end))
            return true;
    return false;
}

/* Any one browser will do, since we cannot tell which the project starts. Playwright's own install
 * brings none, so it is asked for beforehand in a plan, or where the project itself runs on it. */
static Str playwright_lacks(const Driver *driver)
{
    Arena *arena = driver->check->arena;
    NodePackage runner = companion(driver, driver->package, "playwright");
    NodePackage core =
        companion(driver, runner.is_present ? runner : driver->package, "playwright-core");
    Str cache = str_is(setting(driver, "PLAYWRIGHT_BROWSERS_PATH"), "0")
                    ? path_join(arena, core.folder, STR(".local-browsers"))
                    : folder_setting(driver, "PLAYWRIGHT_BROWSERS_PATH",
                                     in_system_cache(driver, "ms-playwright"));
    const Value *list =
        json_parse(arena, read_file_of(arena, core, STR("browsers.json")), JSON_STRICT, NULL);
    if (!driver->package.is_present && driver->dependency->is_for_development &&
        !driver->check->writer->is_script)
        return STR_EMPTY;
    for (Str rest = STR("chromium firefox webkit"), name; str_next_word(&rest, &name);) {
        Str end = STR_EMPTY;
        MemberList browsers = limited_members(value_get(list, "browsers"));
        FOR_EACH (const Member, browser, browsers)
            if (str_equal(value_text(value_get(browser->value, "name")), name))
                end =
                    str_concat(arena, STR("-"), value_text(value_get(browser->value, "revision")));
        if ((end.length || !browsers.count) && has_entry(arena, cache, name, end))
            return STR_EMPTY;
    }
    return cache;
}

/* Whether it is yet to be installed, by a manager that may not run the script that downloads. */
static bool may_skip_download(const Driver *driver)
{
    return !driver->package.is_present && driver->check->writer->is_script &&
           (str_is_one_of(driver->set->manager, "pnpm bun deno") ||
            str_is(node_setting(driver->check, driver->set, "ignore-scripts"), "true"));
}

/* It is a program, which may name any browser or cache. */
static bool has_puppeteer_settings(const Driver *driver)
{
    Arena *arena = driver->check->arena;
    Str root = driver->check->project->root;
    for (Str folder = driver->dependency->folder;; folder = path_parent(folder)) {
        Str path = path_join(arena, root, folder);
        if (has_entry(arena, path, STR(".puppeteerrc"), STR_EMPTY) ||
            has_entry(arena, path, STR("puppeteer.config."), STR_EMPTY))
            return true;
        if (!folder.length)
            return value_get(node_set(driver->set)->manifests.items[0].value, "puppeteer");
    }
}

static Str puppeteer_lacks(const Driver *driver)
{
    Arena *arena = driver->check->arena;
    NodePackage core = companion(driver, driver->package, "puppeteer-core");
    Str revision = STR_EMPTY;
    Str files = STR("lib/cjs/puppeteer/revisions.js lib/puppeteer/revisions.js");
    for (Str file, rest; str_next_word(&files, &file);)
        if (str_cut(read_file_of(arena, core, file), " chrome: '", NULL, &rest))
            str_cut(rest, "'", &revision, NULL);
    if ((!revision.length && !may_skip_download(driver)) ||
        setting(driver, "PUPPETEER_EXECUTABLE_PATH").length ||
        str_is_one_of(setting(driver, "PUPPETEER_SKIP_DOWNLOAD"), "1 true") ||
        has_puppeteer_settings(driver))
        return STR_EMPTY;
    Str cache =
        folder_setting(driver, "PUPPETEER_CACHE_DIR",
                       path_join(arena, driver->check->host->home, STR(".cache/puppeteer")));
    for (Str rest = STR("chrome chrome-headless-shell"), name; str_next_word(&rest, &name);)
        if (has_entry(arena, path_join(arena, cache, name), STR_EMPTY,
                      str_concat(arena, STR("-"), revision)))
            return STR_EMPTY;
    return cache;
}

static Str cypress_lacks(const Driver *driver)
{
    Arena *arena = driver->check->arena;
    bool is_windows = driver->check->host->os == OS_WINDOWS;
    Str cache = folder_setting(driver, "CYPRESS_CACHE_FOLDER",
                               in_system_cache(driver, is_windows ? "Cypress/Cache" : "Cypress"));
    bool is_settled = (!driver->package.version.length && !may_skip_download(driver)) ||
                      setting(driver, "CYPRESS_RUN_BINARY").length ||
                      str_is(setting(driver, "CYPRESS_INSTALL_BINARY"), "0") ||
                      (driver->package.is_present &&
                       file_is_folder(arena, path_join(arena, cache, driver->package.version)));
    return is_settled ? STR_EMPTY : cache;
}

static bool has_apt(const CheckContext *check)
{
    return locate(check->locator, STR("apt-get"))->on_path != NULL;
}

static void add_download(const CheckContext *check, const Installation *installation,
                         const Driver *driver, const char *command, AbsentBrowser *browser)
{
    Arena *arena = check->arena;
    if (!driver->package.is_present)
        remedies_add(arena, &browser->download, installation->install);
    Str line = str_format(arena, "%s %s", node_package_runner(installation->set), command);
    LIST_PUSH(arena, &browser->download,
              remedy_run_in(STAGE_DOWNLOADS, driver->dependency->folder, line));
}

void node_find_absent_browsers(const CheckContext *check, Installation *installation)
{
    static const struct {
        const char *packages;
        const char *title;
        const char *command;
        Str (*lacks)(const Driver *driver); /* the cache, where that lacks it */
        const char *libraries; /* installs them with apt, calling sudo or su by itself */
    } tools[] = {
        {"playwright @playwright/test", "Playwright", "playwright install", playwright_lacks,
         "playwright install-deps"},
        {"puppeteer", "Puppeteer", "puppeteer browsers install chrome", puppeteer_lacks},
        {"cypress", "Cypress", "cypress install", cypress_lacks},
    };
    Arena *arena = check->arena;
    const PackageSet *set = installation->set;
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        FOR_EACH (const Dependency, dependency, set->dependencies) {
            if (!str_is_one_of(dependency->name, tools[i].packages))
                continue;
            Driver driver = {check, set, dependency,
                             node_set_find(check, set, dependency->folder, dependency->name)};
            AbsentBrowser browser = {dependency, tools[i].title, tools[i].lacks(&driver)};
            if (!browser.cache.length)
                continue;
            add_download(check, installation, &driver, tools[i].command, &browser);
            if (tools[i].libraries && has_apt(check)) {
                add_download(check, installation, &driver, tools[i].libraries, &browser);
                browser.download.items[browser.download.count - 1].caution =
                    "That installs the browsers' system packages as the administrator.";
            }
            LIST_PUSH(arena, &installation->absent_browsers, browser);
            break;
        }
    }
}
