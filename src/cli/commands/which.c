#include "base/utf8.h"
#include "check/context.h"
#include "check/machine/inventory.h"
#include "cli/command.h"
#include "cli/output.h"
#include "formats/json_writer.h"
#include "platform/path.h"

/* The whole search for one name. */
typedef struct Search {
    Arena *arena;
    Str name;
    Locator *locator;
    const Lookup *lookup;
    const Inspection **inspections; /* one for each copy */
} Search;

static const Inspection *inspection_of(const Search *search, const Copy *copy)
{
    return search->inspections[copy - search->lookup->copies.items];
}

/* What there is to say about a copy besides its version. */
static Str remark(Arena *arena, const Inspection *inspection)
{
    const Selection *selection = &inspection->selection;
    const char *manager = selection->manager ? selection->manager->name : NULL;
    if (inspection->copy->hazard)
        return str_from(hazard_description(inspection->copy->hazard));
    if (inspection->answer->trouble.length)
        return inspection->answer->trouble;
    if (selection->choice == CHOICE_UNTRUSTED)
        return str_format(arena, "%s shim; %.*s is untrusted", manager, STR_ARG(selection->file));
    if (selection->choice == CHOICE_CUSTOM)
        return str_format(arena, "%s shim for a custom toolchain, which was not run", manager);
    if (selection->choice == CHOICE_INEXACT)
        return str_format(arena, "%s shim; %.*s is not a full version", manager,
                          STR_ARG(selection->version));
    if (inspection->answer->health == HEALTH_UNSELECTED)
        return str_format(arena, "%s shim with nothing installed behind it", manager);
    if (selection->manager)
        return str_format(arena, "%s shim for %.*s", manager, STR_ARG(inspection->program));
    return inspection->answer->health == HEALTH_NOT_RUN ? STR("not known to be safe to run")
                                                        : STR_EMPTY;
}

static void add_line(Buffer *out, const char *indent, Str text)
{
    buffer_format(out, "%s%.*s\n", indent, STR_ARG(utf8_printable(out->arena, text)));
}

static Str describe(Arena *arena, const Inspection *inspection)
{
    StrList parts = {0};
    const Str pieces[] = {path_to_native(arena, inspection->copy->path),
                          inspection->answer->version, remark(arena, inspection)};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        if (pieces[i].length)
            LIST_PUSH(arena, &parts, pieces[i]);
    return str_join(arena, parts, "  ");
}

static Str render_text(const Search *search)
{
    Arena *arena = search->arena;
    const Lookup *lookup = search->lookup;
    Buffer out = {.arena = arena};
    add_line(&out, "",
             lookup->first ? str_format(arena, "%.*s: %s  (tier %d)", STR_ARG(search->name),
                                        describe(arena, inspection_of(search, lookup->first)).data,
                                        (int)lookup->first->tier)
                           : str_format(arena, "%.*s: not found (9-tier lookup exhausted)",
                                        STR_ARG(search->name)));
    buffer_add_char(&out, '\n');

    for (Tier tier = TIER_FLAG; tier <= TIER_RELEASE_NAME; tier++) {
        bool is_skipped = tier == TIER_RELEASE_NAME && lookup->first && lookup->first->tier < tier;
        Str places = str_join(arena, locate_places(search->locator, search->name, tier), ", ");
        add_line(&out, "",
                 str_format(arena, "%d %-16s %.*s%s", (int)tier, tier_name(tier), STR_ARG(places),
                            is_skipped ? " (not needed)" : ""));
        FOR_EACH (const Copy, copy, lookup->copies)
            if (copy->tier == tier)
                add_line(
                    &out, "    -> ",
                    str_concat(arena, describe(arena, inspection_of(search, copy)),
                               copy == lookup->on_path ? STR("  [the shell's pick]") : STR_EMPTY));
    }
    return buffer_text(&out);
}

