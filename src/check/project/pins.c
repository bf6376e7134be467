#include "check/project/pins.h"

#include "base/ascii.h"
#include "platform/path.h"

/* One pin file being read. */
typedef struct Pins {
    const Reader *reader;
    const Manager *manager;
    Str folder;
    Str path;
    NeedList found;
} Pins;

static Need *add_pin(Pins *pins, Str plugin, int line, Str version)
{
    Need pin =
        need_pin(program_of_plugin(plugin), ORIGIN_PIN_FILE, (Source){pins->path, line}, version);
    pin.pinned_for = pins->manager;
    LIST_PUSH(pins->reader->arena, &pins->found, pin);
    return &pins->found.items[pins->found.count - 1];
}

/* For a file that does not name the program, since its manager has only one. */
static Need *add_only_pin(Pins *pins, int line, Str version)
{
    return add_pin(pins, str_from(pins->manager->programs), line, version);
}

/* Moves to the next line that holds more than a comment. */
static bool next_entry(Str *rest, Str *entry, int *line)
{
    while (str_next_line(rest, entry)) {
        ++*line;
        str_cut(*entry, "#", entry, NULL);
        *entry = str_trim(*entry);
        if (entry->length)
            return true;
    }
    return false;
}

static Str text_of(const Pins *pins)
{
    Str text;
    reader_text(pins->reader, pins->path, &text);
    return text;
}

/* nvm wants exactly one line that is no `key=value`. Several are kept as one pin that no version
 * manager knows, and none as an empty one, so that either is reported rather than guessed at. */
static void read_nvmrc(Pins *pins)
{
    Str rest;
    if (!reader_text(pins->reader, pins->path, &rest))
        return;
    StrList versions = {0};
    int first_line = 0;
    Str entry;
    for (int line = 0; next_entry(&rest, &entry, &line);) {
        if (ascii_is_letter(entry.data[0]) && str_contains(entry, "="))
            continue;
        LIST_PUSH(pins->reader->arena, &versions, entry);
        first_line = first_line ? first_line : line;
    }
    add_only_pin(pins, first_line, str_join(pins->reader->arena, versions, " "));
}

static void read_version_file(Pins *pins)
{
    Str rest = text_of(pins);
    Str entry;
    Str version;
    int line = 0;
    if (!next_entry(&rest, &entry, &line) || !str_next_word(&entry, &version))
        return;
    Need *pin = add_only_pin(pins, line, version);
    while (pins->manager->takes_several && next_entry(&rest, &entry, &line) &&
           str_next_word(&entry, &version))
        LIST_PUSH(pins->reader->arena, &pin->fallbacks, version);
}

/* "tool version fallback..." for asdf, "tool=version" for SDKMAN. */
static void read_tool_list(Pins *pins)
{
    Str rest = text_of(pins);
    Str entry;
    for (int line = 0; next_entry(&rest, &entry, &line);) {
        if (pins->manager->pin_format == PIN_FORMAT_SDKMAN)
            entry = str_replace(pins->reader->arena, entry, "=", STR(" "));
        Str plugin;
        Str version;
        if (!str_next_word(&entry, &plugin) || !str_next_word(&entry, &version))
            continue;
        Need *pin = add_pin(pins, plugin, line, version);
        while (str_next_word(&entry, &version))
            LIST_PUSH(pins->reader->arena, &pin->fallbacks, version);
    }
}

/* Of a manager's files in one folder, the first that names a tool decides. */
static bool is_pinned_already(const Pins *pins, Str plugin)
{
    Str program = program_of_plugin(plugin);
    FOR_EACH (const Need, pin, pins->found)
        if (pin->pinned_for == pins->manager && str_equal(pin->subject, program))
            return true;
    return false;
}

static void read_mise(Pins *pins)
{
    const Value *file = reader_parse(pins->reader, pins->path, SYNTAX_TOML);
    MemberList tools = limited_members(value_get(file, "tools"));
    FOR_EACH (const Member, tool, tools) {
        const Value *version = tool->value;
        if (value_is(version, VALUE_ARRAY))
            version = version->members.count ? version->members.items[0].value : NULL;
        if (value_get(version, "os"))
            continue;
        if (value_is(version, VALUE_OBJECT))
            version = value_get(version, "version");
        if (!tool->key.length || !value_text(version).length || is_pinned_already(pins, tool->key))
            continue;
        Need *pin = add_pin(pins, tool->key, tool->line, value_text(version));
        for (size_t i = 1; value_is(tool->value, VALUE_ARRAY) && i < tool->value->members.count;
             i++)
            LIST_PUSH(pins->reader->arena, &pin->fallbacks,
                      value_text(tool->value->members.items[i].value));
    }
}

