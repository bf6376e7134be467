/* check_as windows|macos [plan]: the JSON report on the current folder, or its plan, decided as on
 * that system. */
#include "check/plan/plan.h"
#include "check/report/report.h"
#include "platform/console.h"

int main(int count, char **values)
{
    Arena arena = {0};
    Host host;
    CheckResult result;
    if (count < 2 || !host_detect(&arena, &host, NULL))
        return 2;
    host.os = str_is(str_from(values[1]), "windows") ? OS_WINDOWS : OS_MACOS;
    CheckOptions options = {.folder = host.working_directory, .is_for_script = count > 2};
    bool is_reported = check_run(&arena, &host, &options, &result, NULL);
    if (is_reported && options.is_for_script) {
        Plan plan = plan_make(&arena, &result, false, STR("sentinel-env check"));
        is_reported = console_write(STREAM_OUTPUT, plan_script(&arena, &plan));
    } else if (is_reported) {
        is_reported = console_write(STREAM_OUTPUT, report_json(&arena, &(Report){&result}));
    }
    arena_free(&arena);
    return is_reported ? 0 : 2;
}
