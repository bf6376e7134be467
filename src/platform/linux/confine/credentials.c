/* A supervisor that is root must not lend its rights to a program that has given them up. The
 * kernel keeps credentials for each thread; it is the C library that would change them for all. */
#include "platform/linux/confine/caller.h"

#include <linux/capability.h>
#include <stdlib.h>

Credentials credentials_read(Arena *arena, Str status)
{
    enum { REAL, EFFECTIVE, SAVED, FILES, COUNT };
    uint64_t users[COUNT];
    uint64_t groups[COUNT];
    Str user_line = proc_field(status, "Uid:");
    Str group_line = proc_field(status, "Gid:");
    for (size_t i = 0; i < COUNT; i++) {
        users[i] = proc_next_number(&user_line, 10);
        groups[i] = proc_next_number(&group_line, 10);
    }
    Credentials credentials = {users[EFFECTIVE], users[FILES], groups[EFFECTIVE], groups[FILES]};
    for (Str rest = proc_field(status, "Groups:"); rest.length;)
        LIST_PUSH(arena, &credentials.groups, (gid_t)proc_next_number(&rest, 10));
    Str capabilities = proc_field(status, "CapEff:");
    credentials.capabilities = proc_next_number(&capabilities, 16);
    return credentials;
}

static bool have_same_groups(const Credentials *left, const Credentials *right)
{
    size_t count = left->groups.count;
    return count == right->groups.count &&
           (!count || memcmp(left->groups.items, right->groups.items, count * sizeof(gid_t)) == 0);
}

bool credentials_equal(const Credentials *left, const Credentials *right)
{
    return left->user == right->user && left->file_user == right->file_user &&
           left->group == right->group && left->file_group == right->file_group &&
           left->capabilities == right->capabilities && have_same_groups(left, right);
}

static bool use_capabilities(const Credentials *own, uint64_t wanted)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
    uint64_t held = own->capabilities;
    struct __user_cap_data_struct halves[] = {
        {.effective = (uint32_t)(wanted & held), .permitted = (uint32_t)held},
        {.effective = (uint32_t)((wanted & held) >> 32), .permitted = (uint32_t)(held >> 32)},
    };
    return syscall(SYS_capset, &header, halves) == 0;
}

/* Our real and saved user stay, which keeps the capabilities within reach. */
static bool become(const Credentials *own, const Credentials *other, const Credentials *wanted)
{
    if (!use_capabilities(own, UINT64_MAX) ||
        (!have_same_groups(own, other) &&
         syscall(SYS_setgroups, wanted->groups.count, wanted->groups.items) != 0) ||
        syscall(SYS_setresgid, -1, wanted->group, -1) != 0 ||
        syscall(SYS_setresuid, -1, wanted->user, -1) != 0 || !use_capabilities(own, UINT64_MAX))
        return false;
    syscall(SYS_setfsgid, wanted->file_group);
    syscall(SYS_setfsuid, wanted->file_user);
    return use_capabilities(own, wanted->capabilities);
}

bool credentials_adopt(Call *call)
{
    const Caller *caller = call->caller;
    if (!caller->has_other_credentials || call->hand->has_adopted)
        return true;
    call->hand->has_adopted = true;
    if (become(&call->jail->own, &caller->credentials, &caller->credentials))
        return true;
    credentials_resume(call);
    return false;
}

void credentials_resume(Call *call)
{
    const Credentials *own = &call->jail->own;
    if (call->hand->has_adopted && !become(own, &call->caller->credentials, own))
        abort(); /* going on would give the next caller this one's rights */
    call->hand->has_adopted = false;
}
