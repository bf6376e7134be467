/* A name outside the catalog counts only in the root README, and only when it is said to be
 * installed. It is required when the sentence says so, calls it a command or puts it on PATH. */
#include "check/scan/evidence.h"

#include "base/ascii.h"
#include "catalog/tools.h"
#include "check/scan/sentences.h"
#include "check/scan/systems.h"
#include "check/scan/words.h"

enum { EVIDENCE_LIMIT = 256 };

static const char demands[] = "requires require needs need depends relies";
static const char program_nouns[] =
    "binary binaries executable executables command command-line cli program";
static const char fillers[] =
    "on upon that the a an you to have has install both also only working recent latest version "
    "of copy installation installations external following system command-line tool tools "
    "program programs";
static const char negations[] =
    "no not never without doesn't don't won't isn't instead unlike longer "
    "bundled bundles";
static const char hedges[] = "optional optionally if when only unless recommended may might "
                             "some otherwise either";
/* The words that can come before a demand that the whole project makes. */
static const char plain_subjects[] =
    ", ( this the it we you you'll your our will also note that please make sure ensure first be to in order able "
    "use run before using running installing start begin do project tool library module package "
    "app application program script service server gem crate cli must should currently and need";
static const char plain_headings[] =
    "requirement requirements prerequisite prerequisites dependencies install installation "
    "installing setup set up usage getting started quick start quickstart about overview "
    "introduction system external and the runtime required before you begin";
static const char list_headings[] =
    "requirement requirements prerequisite prerequisites dependencies "
    "requires need installed";
/* Catalogued, but in prose usually a library, a server, a format or plain English. */
static const char ambiguous_names[] =
    "make just dot convert identify file tree patch zip unzip tar gzip bzip2 xz zstd openssl mysql "
    "sqlite3 ssh scp vault kind task age act watch display latex aws az nginx clang gcc perl cc "
    "compare montage screen host dig turbo";
static const char no_programs[] = "it them this these those one all everything anything something "
                                  "dependencies packages package tools and or is are be been "
                                  "already same which what not them software plugin extension";

typedef struct Examiner {
    Arena *arena;
    const SourceText *source;
    const Sentence *sentence;
    EvidenceList found;
} Examiner;

static Str word_at(const Examiner *examiner, size_t index)
{
    const Sentence *sentence = examiner->sentence;
    return index < sentence->words.count ? sentence->words.items[index].text : STR_EMPTY;
}

static bool has_word(const Examiner *examiner, size_t start, size_t end, const char *words)
{
    for (size_t i = start; i < end && i < examiner->sentence->words.count; i++)
        if (str_is_one_of_any_case(word_at(examiner, i), words))
            return true;
    return false;
}

static bool is_at(const Examiner *examiner, size_t index, const char *words)
{
    return str_is_one_of_any_case(word_at(examiner, index), words);
}

/* The catalogued program whose title or name starts here; moves `*index` past it. */
static const Tool *take_tool(const Examiner *examiner, size_t *index)
{
    const Tool *tool;
    for (size_t i = 0; (tool = catalog_at(i)); i++) {
        Str title = str_from(tool->title);
        Str word = STR_EMPTY;
        size_t end = *index;
        while (str_next_word(&title, &word) &&
               str_equal_ignoring_case(word, word_at(examiner, end)))
            end++, word = STR_EMPTY;
        if (end > *index && !word.length) {
            *index = end;
            return tool;
        }
    }
    return catalog_find(str_lower(examiner->arena, word_at(examiner, (*index)++)));
}

static bool is_version_word(Str word)
{
    return ascii_is_digit(str_at(word, str_at(word, 0) == 'v')) ||
           str_is_one_of_any_case(word, "version later newer higher above greater");
}

static size_t skip_version(const Examiner *examiner, size_t index)
{
    while (is_version_word(word_at(examiner, index)) ||
           (is_at(examiner, index, "( or and") && is_version_word(word_at(examiner, index + 1))))
        index++;
    return index;
}

