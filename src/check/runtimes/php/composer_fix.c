#include "check/remedies/fix.h"
#include "check/runtimes/php/php.h"
#include "platform/path.h"
#include "programs/places.h"

/* The system's Composer would bring the system's PHP along. The PHP that mise or asdf builds
 * comes with a Composer, and for any other there is Composer's own file. */
bool php_fix_composer(const ToolchainFacts *facts, const Subject *composer, const Target *target,
                      Finding *finding)
{
    const CheckContext *check = facts->check;
    const Subject *php = facts_subject(facts, "php");
    if (!php || check->host->os != OS_LINUX)
        return false;
    Target wanted = target_for(facts, php, NULL);
    bool suits = subject_works(php) &&
                 target_accepts(check->arena, php, &wanted, php->inspection->answer->version);
    bool is_packaged = target_accepts_system_package(facts, composer, target);
    if (!suits && !composer->inspection) {
        bool takes_package = fix_takes_system_package(facts, php, &wanted);
        if (takes_package && is_packaged)
            return false;
        if (!takes_package && !target_candidate(check->arena, php, &wanted, false)) {
            fix_runtime(facts, php, &wanted, finding);
            return true;
        }
    }
    if (suits && !composer->inspection && is_packaged &&
        installers_is_system_file(check->host, php->inspection->copy->real_path))
        return false;
    if (!target_accepts(check->arena, composer, target, STR("2.999.0")))
        return false;
    Str folder = place_expand(check->arena, check->host, "~/.local/bin");
    Str file = facts_quote_path(facts, path_join(check->arena, folder, STR("composer")));
    install_add_download(check, facts->installers,
                         STR("https://getcomposer.org/download/latest-stable/composer.phar"), file,
                         &finding->fix);
    LIST_PUSH(check->arena, &finding->fix, remedy_prepend(STAGE_TOOLS, "PATH", folder));
    return true;
}
