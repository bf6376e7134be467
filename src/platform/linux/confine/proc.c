/* Reading what /proc says of a process. */
#include "platform/linux/confine/caller.h"

#include "base/buffer.h"
#include "platform/lineage.h"

#include <stdlib.h>
#include <sys/sysmacros.h>

enum { READ_SIZE = 4096 };

Str proc_read(Arena *arena, int folder, const char *name)
{
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return STR_EMPTY;
    Buffer text = {.arena = arena};
    for (ssize_t count; (count = read(file, buffer_reserve(&text, READ_SIZE), READ_SIZE)) > 0;)
        text.length += (size_t)count;
    close(file);
    return buffer_text(&text);
}

Str proc_field(Str text, const char *label)
{
    for (Str line; str_next_line(&text, &line);) {
        if (str_take_prefix(&line, label))
            return str_trim(line);
    }
    return STR_EMPTY;
}

uint64_t proc_next_number(Str *rest, int base)
{
    Str word;
    /* A word always ends in white space, or the NUL after the text. */
    return str_next_word(rest, &word) ? strtoull(word.data, NULL, base) : 0;
}

uint64_t proc_stat_number(Str text, int field)
{
    Str rest = str_skip(text, str_find_last_char(text, ')') + 1);
    for (int skipped = 3; skipped < field; skipped++)
        proc_next_number(&rest, 10);
    return proc_next_number(&rest, 10);
}

bool proc_is_confined(Arena *arena, pid_t process)
{
    return lineage_descends_from(arena, process, getpid());
}

bool proc_is_supervisor(Arena *arena, pid_t process)
{
    return access(str_format(arena, "/proc/self/task/%d", process).data, F_OK) == 0;
}

Str proc_unescape(Arena *arena, Str text)
{
    text = str_replace(arena, text, "\\040", STR(" "));
    text = str_replace(arena, text, "\\011", STR("\t"));
    text = str_replace(arena, text, "\\012", STR("\n"));
    return str_replace(arena, text, "\\134", STR("\\"));
}

bool proc_next_mount(Str *table, Mount *mount)
{
    Str line;
    Str device;
    Str minor;
    if (!str_next_line(table, &line))
        return false;
    mount->id = proc_next_number(&line, 10);
    proc_next_number(&line, 10);
    if (!str_next_word(&line, &device) || !str_cut(device, ":", &device, &minor))
        return false;
    unsigned major_number = proc_next_number(&device, 10);
    mount->device = makedev(major_number, proc_next_number(&minor, 10));
    return str_next_word(&line, &mount->root) && str_next_word(&line, &mount->point);
}
