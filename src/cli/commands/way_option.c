#include "cli/commands/way_option.h"

#include "cli/output.h"

Way way_option(const Invocation *invocation)
{
    return way_named(option_value(invocation, "way"));
}

bool way_option_is_met(const Invocation *invocation, const Project *project)
{
    Way way = way_option(invocation);
    if (way == WAY_UNDECIDED || way == project->way)
        return true;
    print_notice(invocation, "--way %s: %.*s has %s", way_name(way), STR_ARG(project->root),
                 way == WAY_DOCKER ? "no compose file or Dockerfile beside its manifests"
                                   : "Docker files, but no manifest of any language");
    return false;
}
