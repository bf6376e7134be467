#include "check/runtimes/c/meson/meson.h"

#include "base/ascii.h"
#include "platform/path.h"

/* Meson has its own way to find these: https://mesonbuild.com/Dependencies.html */
static const char SPECIAL_DEPENDENCIES[] =
    "appleframeworks atomic blocks boost coarray cuda cups curses gl gmock gnustep gpgme gtest hdf5 "
    "jdk jni libgcrypt libwmf llvm mpi netcdf numpy objfw openssl pcap pybind11 python3 qt4 qt5 qt6 "
    "sdl2 shaderc vulkan wxwidgets zlib";

static const MesonValue *keyword(const MesonValue *arguments, const char *name)
{
    return meson_entry(arguments, str_from(name));
}

static Str first_string(Meson *meson, const MesonValue *arguments)
{
    return meson_string(meson, meson_item(arguments, 0));
}

/* Applies the `required` argument, which may be a feature. */
static const MesonValue *sought(Meson *meson, Truth *found, const MesonValue *arguments,
                                bool is_required_by_default)
{
    Logic *logic = meson->logic;
    const MesonValue *required = keyword(arguments, "required");
    Truth *is_required = required ? meson_truth(required) : truth_if(is_required_by_default);
    if (keyword(arguments, "kwargs"))
        is_required = truth_of(PERHAPS);
    if (required && required->type == MESON_FEATURE) {
        is_required = meson_is(meson, required, "enabled");
        found = truth_and(logic, found, truth_not(logic, meson_is(meson, required, "disabled")));
    }
    build_require(meson->build, truth_or(logic, truth_not(logic, is_required), found));
    return meson_new(meson, (MesonValue){MESON_FINDABLE, truth_or(logic, is_required, found)});
}

static Str versions_of(Meson *meson, const MesonValue *value)
{
    StrList parts = meson_strings(meson, value);
    FOR_EACH (Str, part, parts) {
        *part = str_replace(meson->arena, *part, " ", STR_EMPTY);
        if (!str_starts_with(*part, "=="))
            str_take_prefix(part, "=");
        if (ascii_is_digit(str_at(*part, 0)))
            *part = str_concat(meson->arena, STR("=="), *part);
    }
    return str_join(meson->arena, parts, ",");
}

static Truth *find_dependency(Meson *meson, Str name, const MesonValue *arguments)
{
    Build *build = meson->build;
    if (!name.length || !build_step(build))
        return truth_if(false);
    meson->logic->steps += arguments->entries.count;
    Str versions = versions_of(meson, keyword(arguments, "version"));
    if (map_get(&meson->provided, str_lower(meson->arena, name)))
        return truth_if(true);
    if (str_is(meson_string(meson, keyword(arguments, "method")), "cmake"))
        return build_find_library(build, name, LIBRARY_BY_CMAKE, versions);
    const Library *row = build_row(build, name, LIBRARY_BY_PKG_CONFIG);
    bool is_special = str_is_one_of_any_case(name, SPECIAL_DEPENDENCIES);
    if (is_special && row)
        return build_find_library(build, str_from(row->name), LIBRARY_BY_NAME, versions);
    if (!row && build_row(build, name, LIBRARY_BY_CMAKE))
        return build_find_library(build, name, LIBRARY_BY_CMAKE, STR_EMPTY);
    return is_special ? truth_of(PERHAPS)
                      : build_find_library(build, name, LIBRARY_BY_PKG_CONFIG, versions);
}

static const MesonValue *dependency(Meson *meson, const MesonValue *arguments)
{
    StrList fallback = meson_strings(meson, keyword(arguments, "fallback"));
    Truth *found = truth_if(fallback.count &&
                            map_get(&meson->provided, str_lower(meson->arena, fallback.items[0])));
    StrList names = meson_strings(meson, arguments);
    FOR_EACH (const Str, name, names)
        found = truth_or(meson->logic, found, find_dependency(meson, *name, arguments));
    return sought(meson, found, arguments, true);
}

static const MesonValue *find_program(Meson *meson, const MesonValue *arguments)
{
    Truth *found = truth_of(keyword(arguments, "dirs") ? PERHAPS : SURELY_NOT);
    StrList names = meson_strings(meson, arguments);
    FOR_EACH (const Str, name, names) {
        /* Meson's own interpreter stands in for python3. */
        bool is_at_hand =
            str_is(*name, "python3") || map_get(&meson->provided, *name) ||
            reader_has(meson->build->reader, meson->folder, str_to_c(meson->arena, *name));
        found = truth_or(meson->logic, found,
                         is_at_hand ? truth_if(true) : build_find_program(meson->build, *name));
    }
    return sought(meson, found, arguments, true);
}

