#include "platform/public.h"

bool public_user_is_root(void)
{
    return false;
}

bool public_can_enter(Arena *arena, Str folder)
{
    (void)arena, (void)folder;
    return false;
}

bool public_folder_claim(Arena *arena, Str path)
{
    (void)arena, (void)path;
    return false;
}

bool public_share(Arena *arena, Str top, Str file)
{
    (void)arena, (void)top, (void)file;
    return false;
}
