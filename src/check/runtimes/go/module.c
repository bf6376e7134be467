#include "check/runtimes/go/module.h"

#include "platform/path.h"

enum { USUAL_HEADER_SIZE = 4096, DEPTH_LIMIT = 32, PATH_LIMIT = 512 };

static bool count_file(GoModule *module)
{
    if (module->file_count++ == GO_FILE_LIMIT)
        reader_skip(&module->part->reader, (Source){part_path(module->part, "go.mod"), 0},
                    STR("covers more than 20,000 files and folders"));
    return module->file_count <= GO_FILE_LIMIT;
}

static bool header_holds(const GoTarget *target, const GoHeader *header)
{
    if (header->expression.length)
        return go_expression_holds(target, header->expression);
    FOR_EACH (const Str, options, header->options)
        if (!go_options_hold(target, *options))
            return false;
    return header->package.length;
}

static GoHeader read_header(Arena *scratch, const Reader *reader, Str file)
{
    Str path = path_join(scratch, reader->project->root, file);
    Str text = STR_EMPTY;
    if (!reader_spend(reader, file, USUAL_HEADER_SIZE))
        return (GoHeader){0};
    file_read_start(scratch, path, USUAL_HEADER_SIZE, &text, NULL);
    GoHeader header = go_header(scratch, text);
    if (!header.is_whole && text.length == USUAL_HEADER_SIZE &&
        file_read_start(scratch, path, GO_TEXT_LIMIT, &text, NULL) &&
        reader_spend(reader, file, 2 * text.length))
        header = go_header(scratch, text);
    return header;
}

/* The path of the module in the checkout that it belongs to, or the empty string. */
static Str owner_of(const GoModule *module, Str import_path)
{
    while (import_path.length && !map_get(&module->folders, import_path))
        import_path = go_parent_path(import_path);
    return import_path;
}

static void read_file(GoModule *module, GoPackage *package, Str path, Arena *scratch)
{
    const Reader *reader = &module->part->reader;
    GoHeader header = read_header(scratch, reader, path);
    GoFile file = {path};
    GoTarget target = module->target;
    file.is_built[CGO_OFF] = header_holds(&target, &header);
    target.has_cgo = true;
    file.is_built[CGO_ON] = header_holds(&target, &header);
    if (!file.is_built[CGO_OFF] && !file.is_built[CGO_ON])
        return;
    FOR_EACH (const GoImport, import, header.imports) {
        bool is_c = str_is(import->path, "C");
        file.has_c |= is_c;
        if (import->path.length > PATH_LIMIT)
            continue;
        if (is_c || str_contains(import->path, ".") || owner_of(module, import->path).length)
            LIST_PUSH(reader->arena, &file.imports,
                      (GoImport){str_copy(reader->arena, import->path), import->line,
                                 str_copy(reader->arena, import->preamble), import->preamble_line});
    }
    file.is_built[CGO_OFF] &= !file.has_c;
    if (!package->name.length)
        package->name = str_copy(reader->arena, header.package);
    LIST_PUSH(reader->arena, &package->files, file);
}

static GoPackage *package_in(GoModule *module, Str folder)
{
    const Reader *reader = &module->part->reader;
    void **slot = map_slot(reader->arena, &module->packages, folder);
    if (*slot)
        return *slot;
    GoPackage *package = *slot = ARENA_NEW(reader->arena, GoPackage);
    package->folder = folder;
    Arena scratch = {.out_of_memory = reader->arena->out_of_memory};
    FolderEntryList entries = reader_list(reader, folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str ending = str_skip(entry->name, str_find_last_char(entry->name, '.'));
        if (entry->kind != FILE_REGULAR || !str_is_one_of(ending, ".go .cc .cpp .cxx") ||
            !go_name_holds(&module->target, entry->name) || !count_file(module))
            continue;
        Str path = path_join(reader->arena, folder, entry->name);
        if (str_is(ending, ".go"))
            read_file(module, package, path, &scratch);
        else
            package->cxx_file = path;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return package;
}

static bool is_beside_the_point(Str folder)
{
    return str_contains(folder, "example") ||
           str_is_one_of(folder,
                         "sample samples demo demos contrib hack scripts test tests e2e docs");
}

static void add_own(GoModule *module, Str folder, bool is_aside, int depth)
{
    const Reader *reader = &module->part->reader;
    if (depth == DEPTH_LIMIT || !count_file(module) ||
        (depth && reader_has(reader, folder, "go.mod")))
        return;
    GoPackage *package = package_in(module, folder);
    package->is_aside = is_aside;
    LIST_PUSH(reader->arena, &module->own, package);
    FolderEntryList entries = reader_list(reader, folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str name = entry->name;
        if (entry->kind == FILE_FOLDER && name.data[0] != '.' && name.data[0] != '_' &&
            !str_is_one_of(name, "testdata vendor node_modules"))
            add_own(module, path_join(reader->arena, folder, name),
                    is_aside || is_beside_the_point(name), depth + 1);
    }
}

static void add_folder(GoModule *module, Str path, Str folder)
{
    Arena *arena = module->part->reader.arena;
    Str *slot = *map_slot(arena, &module->folders, path) = ARENA_NEW(arena, Str);
    *slot = folder;
}

GoModule *go_module_read(const ProjectPart *part)
{
    const Reader *reader = &part->reader;
    GoModule *module = ARENA_NEW(reader->arena, GoModule);
    *module = (GoModule){part, go_target(reader->arena, reader->project->host),
                         go_directives(reader, part_path(part, "go.mod")),
                         .is_vendored = part_has(part, "vendor/modules.txt")};
    FOR_EACH (const Directive, directive, module->directives) {
        Str rest, place;
        if (str_is(directive->verb, "module"))
            add_folder(module, directive->argument, part->folder);
        else if (str_is(directive->verb, "replace") &&
                 str_cut(directive->rest, "=>", NULL, &rest) && go_take_argument(&rest, &place) &&
                 str_starts_with(place, "."))
            add_folder(module, directive->argument, path_join(reader->arena, part->folder, place));
    }
    add_own(module, part->folder, false, 0);
    return module;
}

GoPackage *go_module_package(GoModule *module, Str import_path)
{
    Arena *arena = module->part->reader.arena;
    Str owner = owner_of(module, import_path);
    if (!owner.length && !module->is_vendored)
        return NULL;
    Str base =
        owner.length ? *(Str *)map_get(&module->folders, owner) : part_path(module->part, "vendor");
    Str folder = path_absolute(
        arena, STR_EMPTY,
        path_join(arena, base, str_skip(import_path, owner.length ? owner.length + 1 : 0)));
    if (path_is_absolute(folder) || str_starts_with(folder, ".."))
        return NULL;
    GoPackage *package = package_in(module, str_is(folder, ".") ? STR_EMPTY : folder);
    return package->files.count ? package : NULL;
}

Str go_parent_path(Str import_path)
{
    size_t slash = str_find_last_char(import_path, '/');
    return str_slice(import_path, 0, slash == STR_NOT_FOUND ? 0 : slash);
}
