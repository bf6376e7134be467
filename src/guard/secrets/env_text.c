#include "guard/secrets/env_text.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "guard/secrets/stand_in.h"

static bool is_in_variable(char byte)
{
    return ascii_is_identifier(byte) && !ascii_is_lower(byte);
}

static bool is_reference(const DotenvEntry *entry)
{
    Str rest = entry->value;
    bool is_variable =
        str_take_prefix(&rest, "$") && str_take_while(&rest, is_in_variable).length && !rest.length;
    return !entry->is_literal && (is_variable || str_contains_any(entry->value, "${ $("));
}

/* Some loader would go on past where our reader stops. */
static bool is_unbounded(const DotenvEntry *entry)
{
    Str value = entry->value;
    if (entry->is_quoted)
        return false;
    return strchr("\"'`", value.data[0]) || str_ends_with(value, "\\") ||
           (str_contains(value, "-----BEGIN") && !str_contains(value, "-----END")) ||
           (value.data[0] == '{' && !str_ends_with(value, "}")) ||
           (value.data[0] == '[' && !str_ends_with(value, "]"));
}

/* As python-dotenv and a shell agree on it, and with their line breaks. */
static Str real_value(Arena *arena, const DotenvEntry *entry)
{
    Str value = entry->value;
    if (!entry->is_quoted || value.data[-1] != '"')
        return value;
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < value.length; i++) {
        char next = str_at(value, i + 1);
        bool is_escape = value.data[i] == '\\' && next && strchr("\"\\$n", next);
        i += is_escape;
        buffer_add_char(&out, is_escape && next == 'n' ? '\n' : value.data[i]);
    }
    return buffer_text(&out);
}

MaskedText env_text_mask(Arena *arena, Vault *vault, bool keeps, StrList placeholders, Str text)
{
    Dotenv dotenv = dotenv_parse(arena, text);
    MaskedText masked = {0};
    Buffer out = {.arena = arena};
    size_t copied = 0;
    FOR_EACH (const DotenvEntry, entry, dotenv.entries) {
        const SecretEntry *secret = vault_find_secret(vault, entry->key);
        if (!secret || !entry->value.length || str_list_contains(placeholders, entry->value))
            continue;
        if (is_reference(entry)) {
            masked.reference_line = entry->line;
            continue;
        }
        if (is_unbounded(entry))
            return (MaskedText){.unclear_line = entry->line};
        Str value = real_value(arena, entry);
        if (is_stand_in(arena, secret->name, value))
            continue;
        size_t start = (size_t)(entry->value.data - text.data);
        buffer_add(&out, str_slice(text, copied, start));
        buffer_add(&out, keeps ? vault_keep(vault, arena, secret, value)
                               : stand_in_for(arena, secret->name, value, 0));
        copied = start + entry->value.length;
    }
    buffer_add(&out, str_skip(text, copied));
    masked.text = vault_disguise(vault, arena, buffer_text(&out), PROJECTS_TEXT);
    return masked;
}
