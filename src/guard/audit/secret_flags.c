#include "guard/audit/secret_flags.h"

#include "base/ascii.h"
#include "guard/audit/plain_words.h"
#include "guard/audit/secrets.h"
#include "guard/audit/word.h"

#define CURL_SWITCHES "fgiIJkLNOsSv#"

static const struct {
    const char *programs;
    const char *switches; /* may stand before the letter, as in `curl -su` */
    char letter;
    FlagOperand operand;
} short_flags[] = {
    {"mysql mysqldump mysqladmin mysqlcheck mariadb mariadb-dump mongo mongosh mongodump mongorestore "
     "mongoexport mongoimport cqlsh cypher-shell 7z 7za rar unrar",
     "", 'p', OPERAND_SECRET},
    {"sqlcmd bcp ipmitool mosquitto_pub mosquitto_sub", "", 'P', OPERAND_SECRET},
    {"zip unzip", "eoqr", 'P', OPERAND_SECRET},
    {"ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami", "x", 'w', OPERAND_SECRET},
    {"redis-cli redis-benchmark valkey-cli", "", 'a', OPERAND_SECRET},
    {"http https xh", "", 'a', OPERAND_LOGIN},
    {"curl", CURL_SWITCHES, 'u', OPERAND_LOGIN},
    {"curl", CURL_SWITCHES, 'U', OPERAND_LOGIN},
    {"curl", CURL_SWITCHES, 'b', OPERAND_COOKIES},
    {"curl", CURL_SWITCHES, 'H', OPERAND_HEADER},
    {"sudo", "k", 'S', OPERAND_INPUT},
};

Str program_base_name(Str word)
{
    size_t start = word.length;
    while (start > 0 && word.data[start - 1] != '/' && word.data[start - 1] != '\\')
        start--;
    Str name = str_skip(word, start);
    str_take_suffix(&name, ".exe");
    return name;
}

unsigned flags_of_program(Str word)
{
    Str name = program_base_name(word);
    unsigned programs = 0;
    for (size_t i = 0; i < COUNT_OF(short_flags); i++) {
        if (str_is_one_of_any_case(name, short_flags[i].programs))
            programs |= 1U << i;
    }
    return programs;
}

FlagOperand flag_read(unsigned programs, Str word, Str *glued)
{
    *glued = STR_EMPTY;
    if (!str_starts_with(word, "-"))
        return OPERAND_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(short_flags); i++) {
        if (!(programs & (1U << i)))
            continue;
        size_t at = 1;
        while (ascii_is_among(str_at(word, at), short_flags[i].switches))
            at++;
        if (str_at(word, at) == short_flags[i].letter) {
            *glued = str_skip(word, at + 1);
            return short_flags[i].operand;
        }
    }
    Str name;
    str_cut(word, "=", &name, glued);
    if (str_is_one_of(name, "-u -U --user --proxy-user"))
        return OPERAND_LOGIN;
    if (str_is_one_of(name, "--header --proxy-header"))
        return OPERAND_HEADER;
    return secret_has_name(name) ? OPERAND_SECRET : OPERAND_UNKNOWN;
}

static size_t find_in_operand(FlagOperand operand, Str word)
{
    Str value = word;
    Str name = str_take_while(&value, ascii_is_name);
    if (operand == OPERAND_HEADER && str_take_prefix(&value, ":") && secret_has_header_name(name))
        return word.length - str_trim_start(value).length;
    /* Samba writes user%password, and lftp user,password. */
    bool is_secret = operand == OPERAND_SECRET ||
                     (operand == OPERAND_LOGIN && str_contains_any(word, ": % ,") &&
                      !str_contains(word, "://")) ||
                     (operand == OPERAND_COOKIES && str_contains(word, "="));
    return is_secret ? 0 : STR_NOT_FOUND;
}

/* A secret may start with a dash too, but hardly goes on like a flag. */
static bool is_next_flag(Str word)
{
    str_cut(word, "=", &word, NULL);
    return word_is_flag(word) && (word.length <= 3 || word_is_name(word));
}

size_t flag_find_secret(unsigned programs, Str previous, Str word)
{
    Str glued;
    FlagOperand operand = flag_read(programs, word, &glued);
    size_t start = glued.length ? find_in_operand(operand, glued) : STR_NOT_FOUND;
    if (start != STR_NOT_FOUND)
        return word.length - glued.length + start;
    operand = flag_read(programs, previous, &glued);
    if (!operand || glued.length || str_ends_with(previous, "=") || is_next_flag(word))
        return STR_NOT_FOUND;
    return find_in_operand(operand, word);
}

bool program_only_mentions(StrList words)
{
    Str name = program_base_name(words.items[0]);
    if (str_is(name, "git"))
        return !str_list_contains(words, STR("config")) &&
               !str_list_contains(words, STR("credential"));
    return str_is_one_of_any_case(
        name, "ack ag awk cat cd chmod chown cp cut diff du egrep eslint fd fgrep file find grep "
              "head jest less ln ls man mkdir mocha mv mypy pwd pytest rg rm rmdir rspec ruff "
              "select-string shred sort stat tail tar tee test touch tree tsc type unset vitest wc "
              "which [ [[");
}

bool program_prints(Str word)
{
    return str_is_one_of_any_case(program_base_name(word), "echo printf yes send write-output");
}
