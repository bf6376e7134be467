/* A direct connection that the supervisor has led to the gate. It is judged once, by the name that
 * its first bytes give, and then tunnelled. The parent proxy is not used, as the program did not.
 * One to a secret's host is served as if it had come to the proxy.
 */
#pragma once

#include "guard/gate/peer.h"

/* The step for a connection that begins with a ticket. */
bool detour_begin(Peer *peer);

/* Whether a gate that is stopping should first let the peer deliver what the program sent. */
bool detour_lingers(Peer *peer);

/* Where clients speak first, and name their host. */
bool detour_is_web_port(int port);

/* Under which a connection that was dialled for a detour waits in the dialer. */
Str detour_key(Arena *arena, Str ip, int port);

/* All but its waker. */
Naming detour_naming(Peers *peers, Arena *arena, const DirectConnection *connection);
