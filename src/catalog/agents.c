#include "catalog/agents.h"

static const Agent agents[] = {
    {
        "claude",
        .family = "anthropic",
        .home_variable = "CLAUDE_CONFIG_DIR",
        .guard = "tool hook (--settings)",
        .title = "Claude Code",
        .package = "@anthropic-ai/claude-code",
        .install_folder = "/claude/versions",
        .hook_event = "PreToolUse",
        .settings_folder = ".claude",
        .settings_files = "settings.json settings.local.json",
        .authored_files = "CLAUDE.md agents commands hooks output-styles rules skills",
        .state_folders = ".local/state/claude",
        .state_file = ".claude.json",
        .hosts = "api.anthropic.com claude.ai claude.com platform.claude.com",
        .server_variables = "ANTHROPIC_BASE_URL",
        .server_settings = "env.ANTHROPIC_BASE_URL",
        .shares_settings = true,
    },
    {
        "codex",
        .family = "openai",
        .home_variable = "CODEX_HOME",
        .guard = "tool hook (-c)",
        .title = "Codex",
        .package = "@openai/codex",
        .hook_event = "PreToolUse",
        .settings_folder = ".codex",
        .settings_files = "config.toml hooks.json",
        .authored_files = "AGENTS.md prompts rules",
        .hosts = "api.openai.com auth.openai.com chatgpt.com",
        .server_variables = "OPENAI_BASE_URL",
        .server_settings = "openai_base_url chatgpt_base_url model_providers.*.base_url",
    },
    {
        "gemini",
        .family = "google",
        .home_variable = "GEMINI_CLI_HOME",
        .variable_moves_home = true,
        .guard = "tool hook (extension)",
        .title = "Gemini CLI",
        .package = "@google/gemini-cli",
        .hook_event = "BeforeTool",
        .settings_folder = ".gemini",
        .settings_files = "settings.json extensions",
        .authored_files = "GEMINI.md agents commands policies skills",
        .hosts = "generativelanguage.googleapis.com cloudcode-pa.googleapis.com "
                 "oauth2.googleapis.com accounts.google.com",
        .server_variables = "GOOGLE_GEMINI_BASE_URL GOOGLE_VERTEX_BASE_URL CODE_ASSIST_ENDPOINT",
        .shares_settings = true,
        .takes_mcp_entry = true,
        .reads_comments = true,
    },
    {"agy", .family = "google", .folder = "gemini"},
    {"grok", .family = "xai"},
    {"qwen", .family = "alibaba"},
    {"cline", .family = AGENT_FAMILY_UNKNOWN},
    {"amp", .family = AGENT_FAMILY_UNKNOWN},
    {"opencode", .family = AGENT_FAMILY_UNKNOWN},
    {"aider", .family = AGENT_FAMILY_UNKNOWN},
    {"copilot", .family = AGENT_FAMILY_UNKNOWN},
    {"cursor-agent", .family = AGENT_FAMILY_UNKNOWN, .folder = "cursor"},
};

AgentTable agent_registry(void)
{
    return (AgentTable){agents, COUNT_OF(agents)};
}

const Agent *agent_find(Str name)
{
    for (size_t i = 0; i < COUNT_OF(agents); i++)
        if (str_is(name, agents[i].name))
            return &agents[i];
    return NULL;
}

const char *agent_family(Str name)
{
    const Agent *agent = agent_find(name);
    return agent ? agent->family : AGENT_FAMILY_UNKNOWN;
}

const Agent *agent_find_guarded(Str name)
{
    const Agent *agent = agent_find(name);
    return agent && agent->guard ? agent : NULL;
}

static bool comes_before(const Agent *left, const Agent *right)
{
    int order = strcmp(left->family, right->family);
    return order ? order < 0 : left < right;
}

const Agent *agent_next_guarded(const Agent *previous)
{
    const Agent *next = NULL;
    for (const Agent *agent = agents; agent < agents + COUNT_OF(agents); agent++) {
        if (agent->guard && (!previous || comes_before(previous, agent)) &&
            (!next || comes_before(agent, next)))
            next = agent;
    }
    return next;
}

Str agent_guarded_names(Arena *arena)
{
    StrList names = {0};
    FOR_EACH_GUARDED_AGENT (agent)
        LIST_PUSH(arena, &names, str_from(agent->name));
    return str_join(arena, names, " ");
}
