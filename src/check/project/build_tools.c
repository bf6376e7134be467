#include "check/project/readers.h"

#include "check/project/docker.h"
#include "check/runtimes/node/node.h"
#include "check/runtimes/python/python.h"

typedef struct BuildTool {
    const char *name;
    const char *files;
    const char *package; /* on npm or PyPI, through which a project can install it for itself */
    const char *own_installation; /* the key of its JSON file by which it installs itself */
    bool builds_c;                /* so in a C project, runtimes/c/ has said whether it is needed */
} BuildTool;

/* A generator comes before what it generates, and a build system before a task runner. */
static const BuildTool BUILD_TOOLS[] = {
    {"turbo", "turbo.json turbo.jsonc", "turbo"},
    {"nx", "nx.json", "nx", "installation"},
    {"cmake", "CMakeLists.txt", "cmake", .builds_c = true},
    {"make", "GNUmakefile Makefile makefile", .builds_c = true},
    {"just", "justfile Justfile .justfile", "rust-just"},
};

static bool is_installed_by_project(const ProjectPart *root, const BuildTool *tool)
{
    if (!tool->package)
        return false;
    const Value *settings =
        tool->own_installation
            ? reader_parse(&root->reader, str_from(tool->files), SYNTAX_JSON_WITH_COMMENTS)
            : NULL;
    return node_dependency(root, tool->package) || python_mentions(root, tool->package) ||
           (settings && value_get(settings, tool->own_installation));
}

/* Whether package.json builds by calling the tool, with no package runner to fetch it. */
static bool is_build_script(const ProjectPart *root, const BuildTool *tool)
{
    Str script = value_text(value_at(node_manifest(root), "scripts.build"));
    Str program;
    return str_next_word(&script, &program) && str_is(program, tool->name);
}

void build_tools_read(const ProjectPart *root, bool has_language)
{
    bool has_another_way =
        has_language || reader_find(&root->reader, STR_EMPTY, COMPOSE_FILES).length;
    for (size_t index = 0; index < COUNT_OF(BUILD_TOOLS); index++) {
        const BuildTool *tool = &BUILD_TOOLS[index];
        Str file = reader_find(&root->reader, root->folder, tool->files);
        if (!file.length || (tool->builds_c && ecosystem_is_in(&c_ecosystem, root->reader.project)))
            continue;
        Need need = need_presence(str_from(tool->name), ORIGIN_BUILD_FILE, (Source){file, 0});
        need.is_optional = need.is_dispensable = has_another_way && !is_build_script(root, tool);
        has_another_way = true;
        if (is_installed_by_project(root, tool))
            part_declare_unchecked(root, need, "the project installs it");
        else
            part_declare(root, need);
    }
}
