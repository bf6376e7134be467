/* bench-policy FILE COUNT: prints a line for each kind of request, with the median microseconds of
 * a decision, and a last one with the peak memory in megabytes. */
#include "guard/policy/policy.h"
#include "platform/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum { BATCH = 50 }; /* decisions timed together, since the clock counts whole microseconds */

static int compare_times(const void *left, const void *right)
{
    int64_t difference = *(const int64_t *)left - *(const int64_t *)right;
    return (difference > 0) - (difference < 0);
}

static double median_us(Arena *arena, Policy *policy, const ActionRequest *request, size_t count)
{
    size_t batches = count / BATCH + 1;
    int64_t *times = ARENA_ARRAY(arena, int64_t, batches);
    Arena scratch = {0};
    for (size_t batch = 0; batch < batches; batch++) {
        int64_t start = clock_monotonic_us();
        for (int i = 0; i < BATCH; i++) {
            arena_reset(&scratch);
            /* A denial would have spared the rules after it. */
            if (policy_decide(policy, &scratch, request, clock_wall_us()).ruling != RULING_ALLOW)
                abort();
        }
        times[batch] = clock_monotonic_us() - start;
    }
    arena_free(&scratch);
    qsort(times, batches, sizeof *times, compare_times);
    int64_t median = times[batches / 2];
    return (double)median / BATCH;
}

int main(int count, char **arguments)
{
    Arena arena = {0};
    Host host;
    Error error = {.cause = STR("usage: bench-policy FILE COUNT")};
    Policy *policy = NULL;
    if (count == 3 && host_detect(&arena, &host, &error))
        policy = policy_load(&arena, &host, &(PolicyOptions){str_from(arguments[1])}, &error);
    if (!policy) {
        fprintf(stderr, "%s\n", error_describe(&arena, &error).data);
        return EXIT_FAILURE;
    }
    Str file = str_concat(&arena, host.working_directory, STR("/src/generated/main.o"));
    policy_prepare_for_kernel(policy);
    const ActionRequest requests[] = {
        {.name = STR("file"), .path = STR("src/main.py"), .access = ACCESS_READ},
        {.name = STR("URL"), .url = STR("https://api.example.com/v1/messages")},
        {.name = STR("command"), .command_line = STR("git status --short")},
        {STR(SOURCE_KERNEL), .name = STR("open"), .type = STR(ACTION_FILE_ACCESS),
         .access = ACCESS_WRITE, .path = file, .resolved_path = file, .is_exact = true},
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        printf("%s %f\n", requests[i].name.data,
               median_us(&arena, policy, &requests[i], strtoul(arguments[2], NULL, 10)));
    uv_rusage_t usage;
    uv_getrusage(&usage);
    printf("memory %f\n", (double)usage.ru_maxrss / 1024);
    policy_free(policy);
    arena_free(&arena);
    return EXIT_SUCCESS;
}