static const MesonValue *declare_option(Meson *meson, const MesonValue *arguments)
{
    Str type = meson_string(meson, keyword(arguments, "type"));
    const MesonValue *value = keyword(arguments, "value");
    const MesonValue *choices = keyword(arguments, "choices");
    if (str_is(type, "feature"))
        value = meson_text(meson, MESON_FEATURE, value ? meson_string(meson, value) : STR("auto"));
    else if (str_is(type, "boolean") && (!value || value->text))
        value = meson_boolean(meson, value ? meson_is(meson, value, "true") : truth_if(true));
    else if (!value && choices)
        value = str_is(type, "array") ? choices : meson_item(choices, 0);
    else if (!value)
        value = meson_text(meson, MESON_STRING, STR_EMPTY);
    *map_slot(meson->arena, &meson->options, first_string(meson, arguments)) = (void *)value;
    return &meson_unknown;
}

static const MesonValue *get_option(Meson *meson, const MesonValue *arguments)
{
    const MesonValue *value = map_get(&meson->options, first_string(meson, arguments));
    return value ? value : &meson_unknown;
}

static void provide(Meson *meson, Str names)
{
    for (Str name; str_next_field(&names, ',', &name);)
        *map_slot(meson->arena, &meson->provided, str_lower(meson->arena, str_trim(name))) = meson;
}

static void read_subprojects(Meson *meson, Str folder, bool may_download)
{
    const Reader *reader = meson->build->reader;
    FolderEntryList entries = reader_list(reader, folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str name = entry->name;
        if (entry->kind == FILE_FOLDER)
            provide(meson, name);
        if (!may_download || !str_take_suffix(&name, ".wrap"))
            continue;
        provide(meson, name);
        Str file = path_join(meson->arena, folder, entry->name);
        MemberList lines =
            limited_members(value_get(reader_parse(reader, file, SYNTAX_INI), "provide"));
        FOR_EACH (const Member, line, lines)
            provide(meson,
                    str_ends_with(line->key, "_names") ? value_text(line->value) : line->key);
    }
}

static void set_default_option(Meson *meson, Str name, Str text)
{
    void **slot = map_slot(meson->arena, &meson->options, name);
    const MesonValue *old = *slot;
    if (old && old->type == MESON_BOOLEAN)
        *slot = (void *)meson_boolean(meson, truth_if(str_is(text, "true")));
    else
        *slot = (void *)meson_text(meson, old && old->text ? old->type : MESON_STRING, text);
    if (str_is_one_of(name, "c_std cpp_std"))
        build_require_standard(meson->build, text);
}

static const MesonValue *project(Meson *meson, const MesonValue *arguments)
{
    Build *build = meson->build;
    if (!build->is_embedded) {
        build_require_program(build, "meson",
                              versions_of(meson, keyword(arguments, "meson_version")));
        build_require_program(build, "ninja", STR_EMPTY);
    }
    StrList words = meson_strings(meson, arguments);
    for (size_t i = 1; i < words.count; i++)
        build_require_language(build, words.items[i]);

    const MesonValue *defaults = keyword(arguments, "default_options");
    StrList settings = meson_strings(meson, defaults);
    Str name;
    Str text;
    FOR_EACH (const Str, setting, settings)
        if (str_cut(*setting, "=", &name, &text))
            set_default_option(meson, str_trim(name), str_trim(text));
    FOR_EACH (const MesonEntry, entry, (defaults ? defaults : &meson_unknown)->entries)
        if (entry->key.length && entry->value->text)
            set_default_option(meson, entry->key, meson_string(meson, entry->value));

    const MesonValue *folder = keyword(arguments, "subproject_dir");
    Str mode = meson_string(meson, map_get(&meson->options, STR("wrap_mode")));
    read_subprojects(
        meson,
        build_path(build, meson->root, folder ? meson_string(meson, folder) : STR("subprojects")),
        !str_is_one_of(mode, "nodownload nofallback"));
    return &meson_unknown;
}

