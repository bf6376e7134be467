#include "guard/audit/proposal.h"

#include "base/utf8.h"
#include "formats/address.h"
#include "formats/gitignore.h"
#include "formats/yaml_writer.h"
#include "platform/file.h"
#include "platform/file_name.h"
#include "platform/path.h"
#include "shell/effects.h"

#include <stdlib.h>

/* Longer arguments are a message or a program, and will not come again. */
enum { LONGEST_COMMAND = 200, LONGEST_PATH = 400 };

static const char *const lists[] = {"files.writable", "files.readable", "network.allow",
                                    "network.sockets", "commands.allow"};

/* It has none of the marks that stand for what the log leaves out. */
static bool record_text_is_whole(Str text)
{
    return !str_contains(text, REDACTED) && !str_contains(text, CUT_PREFIX) &&
           !str_contains(text, NOT_STORED_SUFFIX);
}

static Action command_example(Arena *arena, Str line)
{
    Host host = {0};
    EffectList effects = {0};
    if (!shell_line_effects(arena, &host, STR("/"), line, &effects, NULL))
        shell_rough_effects(arena, &host, STR("/"), line, &effects);
    FOR_EACH (const Effect, effect, effects) {
        if (effect->kind == EFFECT_COMMAND)
            return (Action){.type = STR(ACTION_COMMAND_EXEC),
                            .line = line,
                            .command = path_name(effect->words.items[0]),
                            .words = effect->words};
    }
    return (Action){0};
}

static Action host_example(Arena *arena, Str target)
{
    Str scheme = STR_EMPTY;
    Str authority = target;
    if (str_contains(target, "://"))
        str_cut(target, "://", &scheme, &authority);
    str_cut(authority, "/", &authority, NULL);
    Url url;
    Address address;
    if (!record_text_is_whole(authority) ||
        !url_parse_authority(arena, authority, url_default_port(scheme), &url, NULL))
        return (Action){0};
    return (Action){.type = STR(ACTION_NETWORK_CONNECT),
                    .scheme = STR("tcp"),
                    .domain = url.host,
                    .port = url.port,
                    .ip = address_parse(url.host, &address) ? url.host : STR_EMPTY};
}

Action record_example(Arena *arena, const AuditRecord *record)
{
    Str type = record->action_type;
    Str target = record->target;
    ActionRequest *request = ARENA_NEW(arena, ActionRequest);
    request->name = record->action_name;
    if (record->access.length && path_is_absolute(target))
        return (Action){.request = request,
                        .type = STR(ACTION_FILE_ACCESS),
                        .access = access_from_name(record->access),
                        .path = target};
    if (str_is(type, ACTION_NETWORK_CONNECT) &&
        (path_is_absolute(target) || str_starts_with(target, "@")))
        return (Action){
            .type = type, .path = target, .scheme = STR("unix"), .domain = STR("localhost")};
    if (str_is(type, ACTION_COMMAND_EXEC))
        return command_example(arena, target);
    if (str_is_one_of(type, ACTION_HTTP_REQUEST " " ACTION_NETWORK_CONNECT))
        return host_example(arena, target);
    return (Action){0};
}

Str example_real_path(Arena *arena, const Action *example)
{
    bool is_about_link =
        example->access == ACCESS_DELETE ||
        (example->request && str_is_one_of(example->request->name, "symlink link rename"));
    return path_is_absolute(example->path)
               ? file_name_resolve(arena, STR_EMPTY, example->path, is_about_link)
               : example->path;
}

/* As the short form would refuse it. */
static bool can_be_listed(Arena *arena, Str text)
{
    return text.length <= LONGEST_PATH && record_text_is_whole(text) && !str_contains(text, ", ") &&
           str_equal(utf8_printable(arena, text), str_trim(text));
}

static Str pattern_for(Arena *arena, const Host *host, Str path)
{
    if (path_is_within(host->home, path))
        path = str_concat(arena, STR("~"), str_skip(path, host->home.length));
    return gitignore_escape(arena, path);
}

static void settle(Proposal *proposal, Arena *scratch, ProposedEntry entry)
{
    Arena *arena = proposal->arena;
    Str key = str_concat(scratch, str_from(entry.list), entry.text);
    if (map_get(&proposal->seen, key))
        return;
    map_add(arena, &proposal->seen, str_copy(arena, key));
    entry.text = str_copy(arena, entry.text);
    entry.caution = str_copy(arena, entry.caution);
    LIST_PUSH(arena, &proposal->settled, entry);
}

static bool add_place(Proposal *proposal, Arena *scratch, Str path, bool was_denied)
{
    Arena *arena = proposal->arena;
    Str place = place_for_file(scratch, &proposal->surroundings, path);
    if (place.length && file_link_status(scratch, path).kind == FILE_FOLDER)
        place = path;
    while (!can_be_listed(scratch, place)) {
        Str above = place_for_file(scratch, &proposal->surroundings, place);
        if (above.length == place.length)
            return false;
        place = above;
    }
    if (place.length && !map_get(&proposal->seen, place)) {
        place = str_copy(arena, place);
        map_add(arena, &proposal->seen, place);
        LIST_PUSH(arena, &proposal->places, place);
        if (was_denied)
            LIST_PUSH(arena, &proposal->denied_places, place);
    }
    return true;
}