/* Reads one name at `*index`. `program` stays empty when the words there name none. */
static Evidence take_program(const Examiner *examiner, size_t *index)
{
    Word word = examiner->sentence->words.items[*index];
    bool is_demanded = *index && is_at(examiner, *index - 1, "requires require");
    const Tool *tool = take_tool(examiner, index);
    *index = skip_version(examiner, *index);
    bool is_called_program = is_at(examiner, *index, program_nouns);
    bool is_said_installed = has_word(examiner, *index, SIZE_MAX, "installed path");
    bool ends_name = *index >= examiner->sentence->words.count || is_called_program ||
                     is_at(examiner, *index,
                           ", ( and or to for installed is are must should needs "
                           "has on in available be as which tool with from so");
    Evidence evidence = {.source.line = word.line, STRENGTH_STRONG, EVIDENCE_PROSE};
    if (!ends_name || str_is_one_of_any_case(word.text, no_programs))
        return evidence;
    if (tool) {
        bool is_clear =
            !str_is_one_of_any_case(word.text, ambiguous_names) || is_called_program ||
            (is_said_installed && !str_is_one_of_any_case(word.text, "mysql sqlite3 openssl"));
        /* A language's manifests say more than a README does. */
        if (is_clear && !catalog_belongs_to_language(tool))
            evidence.program = str_from(tool->name);
        return evidence;
    }
    /* An unknown name may be a library, unless the sentence treats it as a program. */
    bool is_on_path = has_word(examiner, *index, SIZE_MAX, "path") && is_said_installed;
    bool is_installed =
        is_at(examiner, *index, "installed") || is_at(examiner, *index + 2, "installed");
    bool is_certain = word.is_marked && (is_on_path || (is_called_program && is_said_installed));
    if ((is_certain ||
         (is_installed && (word.is_marked || is_at(examiner, *index, "installed to")))) &&
        ascii_is_lower(word.text.data[0]) && !str_starts_with(word.text, "lib") &&
        !has_word(examiner, 0, SIZE_MAX,
                  "library package module gem crate plugin extension pip npm"))
        evidence.program = word.text;
    evidence.strength = strength_if(is_certain || is_on_path || (is_demanded && is_installed));
    return evidence;
}

/* Reads "a, b and c" or "a or b". */
static void read_programs(Examiner *examiner, size_t index, Strength strength)
{
    EvidenceList listed = {0};
    bool is_choice = false;
    for (bool goes_on = true; goes_on;) {
        while (is_at(examiner, index, fillers))
            index++;
        if (index >= examiner->sentence->words.count)
            break;
        Evidence evidence = take_program(examiner, &index);
        if (evidence.program.length)
            LIST_PUSH(examiner->arena, &listed, evidence);
        index += is_at(examiner, index, program_nouns);
        for (goes_on = false; is_at(examiner, index, ", and or"); index++) {
            is_choice |= is_at(examiner, index, "or");
            goes_on = true;
        }
    }
    FOR_EACH (const Evidence, item, listed) {
        Evidence evidence = *item;
        evidence.strength = strength_weaker(
            strength_weaker(evidence.strength, is_choice ? STRENGTH_WEAK : strength),
            systems_weigh_program(evidence.program, examiner->source->os));
        FOR_EACH (const Evidence, other, listed)
            if (is_choice && other != item)
                LIST_PUSH(examiner->arena, &evidence.alternatives, other->program);
        if (str_is(evidence.program, "magick")) /* its name before version 7 */
            LIST_PUSH(examiner->arena, &evidence.alternatives, STR("convert"));
        if (evidence.strength && examiner->found.count < EVIDENCE_LIMIT)
            LIST_PUSH(examiner->arena, &examiner->found, evidence);
    }
}

