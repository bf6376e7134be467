#include "guard/audit/plain_words.h"

#include "base/ascii.h"
#include "guard/audit/secrets.h"
#include "guard/audit/word.h"

enum {
    LONGEST_COMMON_WORD = 16,
    LONGEST_SMALL_NUMBER = 3,
    SHORTEST_ODD_RUN = 6,
    SHORTEST_RANDOM_RUN = 8,
    BYTES_PER_RANDOM_CHANGE = 4,
    LONGEST_ANY_ENDING = 3,
    LONGEST_SWITCHES = 5,
    LONGEST_BARE_FLAG = 7,
};

/* By first letter. */
static const char *const common_words[] = {
    "access account acl activate add admin agent alias all alter always and api app apply approve "
    "apps as ascii auth authenticate authentication authorization auto aes256 amd64 arm64 argon2",
    "backup base64 bash basic batch bcrypt bearer begin bin branch bucket build by",
    "ca cache call cat cert certificate change check ci clean clear cli client clone close cloud "
    "cluster code command commit compose config configure connect connection container context "
    "copy cp create credential credentials creds curl",
    "data database db debug decode decrypt default delete deploy deployment describe dev "
    "development device diff disable do docker done down download dump",
    "echo ecdsa ed25519 edit else email enable enc encode encrypt encrypted env environment error "
    "exec exists exit export",
    "false fetch fi field file files flow for force form format from function",
    "gen generate generic get git github global grant group",
    "hash head header help hex host hs256 http https",
    "id identified identity if import in index info init input insert inspect install instance "
    "into is issue item",
    "job join json jwt",
    "key keychain keyring keys keyvault kv",
    "latest ldap link lint list load local localhost lock log login logout logs lookup ls",
    "machine main manager master merge migrate mode modify mount mysql",
    "name namespace network new no node none not npm null",
    "oauth oauth2 of off oidc on only open operator or org origin output",
    "page parameter pass passin passout passphrase passwd password patch pbkdf2 pem ping pkcs12 pkcs8 plain pod "
    "pods policy port post postgres preview print printf private privileges prod production profile "
    "project pubkey public publish pull push put python python3",
    "query quit",
    "read redis refresh region register registry release reload remote remove renew replace repo "
    "req request required reset restart restore revoke rm role root rotate rs256 rsa run",
    "save scan scope search secret secrets secure securestring security select send server service "
    "session set settings setup sh sha256 sha512 show sign source sql ssh ssl stack staging start "
    "status stdin stop store string sudo switch sync system",
    "table tag tee test tests text then tls to token tokens tool true type",
    "uninstall unittest unlock unseal unset up update upgrade upload url use user username users utf8 utf-8",
    "validate value values variable variables vault verify version versions view vpn",
    "web where whoami wifi with workspace write",
    "x509 xml",
    "yaml yes",
    "zip",
};

#define COMMON_NUMBERS "1433 2048 3000 3306 4096 5432 6379 6380 8000 8080 8443 27017"
#define LONG_ENDINGS                                                                            \
    "cloud conf config example html internal invalid java json jsonl keychain keystore keytab " \
    "local localhost lock nupkg ovpn pkcs properties service sock sqlite test tfvars toml xlsx yaml"

bool word_is_common(Str word)
{
    Str rest = word;
    size_t digits = str_take_while(&rest, ascii_is_digit).length;
    /* Lines for sed, as in 1,40p. */
    if (digits && str_take_prefix(&rest, ","))
        return str_take_while(&rest, ascii_is_digit).length && str_is(rest, "p");
    if (digits)
        return (digits <= LONGEST_SMALL_NUMBER && rest.length <= 1) ||
               str_is_one_of(word, COMMON_NUMBERS);
    if (!ascii_is_letter(str_at(word, 0)))
        return word.length <= 2;
    return word.length <= LONGEST_COMMON_WORD &&
           str_is_one_of_any_case(word, common_words[ascii_lower(word.data[0]) - 'a']);
}

bool word_is_name(Str word)
{
    for (size_t i = 0; i < word.length; i++) {
        if (!ascii_is_letter(word.data[i]) && !ascii_is_among(word.data[i], "_-.:"))
            return false;
    }
    return word.length > 0;
}

