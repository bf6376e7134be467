#include "check/runtimes/c/build.h"

#include "base/ascii.h"
#include "check/runtimes/c/c.h"
#include "platform/path.h"

enum { FILE_LIMIT = 200, START_LIMIT = 8192, BUNDLE_DEPTH = 3 };

static bool is_of_header(char byte)
{
    return !ascii_is_quote(byte) && byte != '>';
}

/* The header that the line includes from the system, if no condition but a guard is open. */
static Str included_header(Str line, int *depth)
{
    if (str_take_prefix(&line, "cdef extern from ")) { /* Cython's way to include */
        line = str_skip(line, 1);
        str_take_prefix(&line, "<");
        return str_take_while(&line, is_of_header);
    }
    line = str_trim_start(line);
    if (!str_take_prefix(&line, "#"))
        return STR_EMPTY;
    line = str_trim_start(line);
    Str directive = str_take_while(&line, ascii_is_identifier);
    line = str_trim(line);
    bool is_guard = str_is(directive, "ifndef") && !*depth &&
                    (str_contains(line, "_H") || str_contains(line, "_h"));
    if (str_starts_with(directive, "if") && !is_guard)
        ++*depth;
    else if (str_is(directive, "endif") && *depth)
        --*depth;
    Str header;
    bool is_plain = str_is(directive, "include") && !*depth && str_take_prefix(&line, "<");
    return is_plain && str_cut(line, ">", &header, NULL) ? header : STR_EMPTY;
}

static bool is_bundled(Build *build, Str folder, const char *header, int levels)
{
    if (reader_has(build->reader, folder, header))
        return true;
    FolderEntryList entries = reader_list(build->reader, folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        if (!levels || entry->kind != FILE_FOLDER || str_starts_with(entry->name, ".") ||
            str_is_one_of(entry->name, "test tests docs node_modules"))
            continue;
        if (is_bundled(build, path_join(build->logic.arena, folder, entry->name), header,
                       levels - 1))
            return true;
    }
    return false;
}

static void read_source(Build *build, Str file)
{
    Str rest = reader_start(build->reader, file, START_LIMIT);
    int depth = 0;
    int number = 1;
    for (Str line; str_next_line(&rest, &line); number++) {
        Str header = included_header(line, &depth);
        const Library *row = header.length ? build_row(build, header, LIBRARY_BY_HEADER) : NULL;
        if (!row || str_list_contains(build->mentioned, str_from(row->name)))
            continue;
        LIST_PUSH(build->logic.arena, &build->mentioned, str_from(row->name));
        if (is_bundled(build, STR_EMPTY, str_to_c(build->logic.arena, header), BUNDLE_DEPTH))
            continue;
        Need need = need_library(str_from(row->name), LIBRARY_BY_NAME, ORIGIN_BUILD_FILE,
                                 (Source){file, number});
        need.is_optional = true; /* the file may not be compiled */
        part_declare(build->part, need);
    }
}

static void read_folders(Build *build, StrList folders)
{
    size_t count = 0;
    FOR_EACH (const Str, folder, folders) {
        FolderEntryList entries = reader_list(build->reader, *folder);
        FOR_EACH (const FolderEntry, entry, entries)
            if (str_is_one_of(path_extension(entry->name), "c cc cpp cxx h hpp pyx pxd pxi") &&
                count++ < FILE_LIMIT)
                read_source(build, path_join(build->logic.arena, *folder, entry->name));
    }
}

void includes_read(Build *build)
{
    Str folders[] = {STR_EMPTY, STR("src")};
    read_folders(build, (StrList){folders, COUNT_OF(folders)});
}

void c_read_includes(const ProjectPart *part, StrList folders)
{
    Build build = build_start(part, STR_EMPTY);
    read_folders(&build, folders);
}
