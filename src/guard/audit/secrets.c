#include "guard/audit/secrets.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "formats/dotenv.h"
#include "formats/url.h"
#include "guard/audit/word.h"
#include "platform/file.h"

/* A shorter value, such as "true", would be removed from innocent text. */
enum { SHORTEST_KNOWN_VALUE = 8, SHORTEST_TOKEN_BODY = 12 };

static bool ends_with_ignoring_case(Str text, const char *ending)
{
    size_t length = strlen(ending);
    return text.length >= length && ascii_lower(text.data[text.length - 1]) == ending[length - 1] &&
           str_equal_ignoring_case(str_skip(text, text.length - length), str_from(ending));
}

/* Whether a new word starts at `index` of snake_case, kebab-case or camelCase. */
static bool starts_word(Str name, size_t index)
{
    return index == 0 || !ascii_is_letter(name.data[index - 1]) ||
           (ascii_is_lower(name.data[index - 1]) && ascii_is_upper(name.data[index]));
}

bool secret_has_name(Str name)
{
    /* The ending decides: TOKEN_FILE and secret_name only say where a secret is. */
    static const char *const endings[] = {
        "token",      "secret",      "password", "passwd",    "passphrase",    "apikey",
        "credential", "credentials", "cookie",   "signature", "authorization", "secretkey",
        "accesskey",  "privatekey",  "key_base", "sessionid", "_pwd",          "passcode",
        "storepass",  "keypass",     "sshpass",  "authkey",
    };
    static const char *const last_words[] = {"auth", "pass", "jwt", "pat", "dsn",
                                             "otp",  "pw",   "psk", "pin", "creds"};

    while (name.length && (ascii_is_digit(name.data[name.length - 1]) || str_ends_with(name, "_")))
        name.length--;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (ends_with_ignoring_case(name, endings[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(last_words); i++)
        if (ends_with_ignoring_case(name, last_words[i]) &&
            starts_word(name, name.length - strlen(last_words[i])))
            return true;
    /* PWD and OLDPWD are the shell's folders. */
    if (ends_with_ignoring_case(name, "pwd"))
        return !str_is_one_of(name, "PWD OLDPWD");
    /* Alone, "key" is usually a map's key. */
    return name.length > 3 && ends_with_ignoring_case(name, "key") &&
           starts_word(name, name.length - 3);
}

static bool has_part_ignoring_case(Str text, const char *part)
{
    for (size_t at = 0, length = strlen(part); at + length <= text.length; at++) {
        if (ascii_lower(text.data[at]) == part[0] &&
            str_equal_ignoring_case(str_slice(text, at, at + length), str_from(part)))
            return true;
    }
    return false;
}

static bool is_telling(Str part, bool is_first)
{
    static const char *const stems[] = {"passw",      "passphrase", "secret",  "crypt",
                                        "credential", "authori",    "authenti"};
    static const char *const endings[] = {"pass", "token", "key", "auth", "login",
                                          "pwd",  "pw",    "psk", "vault"};
    if (str_is_one_of_any_case(
            part,
            "bearer cred creds hmac identified jwt keychain keygen keyring "
            "keystore keytool kinit logon netrc otp pin secure securestring signin totp unlock unseal"))
        return true;
    /* Alone, these are a map's and a model's. */
    if (str_is_one_of_any_case(part, "keys tokens"))
        return !is_first;
    if (str_equal_ignoring_case(str_slice(part, 0, 2), STR("pw")))
        return !str_is_one_of_any_case(part, "pwa pwsh");
    if (str_equal_ignoring_case(str_slice(part, 0, 4), STR("pass")))
        return !str_is_one_of_any_case(
            part, "passed passenger passes passing passive passport passthrough");
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        if (has_part_ignoring_case(part, stems[i]))
            return true;
    }
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (ends_with_ignoring_case(part, endings[i]))
            return !str_is_one_of_any_case(part,
                                           "bypass compass monkey hotkey pubkey turkey oldpwd");
    }
    return false;
}

bool secret_is_mentioned(Str text)
{
    bool is_first = true;
    for (Str part; word_next_part(&text, &part);
         is_first = str_is_one_of_any_case(part, "max num")) {
        if (part.length > 1 && is_telling(part, is_first))
            return true;
    }
    return false;
}

bool secret_has_query_name(Str name)
{
    return secret_has_name(name) || str_is_one_of(name, "key sig code session appid");
}

bool secret_has_header_name(Str name)
{
    return !str_is_one_of_any_case(name, "accept accept-encoding accept-language connection "
                                         "content-length content-type host range "
                                         "transfer-encoding upgrade user-agent");
}

