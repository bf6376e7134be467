#include "check/runtimes/go/preamble.h"

#include "platform/path.h"

enum { CATALOG_SEARCH_WORK = 8000 };

/* Those of one package, whose flags cgo joins. */
typedef struct Preambles {
    const Reader *reader;
    Str folder;
    GoTarget target;
    NeedList needs;
    Source cxx;           /* what takes a C++ compiler, or its library */
    bool has_own_headers; /* by flags, so that an include says nothing of the system */
    bool has_own_libraries;
} Preambles;

static void add_library(Preambles *preambles, Str name, LibrarySpelling spelling, Source source)
{
    if (preambles->needs.count < LIST_LENGTH_LIMIT)
        LIST_PUSH(preambles->reader->arena, &preambles->needs,
                  need_library(name, spelling, ORIGIN_BUILD_FILE, source));
}

static void read_directive(Preambles *preambles, Str line, Source source)
{
    Str options, words;
    if (!str_cut(line, ":", &options, &words))
        return;
    options = str_trim_end(options);
    bool is_pkg_config = str_take_suffix(&options, "pkg-config");
    bool is_linking = str_take_suffix(&options, "LDFLAGS");
    bool is_compiling =
        str_take_suffix(&options, "CFLAGS") || str_take_suffix(&options, "CPPFLAGS");
    if (!(is_pkg_config || is_linking || is_compiling) ||
        !go_options_hold(&preambles->target, options))
        return;
    preambles->has_own_headers |= is_pkg_config;
    for (Str word; str_next_word(&words, &word);) {
        if (is_pkg_config && need_is_program_name(word))
            add_library(preambles, word, LIBRARY_BY_PKG_CONFIG, source);
        else if (is_linking && str_is(word, "-lstdc++"))
            preambles->cxx = source;
        else if (is_linking && str_take_prefix(&word, "-l") && need_is_program_name(word))
            add_library(preambles, word, LIBRARY_BY_LINK, source);
        else if (str_take_prefix(&word, "-L"))
            preambles->has_own_libraries |= !path_is_absolute(word);
        else if (str_take_prefix(&word, "-I"))
            preambles->has_own_headers |=
                !path_is_absolute(word) || !str_ends_with(word, "/include");
    }
}

static void read_include(Preambles *preambles, Str line, Source source)
{
    const Reader *reader = preambles->reader;
    Str header = str_slice(line, 1, line.length);
    if ((str_cut(header, ">", &header, NULL) || str_cut(header, "\"", &header, NULL)) &&
        reader_spend(reader, source.file, CATALOG_SEARCH_WORK) &&
        library_find(header, LIBRARY_BY_HEADER) &&
        !reader_has(reader, preambles->folder, str_to_c(reader->arena, header)))
        add_library(preambles, header, LIBRARY_BY_HEADER, source);
}

static void read_preamble(Preambles *preambles, Str text, Source source)
{
    int depth = 0; /* of #if, which #cgo does not heed */
    for (Str line; str_next_line(&text, &line); source.line++) {
        line = str_trim(line);
        if (!str_take_prefix(&line, "//"))
            str_take_prefix(&line, "/*");
        str_take_suffix(&line, "*/");
        line = str_trim(line);
        if (!str_take_prefix(&line, "#"))
            continue;
        line = str_trim_start(line);
        depth += str_starts_with(line, "if") - str_starts_with(line, "endif");
        if (str_take_prefix(&line, "cgo"))
            read_directive(preambles, line, source);
        else if (!depth && str_take_prefix(&line, "include"))
            read_include(preambles, str_trim_start(line), source);
    }
}

NeedList cgo_preamble_needs(const GoModule *module, const GoPackage *package)
{
    Preambles preambles = {&module->part->reader, package->folder, module->target,
                           .cxx = {package->cxx_file}};
    preambles.target.has_cgo = true;
    bool has_c = false;
    FOR_EACH (const GoFile, file, package->files) {
        if (!file->has_c || !file->is_built[CGO_ON])
            continue;
        has_c = true;
        FOR_EACH (const GoImport, import, file->imports)
            read_preamble(&preambles, import->preamble,
                          (Source){file->path, import->preamble_line});
    }
    NeedList needs = {0};
    Arena *arena = preambles.reader->arena;
    if (has_c && preambles.cxx.file.length)
        LIST_PUSH(arena, &needs, need_presence(STR("c++"), ORIGIN_DEPENDENCY, preambles.cxx));
    FOR_EACH (const Need, need, preambles.needs) {
        LibrarySpelling spelling = need->library.spelling;
        if (!library_is_standard(need->subject, spelling) &&
            !(spelling == LIBRARY_BY_HEADER && preambles.has_own_headers) &&
            !(spelling == LIBRARY_BY_LINK && preambles.has_own_libraries))
            LIST_PUSH(arena, &needs, *need);
    }
    return needs;
}
