#include "platform/path.h"
#include "platform/shared_home.h"

#include <sys/vfs.h>

/* From linux/magic.h, and for the rest coreutils' stat.c. */
static const uint32_t shared_types[] = {
    0x5346414F, /* AFS */
    0x6B414653, /* the kernel's own AFS */
    0x19830326, /* BeeGFS */
    0x00C36400, /* Ceph */
    0xFF534D42, /* CIFS */
    0x73757245, /* Coda */
    0x65735546, /* FUSE: sshfs, GlusterFS, virtiofs... It does not say which. */
    0x01161970, /* GFS2 */
    0x47504653, /* GPFS */
    0x0BD00BD0, /* Lustre */
    0x00006969, /* NFS */
    0x7461636F, /* OCFS2 */
    0xAAD7AAEA, /* PanFS */
    0x7C7C6673, /* Parallels' shared folders */
    0x0000517B, /* SMB */
    0xFE534D42, /* SMB2 */
    0xBEEFDEAD, /* StorNext */
    0x786F4256, /* VirtualBox's shared folders */
    0xBACBACBC, /* VMware's shared folders */
    0xA501FCF5, /* VxFS */
    0x01021997, /* 9p */
};

bool file_system_is_shared(Arena *arena, Str path)
{
    struct statfs status;
    if (statfs(system_path(arena, path), &status) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(shared_types); i++) {
        if ((uint32_t)status.f_type == shared_types[i])
            return true;
    }
    return false;
}