static const MesonValue *add_languages(Meson *meson, const MesonValue *arguments)
{
    StrList languages = meson_strings(meson, arguments);
    const MesonValue *required = keyword(arguments, "required");
    FOR_EACH (const Str, language, languages)
        if (!required || meson_truth(required) == truth_if(true))
            build_require_language(meson->build, *language);
    return &meson_unknown;
}

static const MesonValue *subdir(Meson *meson, const MesonValue *arguments)
{
    Str outer = meson->folder;
    Str written = str_concat(meson->arena, first_string(meson, arguments), STR("/meson.build"));
    Str file = build_path(meson->build, outer, written);
    if (!is_known(file) || keyword(arguments, "if_found"))
        return &meson_unknown;
    build_use_path(meson->build, outer, written);
    meson->folder = path_parent(file);
    meson_run_file(meson, file);
    meson->folder = outer;
    return &meson_unknown;
}

static const MesonValue *use_files(Meson *meson, const MesonValue *arguments)
{
    StrList files = meson_strings(meson, arguments);
    FOR_EACH (const Str, file, files)
        build_use_path(meson->build, meson->folder, *file);
    return &meson_unknown;
}

static const MesonValue *stop(Meson *meson, const MesonValue *arguments)
{
    build_require(meson->build, meson_item(arguments, 0)->type == MESON_BOOLEAN
                                    ? meson_truth(meson_item(arguments, 0))
                                    : truth_of(PERHAPS));
    return &meson_unknown;
}

static const MesonValue *run_command(Meson *meson, const MesonValue *arguments)
{
    StrList words = meson_strings(meson, arguments);
    meson->build->gets_submodules |=
        str_contains(str_join(meson->arena, words, " "), "submodule update");
    return &meson_unknown;
}

