#include "check/scan/relevance.h"

#include "base/ascii.h"
#include "check/scan/systems.h"
#include "check/scan/words.h"
#include "platform/path.h"

typedef struct PlaceNames {
    Relevance relevance;
    const char *names; /* that count when they are the whole name */
    const char *words; /* that count anywhere in it */
} PlaceNames;

static const PlaceNames folder_places[] = {
    {RELEVANCE_FOREIGN,
     ".git .hg .svn node_modules bower_components site-packages __pycache__ .venv .tox", ""},
    {RELEVANCE_NONE,
     "t dist target out coverage deps extern external externals third_party third-party 3rdparty "
     "thirdparty generated gen docker dockerfiles debian cypress template templates snippets resources __snapshots__",
     "test tests testing testdata testutil testutils testsuite spec specs e2e fixture fixtures "
     "mock mocks example examples sample samples demo demos playground vendor vendored"},
    {RELEVANCE_DOCUMENTATION, "doc docs documentation", ""},
    {RELEVANCE_MAINTENANCE,
     "tools tooling hack dev devtools build misc tasks xtask packaging deploy deployment infra ops "
     "devscripts packager release capistrano maint maintenance install installer completion completions",
     "script scripts ci bench benches benchmark benchmarks fuzz"},
    {RELEVANCE_OPTIONAL,
     "contrib plugin plugins extras extra optional integration integrations extensions addons experimental "
     "backends providers adapters drivers",
     ""},
};

static const PlaceNames file_places[] = {
    {RELEVANCE_NONE, "conftest gradlew mvnw configure versioneer _version",
     "test tests testing testutil testutils spec e2e fixture fixtures mock mocks example examples "
     "sample demo stories min bundle generated pb pb2 entrypoint"},
    {RELEVANCE_MAINTENANCE,
     "setup noxfile fabfile dodo gulpfile gruntfile rakefile magefile release publish bump",
     "bench benchmark installer"},
};

/* Beside the manifest and in bin/, scripts with these names serve the maintainers. */
static const char chore_words[] =
    "build release publish deploy bump install uninstall update upgrade generate gen lint format "
    "clean package ci dev docs changelog version setup autogen bootstrap";

static const struct {
    Language language;
    const char *extensions;
    const char *interpreters;
} languages[] = {
    {LANGUAGE_PYTHON, "py", "python python2 python3"},
    {LANGUAGE_JAVASCRIPT, "js ts mjs cjs mts cts jsx tsx", "node deno bun zx tsx"},
    {LANGUAGE_GO, "go", ""},
    {LANGUAGE_RUST, "rs", ""},
    {LANGUAGE_RUBY, "rb rake", "ruby"},
    {LANGUAGE_SHELL, "sh bash zsh", "sh bash zsh dash ksh"},
    {LANGUAGE_PROSE, "md mdx markdown rst txt adoc rdoc", ""},
};

static Relevance lower(Relevance left, Relevance right)
{
    return left < right ? left : right;
}

static Relevance look_up(const PlaceNames *table, size_t count, Str name, Os os)
{
    for (size_t i = 0; i < count; i++)
        if (str_is_one_of_any_case(name, table[i].names) || name_has_word(name, table[i].words))
            return table[i].relevance;
    return systems_exclude(name, os) ? RELEVANCE_NONE : RELEVANCE_SHIPPED;
}

Relevance relevance_of_folder(Relevance parent, Str name, Os os)
{
    Relevance own = look_up(folder_places, COUNT_OF(folder_places), name, os);
    if (str_ends_with(name, "test") && !str_is_one_of_any_case(name, "latest contest speedtest"))
        own = lower(own, RELEVANCE_NONE); /* Go's test helpers: httptest */
    /* Hidden folders configure editors, hooks and other people's machines. */
    return lower(lower(parent, own), str_at(name, 0) == '.' ? RELEVANCE_NONE : RELEVANCE_SHIPPED);
}

static Relevance relevance_of_prose(Relevance folder, bool is_at_root, Str stem, Os os)
{
    if (str_is_one_of_any_case(stem, "readme"))
        return is_at_root ? RELEVANCE_SHIPPED : RELEVANCE_DOCUMENTATION;
    bool is_guide = name_has_word(stem, "install installation installing setup prerequisites "
                                        "contributing development building started quickstart");
    bool is_history = name_has_word(stem, "changelog changes history news release releases");
    if ((folder != RELEVANCE_DOCUMENTATION && !(is_at_root && is_guide)) || is_history)
        return RELEVANCE_NONE;
    return lower(RELEVANCE_DOCUMENTATION, look_up(file_places, 1, stem, os));
}

FileRole relevance_of_file(Relevance folder, Str folder_path, Str name, Os os)
{
    bool is_at_root = !folder_path.length;
    FileRole role = {RELEVANCE_NONE};
    Str extension = path_extension(name);
    Str stem = str_slice(name, 0, name.length - extension.length - (extension.length > 0));
    for (size_t i = 0; i < COUNT_OF(languages) && !role.language; i++)
        if (str_is_one_of_any_case(extension, languages[i].extensions))
            role.language = languages[i].language;
    if (role.language == LANGUAGE_PROSE || str_is(name, "README"))
        return (FileRole){relevance_of_prose(folder, is_at_root, stem, os), LANGUAGE_PROSE};

    role.needs_shebang = !extension.length && ascii_is_lower(str_at(name, 0));
    if ((!role.language && !role.needs_shebang) || folder <= RELEVANCE_DOCUMENTATION ||
        str_at(name, 0) == '.')
        return role;
    role.relevance = lower(folder, look_up(file_places, COUNT_OF(file_places), stem, os));
    bool is_script = role.language == LANGUAGE_SHELL || role.needs_shebang;
    bool is_chore =
        str_is(extension, "rake") || str_ends_with(stem, ".config") ||
        str_ends_with(stem, "_download") ||
        (str_is(folder_path, "bin") && str_is(extension, "rb")) ||
        (is_script && name_has_word(stem, chore_words)) ||
        ((is_at_root || str_is(folder_path, "bin")) && name_has_word(stem, chore_words));
    if (is_chore)
        role.relevance = lower(role.relevance, RELEVANCE_MAINTENANCE);
    return role;
}

/* Celery's tasks, which are shipped, go by the same file name. */
bool relevance_holds_invoke_tasks(Str path, Str text)
{
    return str_is(path_name(path), "tasks.py") &&
           (str_contains(text, "from invoke") || str_contains(text, "import invoke"));
}

Language language_of_shebang(Str text)
{
    Str line = STR_EMPTY;
    if (!str_take_prefix(&text, "#!") || !str_next_line(&text, &line))
        return LANGUAGE_NONE;
    for (Str word; name_next_word(&line, &word);)
        for (size_t i = 0; i < COUNT_OF(languages); i++)
            if (str_is_one_of_any_case(word, languages[i].interpreters))
                return languages[i].language;
    return LANGUAGE_NONE;
}
