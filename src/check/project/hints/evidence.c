#include "check/project/hints/evidence.h"

#include "base/ascii.h"
#include "catalog/runtime_mentions.h"
#include "platform/path.h"

enum { LINE_NUMBER_LIMIT = 100 }; /* more is a year, or a build */

void evidence_add_version(Evidence *evidence, const Runtime *runtime, Str text, bool is_floor,
                          Source source)
{
    if (!runtime || !text.length || evidence->mentions.count >= LIST_LENGTH_LIMIT)
        return;
    Mention mention = {runtime, MENTION_NEWEST, .source = source};
    Str prefix = str_trim(str_take_until(&text, ascii_is_digit));
    if (runtime->old_prefix)
        str_take_prefix(&text, runtime->old_prefix);
    size_t length = runtime->tool.has_minor_lines ? 2 : 1;
    bool is_plain = !prefix.length || str_is_one_of(prefix, "v ~ ^ ~> >= = ==");

    if (str_contains(prefix, "$") || str_contains(text, "$")) {
        mention.kind = MENTION_UNKNOWN;
    } else if (is_plain && release_parse(text, &mention.line) && mention.line.count >= length &&
               mention.line.parts[0] < LINE_NUMBER_LIMIT) {
        mention.kind = is_floor || str_is(prefix, ">=") ? MENTION_FLOOR : MENTION_USED;
        mention.line =
            (Release){{mention.line.parts[0], length > 1 ? mention.line.parts[1] : 0}, length};
    }
    LIST_PUSH(evidence->reader.arena, &evidence->mentions, mention);
}

void evidence_add_image(Evidence *evidence, Str image, Source source)
{
    Str tag = STR("latest");
    str_cut(image, "@", &image, NULL);
    Str name = path_name(image);
    if (str_contains(name, ":"))
        str_cut(name, ":", &name, &tag);
    /* These tags start with the image's own version, and may have no other: 1-3.12-bookworm. */
    if (str_contains(image, "devcontainers/") && ascii_is_digit(str_at(tag, 0)) &&
        (tag.length == 1 || str_at(tag, 1) == '-'))
        tag = tag.length > 2 ? str_skip(tag, 2) : STR("latest");
    evidence_add_version(evidence, runtime_mentioned(name), tag, false, source);
}

static bool is_package_byte(char byte)
{
    return ascii_is_lower(byte) || ascii_is_digit(byte) || byte == '+' || byte == '-' ||
           byte == '.';
}

/* How far a command has been recognised. */
typedef enum Stage { STAGE_OTHER, STAGE_APT, STAGE_INSTALL } Stage;

static Stage read_word(Evidence *evidence, Recipe *recipe, Stage stage, InstalledPackage word)
{
    Str rest = word.name;
    if (stage != STAGE_INSTALL) {
        Str name = str_skip(rest, str_find_last_char(rest, '`') + 1);
        if (str_is_one_of(name, "apt apt-get apt-fast aptitude"))
            return STAGE_APT;
        return stage == STAGE_APT && str_is(rest, "install") ? STAGE_INSTALL : stage;
    }
    str_take_while(&rest, ascii_is_quote);
    word.name = str_take_while(&rest, is_package_byte);
    bool is_whole = !rest.length || strchr("=:;&|\\`'\"", rest.data[0]);
    if (is_whole && ascii_is_alphanumeric(str_at(word.name, 0)) &&
        evidence->package_count < LIST_LENGTH_LIMIT) {
        evidence->package_count++;
        LIST_PUSH(evidence->reader.arena, &recipe->packages, word);
    }
    return stage;
}

static bool ends_command(Str word)
{
    return str_contains(word, ";") || str_contains(word, "&&") || str_contains(word, "|") ||
           str_contains(word, "`");
}

/* A comment between continued lines does not end the command, as in a Dockerfile. */
void evidence_add_script(Evidence *evidence, Recipe *recipe, Str script, Source source,
                         bool is_conditional)
{
    if (!str_contains(script, "apt"))
        return;
    Stage stage = STAGE_OTHER;
    for (Str line; str_next_line(&script, &line); source.line++) {
        line = str_trim(line);
        if (stage == STAGE_INSTALL && str_starts_with(line, "#"))
            continue;
        for (Str rest = line, word; str_next_word(&rest, &word) && !str_starts_with(word, "#");) {
            Stage before = stage;
            stage = read_word(evidence, recipe, stage,
                              (InstalledPackage){word, source, is_conditional});
            if (before != STAGE_OTHER && ends_command(word))
                stage = STAGE_OTHER;
        }
        if (!str_ends_with(line, "\\"))
            stage = STAGE_OTHER;
    }
}
