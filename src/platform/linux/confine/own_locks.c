/* Closing any descriptor of a file drops all of a process's classic locks on it, and we open and
 * close files for others: a `grep` through the home folder would unlock the audit log under SQLite.
 * So SQLite's locks are made to belong to its own descriptors. Other processes see no difference.
 */
#include "platform/linux/confine/supervisor.h"

#include <fcntl.h>
#include <sqlite3.h>

static int control_file(int descriptor, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (command == F_GETLK || command == F_SETLK) {
        ((struct flock *)argument)->l_pid = 0;
        command = command == F_GETLK ? F_OFD_GETLK : F_OFD_SETLK;
    }
    return fcntl(descriptor, command, argument);
}

void own_locks_tie_to_descriptors(void)
{
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    system->xSetSystemCall(system, "fcntl", (sqlite3_syscall_ptr)control_file);
}