static void add_copy(const Search *search, JsonWriter *json, const Copy *copy)
{
    const Inspection *inspection = inspection_of(search, copy);
    json_string(json, "path", path_to_native(search->arena, copy->path));
    json_integer(json, "tier", copy->tier);
    json_string_or_null(json, "version", inspection->answer->version);
    const Manager *manager = inspection->selection.manager;
    json_string_or_null(json, "manager", str_from(manager ? manager->name : NULL));
    json_string_or_null(json, "program", path_to_native(search->arena, inspection->program));
    json_string_or_null(json, "remark", remark(search->arena, inspection));
    json_boolean(json, "shell_picks", copy == search->lookup->on_path);
}

static Str render_json(const Search *search)
{
    const Lookup *lookup = search->lookup;
    Buffer out = {.arena = search->arena};
    JsonWriter json = {.out = &out, .indent = 2};
    json_begin_object(&json, NULL);
    json_integer(&json, "schema", 1);
    json_string(&json, "tool", search->name);
    json_boolean(&json, "found", lookup->first);
    if (lookup->first)
        add_copy(search, &json, lookup->first);

    json_begin_array(&json, "tiers");
    for (Tier tier = TIER_FLAG; tier <= TIER_RELEASE_NAME; tier++) {
        json_begin_object(&json, NULL);
        json_integer(&json, "tier", tier);
        json_string(&json, "name", str_from(tier_name(tier)));
        json_strings(&json, "searched", locate_places(search->locator, search->name, tier));
        json_begin_array(&json, "copies");
        FOR_EACH (const Copy, copy, lookup->copies) {
            if (copy->tier == tier) {
                json_begin_object(&json, NULL);
                add_copy(search, &json, copy);
                json_end_object(&json);
            }
        }
        json_end_array(&json);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    buffer_add_char(&out, '\n');
    return buffer_text(&out);
}

static int execute(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    const Host *host = invocation->host;
    Search search = {.arena = arena, .name = operand(invocation, 0)};
    if (!search.name.length || str_contains(path_from_native(arena, search.name), "/")) {
        print_notice(invocation, "'%.*s' is not a program's name; give one such as 'node'",
                     STR_ARG(search.name));
        return EXIT_TROUBLE;
    }
    Project project;
    Error error = {0};
    if (!project_read(arena, host, host->working_directory, WAY_UNDECIDED, &project, &error))
        return print_error(invocation, &error);

    Environment flags = tool_flags(invocation);
    search.locator = checkout_locator(arena, host, &flags, &project);
    search.lookup = locate(search.locator, search.name);
    InventoryOptions options = {process_pool_create(arena, PROBE_BUDGET_MS), search.locator,
                                option_given(invocation, "thorough")};
    Inventory *inventory = inventory_create(arena, host, options);
    CopyList copies = search.lookup->copies;
    search.inspections = ARENA_ARRAY(arena, const Inspection *, copies.count);
    for (size_t i = 0; i < copies.count; i++)
        search.inspections[i] =
            inventory_inspect(inventory, &copies.items[i], host->working_directory);
    process_pool_wait(options.probes, NULL, NULL);

    bool is_json = str_is(option_value(invocation, "format"), "json");
    return print_result(invocation, is_json ? render_json(&search) : render_text(&search),
                        search.lookup->first ? EXIT_OK : EXIT_NEGATIVE);
}

static const Option options[] = {
    {"format", .choices = "text json", .help = "Default: text"},
    {"thorough", .help = "Run every copy rather than reading its metadata"},
    TRACE_OPTION,
    TOOL_FLAG_OPTION,
    {0},
};

const Command which_command = {
    .name = "which",
    .operands = "TOOL",
    .summary = "Show the whole nine-tier search for a tool",
    .details = "Only programs in the catalog are run for their version; others are just located.\n"
               "Exits 0 when a usable copy is found, 1 when none is.",
    .example = "sentinel-env which node\n"
               "sentinel-env which ffmpeg --format json",
    .options = options,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = execute,
};
