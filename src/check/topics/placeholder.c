#include "check/topics/placeholder.h"

#include "base/ascii.h"
#include "base/buffer.h"

/* Longer values are keys and certificates, in which any few letters can turn up by chance. */
enum { LONGEST_PLACEHOLDER = 256, FEWEST_CROSSES = 3 };

/* Each is matched as whole words, with or without separators: "change-me", "CHANGEME". */
static const char phrases[] =
    "changeme changethis changeinproduction pleasechange replaceme replacethis replacewith "
    "fillme fillmein fillthisin placeholder tobechanged tobefilled tobereplaced keyhere "
    "secrethere tokenhere passwordhere idhere urlhere valuehere goeshere";

/* Whole values. In lower case "todo" could be the name of the database. */
static const char markers[] = "TODO TBD FIXME REPLACE REQUIRED ... ???";

/* What follows "your" in a placeholder, as opposed to a sentence. */
static const char *const nouns[] = {"access",   "account", "api",    "app",   "bucket", "client",
                                    "database", "db",      "domain", "email", "host",   "key",
                                    "pass",     "project", "secret", "token", "user"};

/* The last word of a variable's name. */
static const char secret_words[] =
    "apikey auth credential credentials dsn key keys pass passphrase passwd password pat pgpassword pw pwd salt secret secrets token";
static const char address_words[] = "dsn endpoint host uri url";

/* What development setups use for passwords, alone or joined. */
static const char guessable_words[] =
    "0 1 123 1234 12345 123456 12345678 admin app db default demo dev development dummy example "
    "fake false guest insecure key local mariadb minio minioadmin mongo my mysql no none not null "
    "pass password postgres redis root sample secret super supersecret test testing token true user";

static bool is_cross(char byte)
{
    return byte == 'x';
}

static bool is_star(char byte)
{
    return byte == '*';
}

static StrList split_words(Arena *arena, Str text)
{
    StrList words = {0};
    for (Str word; str_next_run(&text, ascii_is_alphanumeric, &word);)
        LIST_PUSH(arena, &words, word);
    return words;
}

static bool starts_phrase(Arena *arena, StrList words, size_t first)
{
    enum { LONGEST_PHRASE_WORDS = 3 };
    Buffer joined = {.arena = arena};
    for (size_t index = first; index < words.count && index < first + LONGEST_PHRASE_WORDS;
         index++) {
        buffer_add(&joined, words.items[index]);
        Str phrase = buffer_text(&joined);
        while (phrase.length && ascii_is_digit(phrase.data[phrase.length - 1]))
            phrase.length--;
        if (phrase.length && str_is_one_of(phrase, phrases))
            return true;
    }
    return false;
}

static bool starts_with_noun(Str word)
{
    for (size_t index = 0; index < COUNT_OF(nouns); index++)
        if (str_starts_with(word, nouns[index]))
            return true;
    return false;
}

/* "your-stripe-key" and "yourpassword", but not "Your order is on its way". */
static bool addresses_reader(StrList words, size_t index, bool is_prose)
{
    Str word = words.items[index];
    if (!str_take_prefix(&word, "your"))
        return false;
    if (word.length)
        return starts_with_noun(word);
    enum { LONGEST_PROSE_WORDS = 4 };
    return index + 1 < words.count &&
           (!is_prose ||
            (words.count <= LONGEST_PROSE_WORDS && starts_with_noun(words.items[words.count - 1])));
}

static bool is_crossed_out(Str word)
{
    return str_take_while(&word, is_cross).length >= FEWEST_CROSSES && !word.length;
}

/* "<token>" and "user:[PASSWORD]@host", but not "Shop <shop@example.com>", markup or a list. */
static bool has_blank_to_fill(Str value)
{
    Str before, inside, after;
    if (str_cut(value, "<", &before, &inside) && str_cut(inside, ">", &inside, &after))
        return ascii_is_letter(str_at(inside, 0)) && !str_contains(inside, "@") &&
               !str_ends_with(before, "?") && !str_ends_with(before, "?P") &&
               !str_contains(after, "</") && (!before.length || !str_contains(value, " "));
    return str_contains_any(value, ":[PASSWORD] :[password] :{password} :{PASSWORD} :***");
}

