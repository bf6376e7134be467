// A hooks module for Claude Code 2.1.358. It puts to the run's hook what Claude does without a tool
// call: the shell lines of skills and commands, and the files that a prompt names with "@".
// The run puts `RUN` before this text.
/* global RUN */

const FAILED = 'sentinel-env: the hook failed';

/** Why the call may not go ahead, or nothing. */
async function objection($, tool, input) {
  const cwd = await $.session.cwd();
  const stdin = JSON.stringify({ tool_name: tool, tool_input: input, cwd, is_expansion: true });
  const { exitCode, stdout } = await $.process.run(['/bin/sh', '-c', RUN.line], { stdin });
  if (exitCode !== 0) return FAILED;
  const answer = JSON.parse(stdout || '{}');
  const reason = answer.hookSpecificOutput?.permissionDecisionReason;
  const notice = reason || answer.systemMessage;
  if (notice) await $.ui.log(notice.replace('sentinel-env: ', '')); // Claude adds the name itself
  return reason;
}

async function markLoaded($, event, next) {
  await $.env.set('SENTINELGATE_MODULE', RUN.id);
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
  on('session.start', markLoaded);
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