bool word_is_compound(Str word)
{
    if (!word_is_name(word))
        return false;
    for (Str part; word_next_part(&word, &part);) {
        if (!word_is_common(part))
            return false;
    }
    return true;
}

static bool is_constant_byte(char byte)
{
    return ascii_is_upper(byte) || ascii_is_digit(byte) || byte == '_';
}

bool word_is_constant(Str word)
{
    Str rest = word;
    str_take_while(&rest, is_constant_byte);
    return !rest.length && str_contains(word, "_") && !word_is_odd(word);
}

static bool is_path_byte(char byte)
{
    return ascii_is_name(byte) || ascii_is_among(byte, "/\\*~:@");
}

static bool is_path_text(Str word)
{
    str_take_while(&word, is_path_byte);
    return !word.length;
}

bool word_is_reference(Str word)
{
    Str rest = word;
    if (str_take_prefix(&rest, "$env:") || str_take_prefix(&rest, "${") ||
        str_take_prefix(&rest, "$")) {
        Str name = str_take_while(&rest, ascii_is_identifier);
        str_take_prefix(&rest, "}");
        return name.length && !word_is_odd(name) &&
               (!rest.length || (rest.data[0] == '/' && is_path_text(rest)));
    }
    if (!str_take_prefix(&rest, "file://"))
        str_take_prefix(&rest, "@");
    if (!is_path_text(rest))
        return false;
    if (rest.length < word.length && word_is_place(rest))
        return true;
    if (str_starts_with(rest, "./") || str_starts_with(rest, "../") ||
        str_starts_with(rest, "~/") || str_starts_with(rest, ".\\") ||
        str_starts_with(str_skip(rest, 1), ":\\"))
        return true;
    /* A key in base64 may start with a slash too. */
    if (!str_take_prefix(&rest, "/"))
        return false;
    if (ascii_is_upper(str_at(rest, 0)))
        rest = str_skip(rest, 1);
    return str_take_while(&rest, ascii_is_lower).length > 1 &&
           (!rest.length || ascii_is_among(rest.data[0], "/-_."));
}

static bool is_address_byte(char byte)
{
    return ascii_is_digit(byte) || ascii_is_among(byte, ".:/");
}

static bool has_random_run(Str word)
{
    for (Str run; str_next_run(&word, ascii_is_alphanumeric, &run);) {
        if (word_is_random(run))
            return true;
    }
    return false;
}

bool word_is_place(Str word)
{
    if (!is_path_text(word) || has_random_run(word))
        return false;
    Str rest = str_skip(word, str_find_char(word, '@') + 1);
    if (str_take_while(&rest, is_address_byte).length && !rest.length)
        return str_find_char(word, '.') < str_find_last_char(word, '.') &&
               str_find_char(word, ':') >= str_find_char(word, '@') + 1;
    /* What follows a colon is a port, a tag or a path, or else it may be a password. */
    Str after;
    if (str_cut(word, ":", &word, &after)) {
        Str port = str_take_while(&after, ascii_is_digit);
        bool is_port = port.length && port.length < SHORTEST_ODD_RUN;
        if (is_port && (!after.length || after.data[0] == '/'))
            return word_is_common(port) || word_is_common(word) || word_is_place(word);
        if (after.length && !word_is_common(after) && !word_is_reference(after))
            return false;
    }
    size_t dot = str_find_last_char(word, '.');
    Str ending = dot == STR_NOT_FOUND ? STR_EMPTY : str_skip(word, dot + 1);
    if (ascii_is_lower(str_at(ending, 0)) && (ending.length <= LONGEST_ANY_ENDING || dot == 0 ||
                                              str_is_one_of_any_case(ending, LONG_ENDINGS)))
        return true;
    return str_contains(word, "/") && !ascii_is_upper(word.data[0]) && !word_is_odd(word);
}

static bool is_label_byte(char byte)
{
    return ascii_is_name(byte) || ascii_is_among(byte, "/@");
}

bool word_is_label(Str word)
{
    Str rest = word;
    str_take_while(&rest, is_label_byte);
    return !rest.length && !has_random_run(word);
}