/* Whether the words before `end` speak of the project as a whole, and not of one feature. */
static bool has_plain_subject(const Examiner *examiner, size_t end)
{
    Str project = str_lower(examiner->arena, examiner->source->project_name);
    for (size_t i = 0; i < end; i++) {
        Str word = str_lower(examiner->arena, word_at(examiner, i));
        bool is_name = (word.length > 2 && str_find(project, word) != STR_NOT_FOUND) ||
                       (project.length > 2 && str_find(word, project) != STR_NOT_FOUND);
        if (!is_name && !str_is_one_of_any_case(word, plain_subjects))
            return false;
    }
    return true;
}

/* What the headings above the sentence, and its own qualifiers, leave of a demand. */
static Strength weigh_setting(const Examiner *examiner)
{
    const Sentence *sentence = examiner->sentence;
    Os os = examiner->source->os;
    bool is_plain = !has_word(examiner, 0, SIZE_MAX, hedges) &&
                    !has_word(examiner, 0, SIZE_MAX, "test tests testing develop development docs");
    SystemSet systems = 0;
    FOR_EACH (const Word, word, sentence->words)
        systems |= systems_named(word->text);
    FOR_EACH (const Str, heading, sentence->headings) {
        if (systems_exclude(*heading, os))
            return STRENGTH_NONE;
        Str rest = *heading;
        for (Str word; name_next_word(&rest, &word);)
            is_plain &= str_is_one_of_any_case(word, plain_headings);
    }
    return systems && !systems_include(systems, os) ? STRENGTH_NONE : strength_if(is_plain);
}

static void read_demand(Examiner *examiner, size_t subject_end, size_t first_name)
{
    Strength setting = weigh_setting(examiner);
    if (setting && !has_word(examiner, 0, first_name + 3, negations))
        read_programs(
            examiner, first_name,
            strength_weaker(setting, strength_if(has_plain_subject(examiner, subject_end))));
}

static void read_list_item(Examiner *examiner)
{
    const Sentence *sentence = examiner->sentence;
    StrList headings = sentence->headings;
    Str lead = sentence->introduction;
    bool is_listed =
        lead.length
            ? name_has_word(lead, list_headings)
            : headings.count && name_has_word(headings.items[headings.count - 1], list_headings);
    if (!is_listed || name_has_word(lead, negations) || systems_exclude(lead, examiner->source->os))
        return;
    Strength setting = weigh_setting(examiner);
    bool is_qualified = name_has_word(lead, hedges) || name_has_word(lead, "for one test tests") ||
                        has_word(examiner, 0, SIZE_MAX, "for to or");
    if (setting && !has_word(examiner, 0, SIZE_MAX, negations))
        read_programs(examiner, 0, strength_weaker(setting, strength_if(!is_qualified)));
}

static void read_sentence(const Sentence *sentence, void *context)
{
    Examiner *examiner = context;
    examiner->sentence = sentence;
    if (sentence->starts_item)
        read_list_item(examiner);
    for (size_t i = 0; i < sentence->words.count; i++) {
        if (!is_at(examiner, i,
                   "requires require needs need depends relies have sure ensure must is are"))
            continue;
        bool is_passive =
            (is_at(examiner, i, "is are") && is_at(examiner, i + 1, "required needed")) ||
            (is_at(examiner, i + 1, "be") && is_at(examiner, i + 2, "installed")) ||
            (is_at(examiner, i + 2, "be") && is_at(examiner, i + 3, "installed"));
        if (is_passive) /* "ffmpeg is required for video" is about a feature */
            read_demand(
                examiner,
                has_word(examiner, i, SIZE_MAX, "for to") && !is_at(examiner, i + 1, "to") ? i : 0,
                0);
        else if (is_at(examiner, i, demands) || (is_at(examiner, i, "have sure ensure") &&
                                                 has_word(examiner, i, SIZE_MAX, "installed path")))
            read_demand(examiner, i, i + 1);
    }
}

EvidenceList prose_examine(Arena *arena, const SourceText *source)
{
    Examiner examiner = {arena, source};
    sentences_read(arena, source->text, read_sentence, &examiner);
    return examiner.found;
}
