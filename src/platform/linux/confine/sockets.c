/* Connecting and binding a copy of the caller's socket, and judging where its datagrams go. */
#include "platform/linux/confine/socket_file.h"

#include <arpa/inet.h>
#include <linux/netlink.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/xattr.h>

enum { MESSAGE_LIMIT = 1024, DETOUR_WAIT_MS = 10000, LOOPBACK_NETWORK = 127, MAPPED_PREFIX = 12 };

#define PATH_OFFSET offsetof(struct sockaddr_un, sun_path)

typedef struct Endpoint {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
        struct sockaddr_un local;
        struct sockaddr_nl kernel;
        struct sockaddr_storage room;
    };
    socklen_t size;
} Endpoint;

typedef struct Socket {
    int copy; /* negative where none can be had */
    int family;
    bool is_stream;
    bool is_in_our_network;
} Socket;

static long read_endpoint(Call *call, uint64_t address, uint64_t size, Endpoint *endpoint)
{
    *endpoint = (Endpoint){.size = (socklen_t)size};
    if (endpoint->size > sizeof endpoint->room)
        return -EINVAL;
    return caller_read(call, address, &endpoint->room, endpoint->size);
}

static int read_option(int socket, int name)
{
    int value = 0;
    socklen_t size = sizeof value;
    return getsockopt(socket, SOL_SOCKET, name, &value, &size) == 0 ? value : -errno;
}

/* Without a copy, /proc still tells the protocol: "TCP", "UDPv6", "UNIX-STREAM"... */
static long describe_socket(Call *call, Socket *socket)
{
    char text[32] = {0};
    int file = caller_file(call, call->folders[0]);
    if (file < 0)
        return file;
    if (getxattr(descriptor_path(call->arena, file), "system.sockprotoname", text,
                 sizeof text - 1) < 0)
        return -ENOTSOCK;
    Str protocol = str_from(text);
    *socket = (Socket){-1, AF_INET, str_contains_any(protocol, "TCP STREAM"), true};
    if (str_contains_any(protocol, "UNIX NETLINK v6"))
        socket->family = str_contains(protocol, "v6") ? AF_INET6 : AF_NETLINK;
    if (str_starts_with(protocol, "UNIX"))
        socket->family = AF_UNIX;
    return 0;
}

static long find_socket(Call *call, Socket *socket)
{
    if (call->jail->level != CONFINE_FULL)
        return describe_socket(call, socket);
    int copy = caller_descriptor(call, call->folders[0]);
    int family = copy < 0 ? copy : read_option(copy, SO_DOMAIN);
    if (family < 0)
        return family;
    uint64_t network = 0;
    getsockopt(copy, SOL_SOCKET, SO_NETNS_COOKIE, &network, &(socklen_t){sizeof network});
    *socket = (Socket){copy, family, read_option(copy, SO_TYPE) == SOCK_STREAM,
                       network == call->jail->network};
    return 0;
}

/* Empty for an abstract address, which has no file. */
static Str local_path(Arena *arena, const Endpoint *endpoint)
{
    if (endpoint->any.sa_family != AF_UNIX || endpoint->size <= PATH_OFFSET ||
        endpoint->size > sizeof endpoint->local)
        return STR_EMPTY;
    const char *path = endpoint->local.sun_path;
    return str_copy(arena, (Str){path, strnlen(path, endpoint->size - PATH_OFFSET)});
}

static void lead_to_descriptor(Arena *arena, Endpoint *endpoint, int descriptor)
{
    const char *path = descriptor_path(arena, descriptor);
    *endpoint = (Endpoint){.local = {AF_UNIX}, .size = PATH_OFFSET + strlen(path)};
    memcpy(endpoint->local.sun_path, path, strlen(path));
}

/* The next three fill in the attempt, or leave its scheme empty when there is nothing to judge. The
 * endpoint is then one that leads us to just that destination. */

static long aim_at_local(Call *call, const Socket *socket, Endpoint *endpoint, Attempt *attempt)
{
    Str path = local_path(call->arena, endpoint);
    if (!path.length && endpoint->size > PATH_OFFSET && socket->is_in_our_network) {
        char *name = endpoint->local.sun_path;
        Str abstract = {name + 1, strnlen(name + 1, endpoint->size - PATH_OFFSET - 1)};
        attempt->file.written = attempt->file.real = str_concat(call->arena, STR("@"), abstract);
        attempt->scheme = STR("unix");
    }
    if (!path.length)
        return 0;
    Place place;
    long result = place_find(call, &(Path){path, AT_FDCWD, true}, false, &place);
    if (result < 0 || !S_ISSOCK(place.status.stx_mode))
        return result < 0 ? result : -ECONNREFUSED;
    lead_to_descriptor(call->arena, endpoint, place.file);
    attempt->file = place.names;
    attempt->scheme = place.is_private ? STR_EMPTY : STR("unix");
    return 0;
}

