/* The shared libraries that a binding loads with ctypes or cffi. */
#include "check/project/script_text.h"
#include "check/runtimes/python/build.h"
#include "platform/path.h"

enum { MODULE_LIMIT = 64, START_LIMIT = 32 * 1024 };

bool python_is_binding(const ProjectPart *part)
{
    const Reader *reader = &part->reader;
    for (Str rest = STR("pyproject.toml setup.py setup.cfg"), name; str_next_word(&rest, &name);) {
        Str text = reader_start(reader, path_join(reader->arena, part->folder, name), START_LIMIT);
        if (str_contains_any(str_lower(reader->arena, text), "ctypes cffi binding wrapper"))
            return true;
    }
    return false;
}

/* Code often goes on without the library, or finds a copy of its own, so this only warns. */
static void read_module(const ProjectPart *part, Str file)
{
    Str text = reader_start(&part->reader, file, START_LIMIT);
    for (Str loaders = STR("find_library CDLL LoadLibrary dlopen"), loader;
         str_next_word(&loaders, &loader);) {
        for (ScriptText script = {.rest = text}; script_find(&script, "#", loader);) {
            Str name;
            if (!str_take_prefix(&script.after, "(") || !script_take_string(&script.after, &name))
                continue;
            str_cut(name, ".so", &name, NULL);
            if (!library_find(name, LIBRARY_BY_LINK))
                str_take_prefix(&name, "lib");
            if (!library_find(name, LIBRARY_BY_LINK))
                continue;
            Need need =
                need_library(name, LIBRARY_BY_LINK, ORIGIN_BUILD_FILE, (Source){file, script.line});
            need.library.is_only_loaded = need.is_optional = true;
            need.reason = STR("code that loads it");
            part_declare(part, need);
        }
    }
}

void python_binding_read(const ProjectPart *part, StrList folders)
{
    size_t count = 0;
    FOR_EACH (const Str, folder, folders) {
        FolderEntryList entries = reader_list(&part->reader, *folder);
        FOR_EACH (const FolderEntry, entry, entries)
            if (str_ends_with(entry->name, ".py") && count++ < MODULE_LIMIT)
                read_module(part, path_join(part->reader.arena, *folder, entry->name));
    }
}
