#include "cli/output.h"
#include "guard/policy/locations.h"
#include "guard/policy/presets.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/store.h"

static const Option options[] = {
    {"policy", "FILE", .help = "Write this file instead of policy.yaml in the config folder"},
    {"force", .help = "Replace the file if it exists"},
    {"print", .help = "Print the preset's full rules and write nothing"},
    {0},
};

static void mention_displaced_policy(const Invocation *invocation, Str written)
{
    StrList places = policy_user_files(invocation->arena, invocation->host);
    for (size_t i = 1; i < places.count && str_equal(places.items[0], written); i++) {
        if (file_is_regular(invocation->arena, places.items[i]))
            print_notice(invocation, "it takes the place of %.*s", STR_ARG(places.items[i]));
    }
}

static int execute(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Str name = invocation->operands.count ? operand(invocation, 0) : STR("default");
    Str text = preset_text(arena, name);
    if (!text.length) {
        print_notice(invocation, "unknown preset '%.*s'; expected one of: " PRESET_NAMES,
                     STR_ARG(name));
        return EXIT_TROUBLE;
    }
    if (option_given(invocation, "print"))
        return print_result(invocation, text, EXIT_OK);

    Str file = option_given(invocation, "policy")
                   ? resolve_typed_path(invocation, option_value(invocation, "policy"))
                   : policy_config_file(arena, invocation->host);
    if (!file.length) {
        print_notice(invocation, "there is no home folder; name a file with --policy");
        return EXIT_TROUBLE;
    }
    if (!option_given(invocation, "force") && file_link_status(arena, file).kind != FILE_MISSING) {
        print_notice(invocation, "%.*s exists; --force replaces it", STR_ARG(file));
        return EXIT_TROUBLE;
    }
    Error error;
    if (!folder_create(arena, path_parent(file), PERMISSIONS_SHARED, &error) ||
        !file_write_atomically(arena, file, preset_short_form(arena, name), PERMISSIONS_SHARED,
                               &error))
        return print_error(invocation, &error);
    print_notice(invocation, "wrote the %.*s policy to %.*s", STR_ARG(name), STR_ARG(file));
    mention_displaced_policy(invocation, file);
    if (str_is_one_of(path_name(file), PRESET_NAMES))
        print_notice(invocation, "in its folder, '--policy %.*s' now means it and not the preset",
                     STR_ARG(path_name(file)));
    return EXIT_OK;
}

const Command policy_init_command = {
    .name = "init",
    .operands = "[PRESET]",
    .suggested_operands = "default read-only workspace audit-only",
    .summary = "Write a short policy that extends a preset",
    .details = "default     daily coding: keys, credentials and start-up files are out of reach\n"
               "workspace   as default, confined, and only the project may be changed\n"
               "read-only   as default, confined, and nothing may be changed\n"
               "audit-only  everything is allowed and logged",
    .example = "sentinel-env policy init workspace",
    .options = options,
    .most_operands = 1,
    .run = execute,
};