const MesonValue *meson_call(Meson *meson, Str function, const MesonValue *arguments)
{
    static const struct {
        const char *names;
        const MesonValue *(*run)(Meson *meson, const MesonValue *arguments);
    } functions[] = {
        {"dependency", dependency},
        {"find_program", find_program},
        {"option", declare_option},
        {"get_option", get_option},
        {"project", project},
        {"add_languages", add_languages},
        {"subdir", subdir},
        {"files executable library static_library shared_library", use_files},
        {"assert", stop},
        {"run_command", run_command},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (str_is_one_of(function, functions[i].names))
            return functions[i].run(meson, arguments);
    if (str_is(function, "error"))
        build_fail(meson->build);
    else if (str_is(function, "subdir_done"))
        meson->done = truth_or(meson->logic, meson->done, meson->logic->reach);
    else if (str_is(function, "import"))
        return meson_text(meson, MESON_OBJECT, first_string(meson, arguments));
    else if (str_is_one_of(function, "declare_dependency disabler"))
        return meson_new(meson,
                         (MesonValue){MESON_FINDABLE, truth_if(!str_is(function, "disabler"))});
    return &meson_unknown;
}

static const MesonValue *call_feature(Meson *meson, const MesonValue *feature, Str method,
                                      const MesonValue *arguments)
{
    Logic *logic = meson->logic;
    if (str_is_one_of(method, "enabled disabled auto"))
        return meson_boolean(meson, meson_is(meson, feature, str_to_c(meson->arena, method)));
    if (str_is(method, "allowed"))
        return meson_boolean(meson, truth_not(logic, meson_is(meson, feature, "disabled")));
    Truth *changes = meson_truth(meson_item(arguments, 0));
    bool enables = str_starts_with(method, "enable_");
    if (str_is(method, "require"))
        changes = truth_not(logic, changes);
    if (str_contains(method, "_auto_"))
        changes = truth_and(logic, changes, meson_is(meson, feature, "auto"));
    else if (!enables)
        build_require(
            meson->build,
            truth_not(logic, truth_and(logic, changes, meson_is(meson, feature, "enabled"))));
    return meson_select(
        meson, changes,
        meson_text(meson, MESON_FEATURE, enables ? STR("enabled") : STR("disabled")), feature);
}

static const MesonValue *call_object(Meson *meson, Str object, Str method,
                                     const MesonValue *arguments)
{
    static const char *const systems[] = {
        [OS_LINUX] = "linux", [OS_MACOS] = "darwin", [OS_WINDOWS] = "windows"};
    /* The programs behind the methods of modules. */
    static const char *const programs[][2] = {
        {"compile_resources", "glib-compile-resources"},
        {"compile_schemas", "glib-compile-schemas"},
        {"gdbus_codegen", "gdbus-codegen"},
        {"generate_gir", "g-ir-scanner"},
        {"merge_file", "msgfmt"},
        {"scan_xml", "wayland-scanner"},
    };
    Build *build = meson->build;
    Str first = first_string(meson, arguments);
    if (str_is(method, "system"))
        return meson_text(meson, MESON_STRING, str_from(systems[build->host->os]));
    if (str_is(method, "cpu_family"))
        return meson_text(meson, MESON_STRING, build->host->architecture);
    if (str_is(method, "get_compiler"))
        return meson_text(meson, MESON_OBJECT, STR("compiler"));
    if (str_is_one_of(method, "get_id get_argument_syntax") && build->host->os == OS_LINUX)
        return meson_text(meson, MESON_STRING, STR("gcc"));
    if (str_is_one_of(method, "is_subproject is_cross_build"))
        return meson_boolean(meson, truth_if(false));
    if (str_is_one_of(method, "override_find_program override_dependency"))
        provide(meson, first);
    if (str_is(method, "find_library") && !keyword(arguments, "dirs"))
        return sought(meson, build_find_exactly(build, first, LIBRARY_BY_LINK, STR_EMPTY),
                      arguments, true);
    if (str_is_one_of(method, "has_header check_header") &&
        build_row(build, first, LIBRARY_BY_HEADER)) {
        Truth *found = build_find_library(build, first, LIBRARY_BY_HEADER, STR_EMPTY);
        return meson_boolean(meson, sought(meson, found, arguments, false)->truth);
    }
    if (str_is(object, "fs") && str_is_one_of(method, "exists is_file is_dir"))
        return meson_boolean(meson,
                             build_find_path(build, build_path(build, meson->folder, first)));
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        if (str_is(method, programs[i][0]))
            build_require_program(build, programs[i][1], STR_EMPTY);
    return &meson_unknown;
}

static Certainty starts_with(Str text, Str prefix)
{
    if (!is_known(text) || !is_known(prefix))
        return PERHAPS;
    return certainty_if(str_has_prefix(text, prefix));
}

const MesonValue *meson_call_method(Meson *meson, const MesonValue *object, Str method,
                                    const MesonValue *arguments)
{
    if (object->type == MESON_FEATURE)
        return call_feature(meson, object, method, arguments);
    if (object->type == MESON_OBJECT)
        return call_object(meson, meson_string(meson, object), method, arguments);
    if (object->type == MESON_FINDABLE && str_is(method, "found"))
        return meson_boolean(meson, object->truth);
    if (object->type == MESON_LIST && str_is_one_of(method, "contains has_key"))
        return meson_boolean(meson, meson_contains(meson, object, meson_item(arguments, 0)));
    if (object->type == MESON_STRING && str_is(method, "startswith"))
        return meson_boolean(meson, text_test(meson->logic, object->text, starts_with,
                                              first_string(meson, arguments)));
    if (object->type != MESON_STRING || !str_is(method, "format"))
        return &meson_unknown;
    Str text = meson_string(meson, object);
    for (size_t i = 0; i < arguments->entries.count && text.length < 256; i++)
        text = str_replace(meson->arena, text, str_format(meson->arena, "@%zu@", i).data,
                           meson_string(meson, meson_item(arguments, i)));
    return meson_text(meson, MESON_STRING, text);
}

void meson_read(Build *build)
{
    Str file = build->at.file;
    Meson meson = {.build = build,
                   .logic = &build->logic,
                   .arena = build->logic.arena,
                   .root = path_parent(file),
                   .folder = path_parent(file),
                   .done = truth_if(false),
                   .continued = truth_if(false)};
    for (Str rest = STR("meson host_machine build_machine target_machine"), name;
         str_next_word(&rest, &name);)
        *map_slot(meson.arena, &meson.variables, name) =
            (void *)meson_text(&meson, MESON_OBJECT, name);
    *map_slot(meson.arena, &meson.options, STR("auto_features")) =
        (void *)meson_text(&meson, MESON_FEATURE, STR("auto"));
    Str options = reader_find(build->reader, meson.root, "meson.options meson_options.txt");
    if (options.length)
        meson_run_file(&meson, options);
    meson_run_file(&meson, file);
}