static bool add_path(Proposal *proposal, Arena *scratch, const Action *example, Str path,
                     ProposedEntry entry)
{
    entry.list = example->access == ACCESS_READ ? "files.readable" : "files.writable";
    if (example->access == ACCESS_NONE)
        entry.list = "network.sockets";
    else if (example->access != ACCESS_READ && !entry.caution.length)
        return add_place(proposal, scratch, path, entry.was_denied);
    if (!can_be_listed(scratch, path))
        return false;
    entry.text =
        path.data[0] == '@' ? path : pattern_for(scratch, proposal->surroundings.host, path);
    settle(proposal, scratch, entry);
    return true;
}

/* The program, and its arguments as far as they stand for themselves. */
static Str command_text(Arena *arena, const Action *example)
{
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < example->words.count; i++) {
        Str word = i ? example->words.items[i] : example->command;
        if (!word.length || !can_be_listed(arena, word) ||
            text.length + word.length > LONGEST_COMMAND ||
            strpbrk(str_to_c(arena, word), " |;&<>`$\"'()*?[\\~,") ||
            (!i && strchr("-=", word.data[0])))
            break;
        buffer_format(&text, "%s%.*s", i ? " " : "", STR_ARG(word));
    }
    return buffer_text(&text);
}

bool proposal_add(Proposal *proposal, Arena *scratch, const Action *example, const Rule *rule,
                  bool was_denied)
{
    ProposedEntry entry = {.was_denied = was_denied};
    if (rule && !str_is_one_of(rule->name, CATCH_ALL_RULES))
        entry.caution = str_format(scratch, "it lifts the rule %.*s", STR_ARG(rule->name));
    if (example->path.length) {
        /* A rule must allow both names. */
        Str real = example_real_path(scratch, example);
        return add_path(proposal, scratch, example, example->path, entry) &&
               (str_equal(real, example->path) ||
                add_path(proposal, scratch, example, real, entry));
    }
    entry.list = example->words.count ? "commands.allow" : "network.allow";
    entry.text = example->words.count ? command_text(scratch, example) : example->domain;
    if (entry.text.length && !str_contains(entry.text, "*"))
        settle(proposal, scratch, entry);
    return entry.text.length;
}

static bool was_denied_in(const Proposal *proposal, Str folder)
{
    FOR_EACH (const Str, place, proposal->denied_places) {
        if (path_is_within(folder, *place))
            return true;
    }
    return false;
}

typedef LIST(ProposedEntry) EntryList;

/* A program that saves NAME by way of NAME.tmp123 will choose another number next time. */
static EntryList entries_of_places(Arena *arena, const Proposal *proposal, bool is_learnt)
{
    const Surroundings *surroundings = &proposal->surroundings;
    StrList places = places_merge(arena, surroundings, proposal->places);
    EntryList list = {0};
    for (size_t i = 0; i < places.count; i++) {
        Str place = places.items[i];
        ProposedEntry entry = {"files.writable", pattern_for(arena, surroundings->host, place),
                               str_from(place_caution(arena, surroundings, place)),
                               was_denied_in(proposal, place)};
        Str start = str_concat(arena, place, STR("."));
        size_t first = i;
        while (i + 1 < places.count && str_has_prefix(places.items[i + 1], start) &&
               str_equal(path_parent(places.items[i + 1]), path_parent(place)))
            i++;
        entry.is_gone =
            is_learnt && i == first && file_link_status(arena, place).kind == FILE_MISSING;
        LIST_PUSH(arena, &list, entry);
        entry.text = str_concat(arena, entry.text, STR(".*"));
        if (i > first)
            LIST_PUSH(arena, &list, entry);
    }
    return list;
}

static int compare_entries(const void *left, const void *right)
{
    const ProposedEntry *first = left;
    const ProposedEntry *second = right;
    if (!first->caution.length != !second->caution.length)
        return first->caution.length ? 1 : -1;
    return str_compare(first->text, second->text);
}

static void write_entry(Buffer *out, const ProposedEntry *entry)
{
    Arena *arena = out->arena;
    buffer_format(out, "    %s- %s", entry->caution.length ? "# " : "",
                  yaml_quote(arena, entry->text).data);
    if (entry->caution.length)
        buffer_format(out, "  # SENSITIVE: %s", utf8_printable(arena, entry->caution).data);
    else if (entry->was_denied)
        buffer_add_c(out, "  # was denied");
    else if (entry->is_gone)
        buffer_add_c(out, "  # is gone, and may have another name next time");
    buffer_add_char(out, '\n');
}

void proposal_write(Buffer *out, const Proposal *proposal, bool is_learnt)
{
    Arena *arena = out->arena;
    EntryList all = entries_of_places(arena, proposal, is_learnt);
    FOR_EACH (const ProposedEntry, entry, proposal->settled)
        LIST_PUSH(arena, &all, *entry);
    if (all.count)
        qsort(all.items, all.count, sizeof(ProposedEntry), compare_entries);
    Str last_section = STR_EMPTY;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        Buffer items = {.arena = arena};
        FOR_EACH (const ProposedEntry, entry, all) {
            if (strcmp(entry->list, lists[i]) == 0)
                write_entry(&items, entry);
        }
        if (!items.length && !(is_learnt && strcmp(lists[i], "network.allow") == 0))
            continue;
        Str section;
        Str key;
        str_cut(str_from(lists[i]), ".", &section, &key);
        if (!str_equal(section, last_section))
            buffer_format(out, "%.*s:\n", STR_ARG(section));
        last_section = section;
        buffer_format(out, "  %.*s:%s\n%s", STR_ARG(key), items.length ? "" : " []",
                      buffer_text(&items).data);
    }
}
