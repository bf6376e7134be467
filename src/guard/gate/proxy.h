/* The forward proxy: a request or CONNECT is judged by name, then by address, and only then is
 * that address dialled. */
#pragma once

#include "guard/gate/peer.h"

/* The step for a request that names another server. */
bool proxy_begin(Peer *peer);

/* Takes what follows on the connection as requests to that scheme, host and port, ending any TLS.
 */
bool proxy_inspect(Peer *peer, Url place);

/* Answers 403, naming the rule. */
bool proxy_deny(Peer *peer, const Decision *decision);

/* The step that follows tunnel_start on `current.tunnel`. */
bool proxy_run_tunnel(Peer *peer);

/* A proxied request as rules see it: an http_request named for the method, whose arguments are
 * `url`, `path` and `headers`. */
ActionRequest proxy_action(Arena *arena, const HttpHead *head, const Url *url);
