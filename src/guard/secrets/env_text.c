#include "guard/secrets/env_text.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "guard/secrets/stand_in.h"

/* Of secrets' names in one text. Each may have the rest of a line read. */
enum { MENTION_LIMIT = 1000 };

/* A password may have a `$` in it too, but hardly in one of these ways. */
static bool is_reference(const DotenvEntry *entry)
{
    Str value = entry->value;
    Str rest = value;
    if (entry->is_quoted && value.data[-1] != '"')
        return value.data[-1] == '`' && str_contains(value, " ");
    if (str_cut(value, "${", NULL, &rest) &&
        str_take_while(&rest, dotenv_is_conventional_byte).length)
        return str_contains(rest, "}");
    rest = value;
    return (str_starts_with(value, "$(") && str_ends_with(value, ")")) ||
           (str_take_prefix(&rest, "$") &&
            str_take_while(&rest, dotenv_is_conventional_byte).length && !rest.length);
}

/* What loaders differ on stays outside the stand-in where it can, so each reads it as it would. */
static Str secret_part(const DotenvEntry *entry)
{
    Str value = entry->value;
    Str rest = value;
    Str before;
    if (!entry->is_literal && str_take_prefix(&rest, "${") &&
        str_take_while(&rest, dotenv_is_conventional_byte).length &&
        (str_take_prefix(&rest, ":-") || str_take_prefix(&rest, ":=")) &&
        str_take_suffix(&rest, "}"))
        return rest;
    if (entry->is_quoted)
        return value;
    if (str_cut(value, " ", &before, &rest) &&
        (str_ends_with(before, ";") ||
         (str_take_while(&rest, dotenv_is_conventional_byte).length && str_at(rest, 0) == '=')))
        value = before;
    str_take_suffix(&value, ";");
    if (str_cut(value, "#", &before, &rest) && dotenv_has_generated_text(before) &&
        !looks_like_key(rest))
        value = before;
    return value;
}

static bool is_disputed(const DotenvEntry *entry)
{
    if (entry->is_literal)
        return str_contains(entry->value, "\\'");
    return str_contains_any(entry->value, entry->is_quoted ? "$ `" : "$ ` \\ # ;");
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
        bool is_escape = value.data[i] == '\\' && ascii_is_among(next, "\"\\$n");
        i += is_escape;
        buffer_add_char(&out, is_escape && next == 'n' ? '\n' : value.data[i]);
    }
    return buffer_text(&out);
}

typedef struct Scan {
    Arena *arena;
    const Masking *masking;
    Str text;
    size_t copied;
    Buffer out;
    MaskedText result;

    Str lead; /* what stands before the name on its line */
    int line;
    int mentions;
} Scan;

static void note(Scan *scan, const char *cause)
{
    LIST_PUSH(scan->arena, &scan->result.notes,
              (Error){.line = scan->line, .cause = str_from(cause)});
}

static void replace(Scan *scan, Str value, Str stand_in)
{
    size_t start = (size_t)(value.data - scan->text.data);
    buffer_add(&scan->out, str_slice(scan->text, scan->copied, start));
    buffer_add(&scan->out, stand_in);
    scan->copied = start + value.length;
}

/* A key that is commented out is often the one for production. It is sent nowhere. */
static void mask_in_comment(Scan *scan, const SecretEntry *secret, Str rest)
{
    str_take_while(&rest, ascii_is_blank);
    if (!str_take_prefix(&rest, "\""))
        str_take_prefix(&rest, "'");
    Str value = str_take_until(&rest, ascii_is_space);
    if (!str_take_suffix(&value, "\""))
        str_take_suffix(&value, "'");
    if (looks_like_key(value) && !is_stand_in(scan->arena, secret->name, value))
        replace(scan, value, stand_in_for(scan->arena, secret->name, value, STAND_IN_VARIANTS));
}

static void mask_value(Scan *scan, const SecretEntry *secret, Str rest)
{
    Arena *arena = scan->arena;
    const Masking *masking = scan->masking;
    DotenvEntry entry = {0};
    if (!dotenv_parse_value(rest, &entry)) {
        scan->result.is_unclear = true;
        note(scan, "where this secret ends is unclear, so a confined run cannot read the file; put "
                   "the value in quotes");
        return;
    }
    if (vault_is_placeholder(masking->vault, entry.value))
        return;
    entry.value = secret_part(&entry);
    if (!entry.value.length || (masking->only_keys && !looks_like_key(entry.value)))
        return;
    if (is_reference(&entry)) {
        note(scan, "this secret takes its value from elsewhere, which is not masked");
        return;
    }
    Str value = real_value(arena, &entry);
    if (is_stand_in(arena, secret->name, value))
        return;
    if (is_disputed(&entry))
        note(scan, "loaders read this secret in different ways, and its hosts get it as it is "
                   "written; put it in single quotes");
    replace(scan, entry.value,
            masking->keeps ? vault_keep(masking->vault, arena, secret, value, masking->place)
                           : stand_in_for(arena, secret->name, value, 0));
}

/* `rest` follows the name. NAME: VALUE counts only at the start of a line, as prose has it too. */
static void visit_name(Scan *scan, const SecretEntry *secret, Str rest)
{
    if (++scan->mentions > MENTION_LIMIT) {
        scan->result.is_unclear = true;
        note(scan, "it names secrets over 1,000 times, so a confined run cannot read it");
        return;
    }
    Str lead = scan->lead;
    Str fallback;
    if (str_ends_with(lead, "${") && (str_starts_with(rest, ":=") || str_starts_with(rest, ":-")) &&
        str_cut(str_skip(rest, 2), "}", &fallback, NULL) && looks_like_key(fallback))
        mask_value(scan, secret, fallback);
    bool is_first = !str_trim(lead).length;
    bool is_quoted = (str_ends_with(lead, "'") && str_take_prefix(&rest, "'")) ||
                     (str_ends_with(lead, "\"") && str_take_prefix(&rest, "\""));
    str_take_while(&rest, ascii_is_blank);
    if ((!is_first && !is_quoted && !strchr(" \t#;", lead.data[lead.length - 1])) ||
        !(str_take_prefix(&rest, "=") || (is_first && str_take_prefix(&rest, ": "))))
        return;
    if (str_starts_with(str_trim(lead), "#") || str_contains(lead, " #"))
        mask_in_comment(scan, secret, rest);
    else
        mask_value(scan, secret, rest);
}

MaskedText env_text_mask(Arena *arena, const Masking *masking, Str text)
{
    Scan scan = {arena, masking, text, .out = {.arena = arena}, .line = 1};
    for (Str rest = text; rest.length && !scan.result.is_unclear; scan.line++) {
        Str line = dotenv_take_line(&rest);
        for (Str words = line, name; str_next_run(&words, ascii_is_name, &name);) {
            const SecretEntry *secret = vault_find_secret(masking->vault, name);
            size_t at = (size_t)(name.data - text.data);
            scan.lead = (Str){line.data, (size_t)(name.data - line.data)};
            if (secret && at >= scan.copied && !scan.result.is_unclear)
                visit_name(&scan, secret, str_skip(text, at + name.length));
        }
    }
    buffer_add(&scan.out, str_skip(text, scan.copied));
    if (!scan.result.is_unclear)
        scan.result.text =
            vault_disguise(masking->vault, arena, buffer_text(&scan.out), PROJECTS_TEXT);
    return scan.result;
}