static void read_rust_toolchain(Pins *pins)
{
    bool is_toml = str_ends_with(pins->path, ".toml");
    /* rustup reads only the older name where there are both. */
    if (is_toml && reader_has(pins->reader, pins->folder, "rust-toolchain"))
        return;
    if (!is_toml && !str_contains(text_of(pins), "toolchain")) {
        read_version_file(pins);
        return;
    }
    const Value *file = reader_parse(pins->reader, pins->path, SYNTAX_TOML);
    const Value *channel = value_at(file, "toolchain.channel");
    const Value *path = value_at(file, "toolchain.path");
    if (path)
        add_only_pin(pins, path->line,
                     str_concat(pins->reader->arena, STR("path:"), value_text(path)));
    else if (channel)
        add_only_pin(pins, channel->line, value_text(channel));
}

static void (*const readers[PIN_FORMAT_COUNT])(Pins *pins) = {
    [PIN_FORMAT_NVMRC] = read_nvmrc,           [PIN_FORMAT_VERSION] = read_version_file,
    [PIN_FORMAT_RUSTUP] = read_rust_toolchain, [PIN_FORMAT_SDKMAN] = read_tool_list,
    [PIN_FORMAT_ASDF] = read_tool_list,        [PIN_FORMAT_MISE] = read_mise,
};

bool pins_any_in(const Reader *reader, Str folder)
{
    FOR_EACH (const Manager, manager, managers)
        if (reader_find(reader, folder, manager->pin_files).length)
            return true;
    return false;
}

static void read_files_of(Pins *pins, const Manager *manager)
{
    const Reader *reader = pins->reader;
    pins->manager = manager;
    for (Str rest = str_from(manager->pin_files), name; str_next_word(&rest, &name);) {
        pins->path = reader_find(reader, pins->folder, str_to_c(reader->arena, name));
        if (pins->path.length)
            readers[manager->pin_format](pins);
    }
}

static NeedList read_folder(const Reader *reader, Str folder)
{
    Pins pins = {.reader = reader, .folder = folder};
    for (PinFormat format = PIN_FORMAT_NONE + 1; format < PIN_FORMAT_COUNT; format++)
        FOR_EACH (const Manager, manager, managers)
            if (manager->pin_format == format)
                read_files_of(&pins, manager);
    return pins.found;
}

/* Maps the subjects that cannot be done without, or with `only_pins` all that are pinned. */
static Map map_subjects(const Reader *reader, bool only_pins)
{
    Map subjects = {0};
    FOR_EACH (Need, need, reader->project->needs)
        if (only_pins ? need->role == ROLE_PIN : !need->is_optional)
            *map_slot(reader->arena, &subjects, need->subject) = reader->project;
    return subjects;
}

void pins_read(const ProjectPart *part, bool has_language)
{
    NeedList pins = read_folder(&part->reader, part->folder);
    Map required = pins.count ? map_subjects(&part->reader, false) : (Map){0};
    FOR_EACH (Need, pin, pins) {
        pin->is_optional =
            has_language ? !map_get(&required, pin->subject) : pin->kind != NEED_RUNTIME;
        if (!need_is_program_name(pin->subject))
            part_declare_unchecked(part, *pin, "it names a package, not a program");
        else if (part->is_member)
            part_declare_unchecked(part, *pin, "it applies only inside that workspace member");
        else
            part_declare(part, *pin);
    }
}

void pins_read_inherited(const ProjectPart *root)
{
    const Reader *reader = &root->reader;
    const Project *project = reader->project;
    Str below_top =
        project->git_root.length ? path_below(project->git_root, project->root) : STR_EMPTY;
    Str folder = STR_EMPTY;
    for (Str name; str_next_field(&below_top, '/', &name);) {
        folder = reader_path(reader, folder, "..");
        Map required = map_subjects(reader, false);
        Map pinned = map_subjects(reader, true);
        NeedList pins = read_folder(reader, folder);
        FOR_EACH (const Need, pin, pins)
            if (map_get(&required, pin->subject) && !map_get(&pinned, pin->subject))
                part_declare(root, *pin);
    }
}
