/* The gate's own routes. None of them can loosen the policy. */
#pragma once

#include "guard/gate/peer.h"

/* The step for a request whose target is a bare path. */
bool routes_begin(Peer *peer);

/* Whether the request is between a confined run and one inside it, and its step. */
bool inner_routes_serve(const Peer *peer);
bool inner_routes_begin(Peer *peer);

/* The step for a request to GATE_MCP_PATH. It passes MCP's streamable HTTP on to a team server's
 * proxy, with the server's key in place of the run's. The client learns neither that key nor the
 * address, and can reach no other route. */
bool mcp_begin(Peer *peer);

/* For a step that collects a small body into `current.body_text`, and then goes on so. */
bool routes_read_body(Peer *peer, bool (*then)(Peer *peer));
