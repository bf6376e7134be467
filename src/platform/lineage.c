#include "platform/lineage.h"

#include "platform/file.h"

enum { PROC_FILE_LIMIT = 8192, GENERATION_LIMIT = 4096 };

static Str read_proc_file(Arena *arena, uint64_t process_id, const char *name)
{
    Str text = STR_EMPTY;
    file_read_start(arena, str_format(arena, "/proc/%llu/%s", (unsigned long long)process_id, name),
                    PROC_FILE_LIMIT, &text, NULL);
    return text;
}

Str lineage_arguments(Arena *arena, int process_id)
{
    return read_proc_file(arena, (uint64_t)process_id, "cmdline");
}

bool lineage_descends_from(Arena *arena, int process_id, int ancestor)
{
    uint64_t current = (uint64_t)process_id;
    for (int generation = 0; generation < GENERATION_LIMIT; generation++) {
        Str rest;
        Str parent;
        if (!str_cut(read_proc_file(arena, current, "status"), "\nPPid:", NULL, &rest) ||
            !str_next_word(&rest, &parent) || !str_to_number(parent, &current))
            return false;
        if (current == (uint64_t)ancestor)
            return true;
    }
    return false;
}
