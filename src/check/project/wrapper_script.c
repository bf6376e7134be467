#include "check/project/wrapper_script.h"

#include "platform/path.h"

enum { FIRST_LINE_LIMIT = 256, RUN_BITS = 0111 };

bool wrapper_script_read(const ProjectPart *part, const WrapperScript *wrapper)
{
    const Reader *reader = &part->reader;
    Arena *arena = reader->arena;
    if (!part_has(part, wrapper->name))
        return false;
    Str file = part_path(part, wrapper->name);
    Str first_line;
    str_cut(reader_start(reader, file, FIRST_LINE_LIMIT), "\n", &first_line, NULL);
    if (!str_starts_with(first_line, "#!"))
        return true;

    FileStatus status = file_status(arena, path_join(arena, reader->project->root, file));
    BrokenScript script = {
        .wrapper = wrapper,
        .folder = part->folder,
        .has_crlf = str_ends_with(first_line, "\r"),
        .lacks_run_bit = !(status.permissions & RUN_BITS),
        .is_optional = part->is_optional || wrapper->is_optional,
    };
    for (Str rest = str_from(wrapper->files), name; str_next_word(&rest, &name);)
        if (!part_has(part, str_to_c(arena, name)))
            script.absent = name;
    if (script.has_crlf || script.lacks_run_bit || script.absent.length)
        LIST_PUSH(arena, &reader->project->broken_scripts, script);
    return true;
}
