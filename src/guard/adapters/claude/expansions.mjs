// A hooks module for Claude Code 2.1.358. It puts to the run's hook what Claude does without a tool
// call: the shell lines of skills and commands, and the files that a prompt names with "@". It also
// reports how the user answers the hook's questions.
// The run puts `RUN` before this text.
/* global RUN, crypto */

const FAILED = 'sentinel-env: the hook failed';

async function runHook($, payload) {
  const stdin = JSON.stringify({ ...payload, cwd: await $.session.cwd() });
  return $.process.run(['/bin/sh', '-c', RUN.line], { stdin });
}

/** Why the call may not go ahead, or nothing. */
async function objection($, tool, input) {
  const payload = { tool_name: tool, tool_input: input, is_expansion: true };
  const { exitCode, stdout } = await runHook($, payload);
  if (exitCode !== 0) return FAILED;
  const answer = JSON.parse(stdout || '{}');
  const reason = answer.hookSpecificOutput?.permissionDecisionReason;
  const notice = reason || answer.systemMessage;
  if (notice) await $.ui.log(notice.replace('sentinel-env: ', '')); // Claude adds the name itself
  return reason;
}

/** What tells our reports from a command's. Claude's state keeps it through a reload. */
const SECRET = { plugin: 'sentinel-env', key: 'secret' };
let secret;
/** The calls that were put to the user, by id, and the approved ones that may still be running. */
const asked = new Map();
const unended = new Set();
let isAttended = false;

async function report($, promptReport, call = {}) {
  await runHook($, { ...call, prompt_report: { ...promptReport, secret } });
}

async function startSession($, event, next) {
  await $.env.set('SENTINELGATE_MODULE', RUN.id);
  isAttended = event.isInteractive;
  secret ??= (await $.state.get(SECRET)).value;
  if (RUN.mayAsk && !secret) {
    secret = crypto.randomUUID();
    await $.state.set(SECRET, secret);
    await report($, { event: 'enrol', source: 'claude', is_unattended: !isAttended });
  }
  return next(event);
}

async function noteQuestion($, event, next) {
  const verdict = await next(event);
  if (verdict.decision === 'ask' && verdict.hook === 'PreToolUse') {
    const call = { tool_name: event.tool, tool_input: event.input };
    asked.set(event.tool_use_id, { call, agent: event.agentId });
  }
  return verdict;
}

async function endCall($, id) {
  unended.delete(id);
  await report($, { event: 'end', call: id });
}

/** A call gets here only after a Yes. */
async function carryOver($, event, next) {
  const id = event.tool_use_id;
  const question = asked.get(id);
  if (!asked.delete(id)) return next(event);
  await report($, { event: 'yes', call: id }, question.call);
  unended.add(id);
  const outcome = await next(event);
  // No process can be started for a call that has been interrupted.
  if (!outcome.result?.backgroundTaskId && !next.signal.aborted) await endCall($, id);
  return outcome;
}

async function endTurn($, event, next) {
  for (const [id, { call, agent }] of asked) {
    if (agent !== event.agentId) continue;
    asked.delete(id);
    if (isAttended) await report($, { event: 'no', call: id }, call);
  }
  return next(event);
}

async function startTurn($, event, next) {
  for (const id of event.agentId === undefined ? unended : []) await endCall($, id);
  return next(event);
}

async function checkLine($, event, next) {
  const reason = await objection($, event.tool, event.input);
  return reason ? { decision: 'deny', reason } : next(event);
}

async function checkMention($, event, next) {
  const reason = await objection($, 'Read', { file_path: event.path });
  return reason ? { deny: reason } : next(event);
}

/** Leaves out what CLAUDE.md and its like import and may not. */
async function checkImports($, event, next) {
  const context = await next(event);
  const files = context.instructionFiles ?? event.instructionFiles ?? [];
  const kept = [];
  for (const file of files) {
    if (!file.parent || !(await objection($, 'Read', { file_path: file.path }))) kept.push(file);
  }
  return kept.length === files.length ? context : { ...context, instructionFiles: kept };
}

/** The same for those that come with a file that is read. Nothing tells an import from the rest. */
async function checkLaterInstructions($, event, next) {
  const [, path] = /^Contents of (.*?):\n\n/s.exec(event.text);
  const reason = await objection($, 'Read', { file_path: path });
  return reason ? { text: reason } : next(event);
}

// Claude skips a hook that fails, unless it has a `catch`.
export function register(on) {
  on('session.start', startSession);
  // Only then, since a hook on 'tool.run' keeps a web fetch from moving to the background.
  if (RUN.mayAsk) {
    on('tool.check', noteQuestion);
    on('tool.run', carryOver);
    on('turn.complete', endTurn);
    on('turn.start', startTurn);
  }
  // The model's own calls have been through PreToolUse by now.
  on('tool.check', { tool_use_id: /:preamble-/ }, checkLine).catch(() => ({
    decision: 'deny',
    reason: FAILED,
  }));
  on('prompt.mention', checkMention).catch(() => ({ deny: FAILED }));
  on('prompt.context', checkImports).catch(($, event) => ({ ...event, instructionFiles: [] }));
  on('prompt.attachment', { type: 'nested_memory' }, checkLaterInstructions).catch(() => ({
    text: FAILED,
  }));
}