static void aim_at_address(Call *call, const Socket *socket, Endpoint *endpoint, Attempt *attempt)
{
    struct in6_addr *wide = &endpoint->v6.sin6_addr;
    bool is_wide = endpoint->any.sa_family == AF_INET6;
    uint8_t *bytes = is_wide ? wide->s6_addr : (uint8_t *)&endpoint->v4.sin_addr;
    if (is_wide && IN6_IS_ADDR_V4MAPPED(wide)) {
        bytes += MAPPED_PREFIX;
        is_wide = false;
    }
    /* No address at all would mean whichever one the socket is bound to. */
    if (is_wide && IN6_IS_ADDR_UNSPECIFIED(wide))
        *wide = in6addr_loopback;
    else if (!is_wide && !(bytes[0] | bytes[1] | bytes[2] | bytes[3]))
        memcpy(bytes, (uint8_t[]){LOOPBACK_NETWORK, 0, 0, 1}, sizeof(struct in_addr));
    /* A sandbox's own loopback leads only to what is in the sandbox. */
    if (!socket->is_in_our_network &&
        (is_wide ? IN6_IS_ADDR_LOOPBACK(wide) : bytes[0] == LOOPBACK_NETWORK))
        return;
    char *text = ARENA_ARRAY(call->arena, char, INET6_ADDRSTRLEN);
    attempt->ip = str_from(inet_ntop(is_wide ? AF_INET6 : AF_INET, bytes, text, INET6_ADDRSTRLEN));
    attempt->port = ntohs(endpoint->v4.sin_port);
    attempt->scheme = socket->is_stream ? STR("tcp") : STR("udp");
}

static long aim(Call *call, const Socket *socket, Endpoint *endpoint, Attempt *attempt)
{
    sa_family_t family = endpoint->any.sa_family;
    if (socket->family == AF_UNIX)
        return family == AF_UNIX ? aim_at_local(call, socket, endpoint, attempt) : 0;
    if (socket->family == AF_INET || socket->family == AF_INET6) {
        if (family == AF_INET || family == AF_INET6)
            aim_at_address(call, socket, endpoint, attempt);
        return 0;
    }
    if (socket->family == AF_NETLINK || socket->family == AF_ALG || !socket->is_in_our_network)
        return 0;
    return call_refuse(call, str_format(call->arena, "a socket of family %d", socket->family),
                       "rules know only TCP, UDP and Unix sockets");
}

static long connect_to(Call *call, const Socket *socket, const Endpoint *endpoint)
{
    return PERFORM(call, SYS_connect, socket->copy, (long)&endpoint->any, endpoint->size);
}

static long connect_to_loopback(Call *call, const Socket *socket, int port)
{
    uint16_t number = htons((uint16_t)port);
    Endpoint near = {.v4 = {AF_INET, number, {htonl(INADDR_LOOPBACK)}}, .size = sizeof near.v4};
    if (socket->family == AF_INET6) {
        near = (Endpoint){.v6 = {AF_INET6, number}, .size = sizeof near.v6};
        inet_pton(AF_INET6, "::ffff:127.0.0.1", &near.v6.sin6_addr);
    }
    return connect_to(call, socket, &near);
}

static bool is_under_way(const Socket *socket)
{
    uint8_t state; /* the first field of a tcp_info */
    return getsockopt(socket->copy, IPPROTO_TCP, TCP_INFO, &state, &(socklen_t){1}) == 0 &&
           state != TCP_CLOSE;
}

