// What the ways of reaching the gate share.
'use strict';

/** The gate is gone or stuck: the one case that the fail mode decides. */
class Unreachable extends Error {}

/** Silence is never an allow, so the fail mode has no say once a person is being asked. */
const LOST_WHILE_ASKING = '{"reason":"the gate was lost while it waited for an approval"}';

module.exports = { LOST_WHILE_ASKING, Unreachable };