size_t secret_prefix_length(Str word)
{
    static const char *const prefixes[] = {
        "sk-",  "sk_live_", "sk_test_", "rk_live_", "whsec_", "ghp_",  "gho_",   "ghu_",
        "ghs_", "ghr_",     "glpat-",   "xoxb-",    "xoxp-",  "xoxa-", "xapp-",  "github_pat_",
        "AKIA", "ASIA",     "AIza",     "ya29.",    "eyJ",    "npm_",  "pypi-A", "hf_",
        "sg_",  "xai-",     "gsk_",     "dop_v1_",  "shpat_", "SG.",   "hvs.",   "dckr_pat_",
    };
    if (word.length <= SHORTEST_TOKEN_BODY)
        return 0;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        Str body = word;
        if (word.data[0] != prefixes[i][0] || !str_take_prefix(&body, prefixes[i]) ||
            body.length < SHORTEST_TOKEN_BODY)
            continue;
        /* Names such as npm_config_prefix start alike, but are made of short lower-case words. */
        for (size_t j = 0, run = 0; j < body.length; j++) {
            run = ascii_is_alphanumeric(body.data[j]) ? run + 1 : 0;
            if (ascii_is_digit(body.data[j]) || ascii_is_upper(body.data[j]) ||
                run > SHORTEST_TOKEN_BODY)
                return word.length - body.length;
        }
    }
    return 0;
}

bool secret_has_shape(Str word)
{
    return secret_prefix_length(word) > 0;
}

/* A key in base64 may start with a slash too, but not with a folder of this machine. */
static bool is_path(Arena *arena, Str value)
{
    Str below;
    Str top;
    return str_starts_with(value, "/") && str_cut(str_skip(value, 1), "/", &top, &below) &&
           top.length && file_is_folder(arena, str_slice(value, 0, top.length + 1));
}

static void add_variable(Arena *arena, Secrets *secrets, Str name, Str value)
{
    if (secret_has_name(name) && value.length >= SHORTEST_KNOWN_VALUE && !is_path(arena, value))
        str_list_add_once(arena, &secrets->values, value);
}

Secrets secrets_from_environment(Arena *arena, const Environment *environment)
{
    Secrets secrets = {.recent = ARENA_NEW(arena, RecentSecrets)};
    FOR_EACH (const Str, entry, environment->entries) {
        Str name;
        Str value;
        str_cut(*entry, "=", &name, &value);
        add_variable(arena, &secrets, name, value);
    }
    return secrets;
}

/* Without a digit it is mostly a word, as in POSTGRES_PASSWORD=postgres, which the log needs. */
void secrets_add_dotenv(Arena *arena, Secrets *secrets, Str text)
{
    Dotenv dotenv = dotenv_parse(arena, text);
    FOR_EACH (const DotenvEntry, entry, dotenv.entries) {
        if (str_has_some(entry->value, ascii_is_digit))
            add_variable(arena, secrets, entry->key, entry->value);
    }
}

/* How much of the start of `text` spells `secret`, or 0. Encoders differ in which bytes they
 * escape. */
static size_t encoded_length(Str text, Str secret)
{
    size_t at = 0;
    for (size_t i = 0; i < secret.length; i++) {
        uint8_t wanted = (uint8_t)secret.data[i];
        char byte = str_at(text, at);
        if (url_escaped_byte(text, at) == wanted)
            at += 3;
        else if (byte == secret.data[i] || (byte == '+' && wanted == ' '))
            at++;
        else
            return 0;
    }
    return at;
}

static Str replace_encoded(Arena *arena, Str text, Str secret, Str replacement)
{
    Buffer out = {.arena = arena};
    size_t copied = 0;
    for (size_t at = 0; at < text.length; at++) {
        size_t length = at < copied ? 0 : encoded_length(str_skip(text, at), secret);
        if (length) {
            buffer_add(&out, str_slice(text, copied, at));
            buffer_add(&out, replacement);
            copied = at + length;
        }
    }
    return copied ? str_concat(arena, buffer_text(&out), str_skip(text, copied)) : text;
}

static Str replace_pieces(Arena *arena, Str text, const Map *pieces, Str replacement)
{
    Buffer out = {.arena = arena};
    Str lower = str_lower(arena, text);
    for (size_t at = 0; at < text.length;) {
        Str rest = str_skip(lower, at);
        Str run = str_take_while(&rest, ascii_is_alphanumeric);
        size_t length = run.length;
        if (!length)
            length = url_escaped_byte(text, at) < 0 ? 1 : 3;
        buffer_add(&out, run.length && map_get(pieces, run) ? replacement
                                                            : str_slice(text, at, at + length));
        at += length;
    }
    return buffer_text(&out);
}

Str secrets_replace(Arena *arena, const Secrets *secrets, Str text, Str replacement)
{
    bool may_be_encoded = str_contains(text, "%") || str_contains(text, "+");
    FOR_EACH (const Str, secret, secrets ? secrets->values : (StrList){0}) {
        if (str_find(text, *secret) != STR_NOT_FOUND)
            text = str_replace(arena, text, str_to_c(arena, *secret), replacement);
        if (may_be_encoded)
            text = replace_encoded(arena, text, *secret, replacement);
    }
    return secrets && secrets->pieces.root
               ? replace_pieces(arena, text, &secrets->pieces, replacement)
               : text;
}