static long take_detour(Call *call, const Socket *socket, const Attempt *attempt)
{
    if (socket->family == AF_INET6)
        setsockopt(socket->copy, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    long result = connect_to_loopback(call, socket, attempt->detour_port);
    if (result < 0 && !is_under_way(socket))
        return result;
    Str preamble = attempt->detour_preamble;
    poll(&(struct pollfd){socket->copy, POLLOUT}, 1, DETOUR_WAIT_MS);
    if (send(socket->copy, preamble.data, preamble.length, MSG_NOSIGNAL) == (long)preamble.length)
        return result;
    shutdown(socket->copy, SHUT_RDWR);
    return -ECONNREFUSED;
}

long handle_connect(Call *call)
{
    Socket socket;
    Endpoint endpoint;
    Attempt attempt = {ATTEMPT_CONNECT};
    long result = find_socket(call, &socket);
    if (result == 0)
        result = read_endpoint(call, call->values[0], call->values[1], &endpoint);
    if (result == 0)
        result = aim(call, &socket, &endpoint, &attempt);
    if (result < 0)
        return result;
    /* Some clients wait for a connection by asking again, and then the kernel ignores the address.
     * Should another thread have disconnected the socket by now, port 0 leads nowhere. */
    if (socket.copy >= 0 && str_is(attempt.scheme, "tcp") && is_under_way(&socket))
        return connect_to_loopback(call, &socket, 0);
    attempt.can_detour =
        socket.copy >= 0 && socket.is_in_our_network && str_is(attempt.scheme, "tcp");
    if (attempt.scheme.length && !call_permits(call, &attempt))
        return call_deny(call, &attempt);
    if (socket.copy < 0)
        result = call_continue(call);
    else if (attempt.detour_port)
        result = take_detour(call, &socket, &attempt);
    else
        result = connect_to(call, &socket, &endpoint);
    if (result != -EALREADY && result != -EISCONN)
        call_conclude(call, &attempt);
    return result;
}

/* Left to choose a netlink address, the kernel first tries the id of the process that binds. */
static long bind_without_file(Call *call, const Socket *socket, const Endpoint *endpoint)
{
    if (socket->family == AF_NETLINK && !endpoint->kernel.nl_pid) {
        Endpoint own = *endpoint;
        for (Str ids = proc_field(caller_report(call, "status"), "NStgid:"); ids.length;)
            own.kernel.nl_pid = (uint32_t)proc_next_number(&ids, 10);
        if (PERFORM(call, SYS_bind, socket->copy, (long)&own.any, own.size) == 0)
            return 0;
    }
    return PERFORM(call, SYS_bind, socket->copy, (long)&endpoint->any, endpoint->size);
}

long handle_bind(Call *call)
{
    Socket socket;
    Endpoint endpoint;
    long result = find_socket(call, &socket);
    if (result == 0)
        result = read_endpoint(call, call->values[0], call->values[1], &endpoint);
    if (result < 0)
        return result;
    Path path = {local_path(call->arena, &endpoint), AT_FDCWD};
    if (socket.family != AF_UNIX || !path.text.length)
        return socket.copy < 0 ? call_continue(call) : bind_without_file(call, &socket, &endpoint);
    Place place;
    call_lock_names(call, true);
    result = place_find_entry(call, &path, &place);
    if (result < 0)
        return result;
    Attempt attempt = {ATTEMPT_WRITE, .file = place.names};
    if (!place.is_private && !call_permits(call, &attempt))
        return call_deny(call, &attempt);
    result = socket.copy < 0 ? call_continue(call)
                             : socket_file_bind(call, socket.copy, path.text, &place);
    if (result == 0)
        call_conclude(call, &attempt);
    return result;
}

/* Datagrams are judged and then let through: sending for the caller would give its messages our
 * credentials and our descriptors. */
static long judge_datagram(Call *call, uint64_t address, uint64_t size)
{
    if (!address || !size)
        return 0;
    Socket socket;
    Endpoint endpoint;
    Attempt attempt = {ATTEMPT_CONNECT};
    long result = find_socket(call, &socket);
    if (result < 0 || socket.is_stream)
        return result;
    result = read_endpoint(call, address, size < sizeof endpoint.room ? size : sizeof endpoint.room,
                           &endpoint);
    if (socket.family == AF_INET && endpoint.any.sa_family == AF_UNSPEC)
        endpoint.any.sa_family = AF_INET; /* as UDP takes it */
    if (result == 0)
        result = aim(call, &socket, &endpoint, &attempt);
    if (result < 0 || !attempt.scheme.length)
        return result;
    if (!call_permits(call, &attempt))
        return call_deny(call, &attempt);
    call_conclude(call, &attempt);
    return 0;
}

long handle_sendto(Call *call)
{
    long result = judge_datagram(call, call->values[2], (uint32_t)call->values[3]);
    return result < 0 ? result : call_continue(call);
}

static long judge_messages(Call *call, size_t count)
{
    for (size_t i = 0; i < count && i < MESSAGE_LIMIT; i++) {
        struct msghdr message;
        uint64_t address = call->values[0] + i * sizeof(struct mmsghdr);
        long result = caller_read(call, address, &message, sizeof message);
        if (result == 0)
            result = judge_datagram(call, (uintptr_t)message.msg_name, message.msg_namelen);
        if (result < 0)
            return result;
    }
    return call_continue(call);
}

long handle_sendmsg(Call *call)
{
    return judge_messages(call, 1);
}

long handle_sendmmsg(Call *call)
{
    return judge_messages(call, (uint32_t)call->values[1]);
}