bool word_is_format(Str word)
{
    while (str_take_prefix(&word, "%s") || str_take_prefix(&word, "\\n") ||
           str_take_prefix(&word, ":"))
        continue;
    return !word.length;
}

bool word_is_harmless_header(Str word)
{
    Str name;
    return str_cut(word, ": ", &name, &word) &&
           (!secret_has_header_name(name) || str_is(word, REDACTED));
}

static Str last_part(Str name)
{
    Str last = STR_EMPTY;
    for (Str part; word_next_part(&name, &part);)
        last = part;
    return last;
}

bool word_takes_name(Str name)
{
    if (name.length == 2 && name.data[0] == '-')
        return ascii_is_among(name.data[1], "uUhnoRg");
    /* Vault's secret ID is a secret. */
    if (str_is_one_of_any_case(last_part(name), "id"))
        return !secret_is_mentioned(name);
    return str_is_one_of_any_case(
        last_part(name),
        "account address alias algorithm app bucket cluster context database db dbname dir "
        "domain email env environment file filter format group host hostname image in issuer "
        "label length location method mode name namespace org out output path port profile "
        "project provider region registry repo repository role scope scopes selector server "
        "service size source stack tag target tenant title ttl type url user username vault "
        "version zone");
}

bool word_takes_value(Str name)
{
    if (name.length == 2 && name.data[0] == '-')
        return ascii_is_among(name.data[1], "pP");
    return str_is_one_of_any_case(last_part(name), "value values val new plaintext params");
}

bool word_takes_program(Str name)
{
    return str_is_one_of(name, "-c -lc -e -Q") ||
           str_is_one_of_any_case(last_part(name), "command commands cmd eval execute script sql");
}

bool word_takes_message(Str name)
{
    return str_is_one_of_any_case(last_part(name), "message description comment reason");
}

bool word_is_flag(Str word)
{
    if (!str_starts_with(word, "-") || word.length <= 2)
        return str_starts_with(word, "-");
    if (word.data[1] == '-')
        return word_is_label(word) && !word_is_odd(word);
    Str name = str_skip(word, 1);
    if (word_is_common(name) || (word_is_name(name) && name.length <= LONGEST_SWITCHES))
        return true;
    /* PowerShell's -AsPlainText, or Go's -api-key. After -p it is more likely a glued password. */
    if (word_is_compound(name) || secret_has_name(word) || word_takes_name(word))
        return !word_is_odd(name) && (name.data[0] != 'p' || word_is_compound(name));
    if (!word_is_label(name) || word_is_odd(name) || ascii_lower(name.data[0]) == 'p')
        return false;
    /* One long word, or one after a single letter, may be a value that is glued to its flag. */
    Str first = STR_EMPTY;
    word_next_part(&name, &first);
    return first.length > 1 && (first.length <= LONGEST_BARE_FLAG || secret_is_mentioned(first) ||
                                ascii_is_upper(word.data[1]));
}

bool word_is_random(Str run)
{
    size_t changes = 0;
    for (size_t i = 1; i < run.length; i++) {
        changes += ascii_is_digit(run.data[i - 1]) != ascii_is_digit(run.data[i]) ||
                   (ascii_is_lower(run.data[i - 1]) && ascii_is_upper(run.data[i]));
    }
    return run.length >= SHORTEST_RANDOM_RUN && changes > 2 &&
           changes * BYTES_PER_RANDOM_CHANGE >= run.length;
}

static bool has_digit(Str run)
{
    str_take_until(&run, ascii_is_digit);
    return run.length > 0;
}

bool word_is_odd(Str word)
{
    for (size_t i = 1; i + 1 < word.length; i++) {
        if (ascii_is_among(word.data[i], "!#%^@") && ascii_is_letter(word.data[i - 1]) &&
            ascii_is_letter(word.data[i + 1]))
            return true;
    }
    for (Str run; str_next_run(&word, ascii_is_alphanumeric, &run);) {
        if (run.length >= SHORTEST_ODD_RUN && !word_is_common(run) &&
            (has_digit(run) || word_is_random(run)))
            return true;
    }
    return false;
}