bool is_starred_out(Str value)
{
    return str_take_while(&value, is_star).length >= FEWEST_CROSSES && !value.length;
}

/* "{random-string}", which is neither JSON nor a reference. */
static bool is_braced_word(Str value)
{
    return str_take_prefix(&value, "{") && str_take_while(&value, ascii_is_name).length &&
           str_is(value, "}");
}

bool is_placeholder(Arena *arena, Str name, Str value)
{
    if (!value.length || value.length > LONGEST_PLACEHOLDER || str_contains(name, "PLACEHOLDER"))
        return false;
    if (str_is_one_of(value, markers) || str_ends_with(value, "***") || has_blank_to_fill(value) ||
        (is_braced_word(value) && is_name_of_secret(arena, name)) || str_ends_with(value, "-...") ||
        str_ends_with(value, "_..."))
        return true;
    /* Placeholder image services have the word in their address. */
    Str text = str_replace(arena, str_lower(arena, value), "placeholder.", STR_EMPTY);
    StrList words = split_words(arena, text);
    bool is_prose = str_contains(text, " ");
    for (size_t index = 0; index < words.count; index++)
        if (starts_phrase(arena, words, index) || addresses_reader(words, index, is_prose) ||
            is_crossed_out(words.items[index]))
            return true;
    return false;
}

static bool ends_in_word(Arena *arena, Str name, const char *words)
{
    StrList parts = split_words(arena, name);
    return parts.count && str_is_one_of_any_case(parts.items[parts.count - 1], words);
}

bool is_name_of_secret(Arena *arena, Str name)
{
    return ends_in_word(arena, name, secret_words) || str_ends_with(name, "SECRET_KEY_BASE");
}

bool is_name_of_address(Arena *arena, Str name)
{
    return ends_in_word(arena, name, address_words);
}

static bool is_guessable(Arena *arena, Str secret)
{
    if (is_placeholder(arena, STR_EMPTY, secret) ||
        (str_starts_with(secret, "${") && str_ends_with(secret, "}") && !str_contains(secret, "-")))
        return true;
    StrList words = split_words(arena, secret);
    FOR_EACH (const Str, word, words)
        if (!str_is_one_of_any_case(*word, guessable_words))
            return false;
    return words.count || !secret.length;
}

/* What stands between the user's name and the host in a URL. */
static Str password_in(Str value)
{
    size_t at_sign = str_find_last_char(value, '@');
    Str password = STR_EMPTY;
    if (at_sign != STR_NOT_FOUND && str_cut(str_slice(value, 0, at_sign), "://", NULL, &password))
        str_cut(password, ":", NULL, &password);
    return password;
}

static bool is_default(Arena *arena, const DotenvEntry *entry)
{
    Str name = str_lower(arena, entry->key);
    Str value = str_lower(arena, entry->value);
    bool is_secret = is_name_of_secret(arena, name) || str_contains(name, "secret") ||
                     str_contains(name, "password") || str_contains(value, "password=") ||
                     str_contains(value, "token=") || str_contains(value, "key=");
    return !entry->is_doubtful &&
           is_guessable(arena, is_secret ? entry->value : password_in(entry->value));
}

static bool are_defaults(Arena *arena, Str text)
{
    Dotenv dotenv = dotenv_parse(arena, text);
    FOR_EACH (const DotenvEntry, entry, dotenv.entries)
        if (!is_default(arena, entry))
            return false;
    return true;
}

bool holds_only_defaults(Arena *arena, const EnvFile *file)
{
    if (!file->is_read || dotenv_has_generated_text(file->text) || !are_defaults(arena, file->text))
        return false;
    for (Str rest = file->text, line; str_next_line(&rest, &line);) {
        line = str_trim(line);
        if (str_take_prefix(&line, "#") && str_contains(line, "=") && !are_defaults(arena, line))
            return false;
    }
    return true;
}
