#include "check/machine/playwright.h"

#include "formats/json.h"
#include "platform/file.h"
#include "platform/path.h"
#include "programs/places.h"

enum { LIST_LIMIT = 64 * 1024 };

static Str cache_of(Arena *arena, const Host *host, Str core, Str chosen, Str folder)
{
    static const char *const usual[] = {
        [OS_LINUX] = "$XDG_CACHE_HOME/ms-playwright|~/.cache/ms-playwright",
        [OS_MACOS] = "~/Library/Caches/ms-playwright",
        [OS_WINDOWS] = "$LOCALAPPDATA/ms-playwright|~/AppData/Local/ms-playwright",
    };
    if (str_is(chosen, "0"))
        return path_join(arena, core, STR(".local-browsers"));
    return chosen.length ? path_absolute(arena, folder, path_from_native(arena, chosen))
                         : place_expand(arena, host, usual[host->os]);
}

/* A folder is named NAME-REVISION, with underscores for the name's dashes. */
static bool is_wanted(Str folder, MemberList browsers)
{
    Str name;
    Str revision = STR_EMPTY;
    str_cut(folder, "-", &name, &revision);
    str_cut(name, "_", &name, NULL);
    if (!str_is_one_of(name, "chromium firefox webkit"))
        return false;
    FOR_EACH (const Member, browser, browsers)
        if (str_equal(value_text(value_get(browser->value, "name")), name))
            return str_equal(value_text(value_get(browser->value, "revision")), revision);
    return !browsers.count;
}

Str playwright_lacking_cache(Arena *arena, const Host *host, Str core, Str chosen, Str folder)
{
    Str text = STR_EMPTY;
    if (core.length)
        file_read(arena, path_join(arena, core, STR("browsers.json")), LIST_LIMIT, &text, NULL);
    MemberList browsers =
        value_members(value_get(json_parse(arena, text, JSON_STRICT, NULL), "browsers"));
    Str cache = cache_of(arena, host, core, chosen, folder);
    FolderEntryList entries;
    folder_list(arena, cache, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries)
        if (is_wanted(entry->name, browsers))
            return STR_EMPTY;
    return cache;
}
