/* The variables under `variables.hide` and `secrets`. They make no rules. */
#include "guard/policy/file/short_form.h"

#include "base/ascii.h"
#include "formats/glob.h"

enum { SECRET_LIMIT = 100 };

static bool is_in_pattern(char byte)
{
    return ascii_is_name(byte) || strchr("*?[]^", byte);
}

bool read_hidden_variables(Reader *reader, const ListKind *kind, const Member *list, ItemList items)
{
    (void)kind;
    (void)list;
    FOR_EACH (const Item, item, items) {
        if (!str_has_only(item->text, is_in_pattern) || !glob_is_valid(item->text))
            return reader_fail(
                reader, item->value,
                "write a variable's name or a pattern for names, without '$' or a value");
        LIST_PUSH(reader->arena, &reader->set->hidden_variables, item->text);
    }
    return true;
}

static bool read_secret_place(const Reader *reader, Item item, Url *place)
{
    if (reader->use->role == ROLE_PROJECT)
        return reader_fail(reader, item.value,
                           "a project's policy cannot name a secret's host; write [] here, and "
                           "the host in your own policy");
    if (!read_place(reader, item, place))
        return false;
    if (!place->scheme.length)
        place->scheme = STR("https");
    if (!str_is_one_of(place->scheme, "http https"))
        return reader_fail(reader, item.value, "a secret can be put only into HTTP and HTTPS");
    if (!place->port && str_is(place->scheme, "http"))
        place->port = url_default_port(place->scheme);
    Str domain = place->host;
    bool has_wildcard = str_take_prefix(&domain, "*.");
    if (str_contains(domain, "*") || (has_wildcard && !str_contains(domain, ".")))
        return reader_fail(reader, item.value,
                           "a secret's host can have a wildcard only as in \"*.example.com\"");
    return true;
}

static SecretEntry *entry_for(const Reader *reader, Str name)
{
    SecretEntryList *secrets = &reader->set->secrets;
    FOR_EACH (SecretEntry, entry, *secrets) {
        if (str_equal(entry->name, name))
            return entry;
    }
    LIST_PUSH(reader->arena, secrets, (SecretEntry){name});
    return &secrets->items[secrets->count - 1];
}

/* No message quotes what stands here, since people will paste the secret itself. */
static bool read_secret(const Reader *reader, const Member *secret)
{
    ItemList items;
    if (!secret->key.length || !str_has_only(secret->key, ascii_is_name))
        return fail_at(reader->arena, reader->error, secret->line, secret->column,
                       "a secret goes by its variable's exact name");
    if (secret->value->type != VALUE_ARRAY)
        return reader_fail(
            reader, secret->value,
            "a secret takes a list of hosts, as in [api.example.com], never its value");
    if (!read_items(reader, secret->value, STR("secrets"), &items))
        return false;
    SecretEntry *entry = entry_for(reader, secret->key);
    FOR_EACH (const Item, item, items) {
        Url place = {0};
        if (!read_secret_place(reader, *item, &place))
            return false;
        LIST_PUSH(reader->arena, &entry->places, place);
    }
    return true;
}

bool read_secrets(Reader *reader, const Value *section)
{
    if (section->type != VALUE_OBJECT)
        return reader_fail(reader, section,
                           "'secrets' must hold lines like NAME: [api.example.com]");
    if (reader->set->secrets.count + section->members.count > SECRET_LIMIT)
        return reader_fail(reader, section, "a policy can have at most %d secrets", SECRET_LIMIT);
    FOR_EACH (const Member, secret, section->members) {
        if (!read_secret(reader, secret))
            return false;
    }
    return true;
}
