/* Advice for systems and holders that the end-to-end tests cannot produce. */
#include "check/remedies/port_advice.h"

#include "unit.h"

static Finding advise(Arena *arena, Os os, Listener listener)
{
    Host host = {.os = os, .working_directory = STR("/shop")};
    Project project = {.root = STR("/shop")};
    Writer writer = {arena, &host, project.root, .elevator = "sudo"};
    CheckContext check = {.arena = arena, .host = &host, .project = &project, .writer = &writer};
    Need need = {.kind = NEED_PORT, .source = {STR("compose.yaml"), 4}};
    Finding finding = {0};
    port_advise_conflict(&check, &need, &(Holder){&listener}, 5001, &finding);
    return finding;
}

TEST(airplay_is_left_running_on_macos_alone)
{
    Listener listener = {.port = 5000, .is_ours = true, .owner = {700, STR("ControlCenter")}};
    Finding finding = advise(arena, OS_MACOS, listener);
    assert_str(finding.fix.items[0].text, "${EDITOR:-vi} +4 compose.yaml");
    assert_str(finding.alternative, "and change the port in compose.yaml (5001 is free)");
    assert_true(str_contains(finding.hints.items[0], "AirPlay"));
    assert_str(advise(arena, OS_LINUX, listener).fix.items[0].text, "kill 700");
}

TEST(a_system_service_is_stopped_only_in_a_hint)
{
    SocketOwner owner = {700, STR("java"), .service = STR("jenkins.service")};
    Finding finding = advise(arena, OS_LINUX, (Listener){8080, .is_ours = true, .owner = owner});
    assert_str(finding.fix.items[0].text, "${EDITOR:-vi} +4 compose.yaml");
    assert_true(str_ends_with(finding.hints.items[0], "sudo systemctl stop jenkins.service"));
}

TEST(a_hidden_owner_comes_with_the_command_that_shows_it)
{
    Finding finding = advise(arena, OS_LINUX, (Listener){8080});
    assert_true(str_ends_with(finding.hints.items[0], "sudo ss -ltnp 'sport = :8080'"));
}

TEST(windows_ends_a_process_in_its_own_way)
{
    Listener listener = {.port = 3000, .is_ours = true, .owner = {700, STR("node.exe")}};
    assert_str(advise(arena, OS_WINDOWS, listener).fix.items[0].text, "Stop-Process -Id 700");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(airplay_is_left_running_on_macos_alone),
        UNIT(a_system_service_is_stopped_only_in_a_hint),
        UNIT(a_hidden_owner_comes_with_the_command_that_shows_it),
        UNIT(windows_ends_a_process_in_its_own_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
