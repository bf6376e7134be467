// Where each agent framework calls a tool, and how it takes a denial for the tool's result.
'use strict';

/** @import { Failure } from './bindings' */
const { byRejecting } = require('./guard');
const { callTool, denialText } = require('./tool-calls');
const { wrap } = require('./wrap');

/** Functions and classes of a module, exported or not. @typedef {Record<string, any>} Found */

/**
 * Stands in for an object, some of whose methods count as the named tool.
 * @param {any} target
 * @param {string} name
 * @param {string[]} methods
 * @param {(error: Failure, args: any[]) => any} refuse
 */
function withGuardedMethods(target, name, methods, refuse = byRejecting) {
  const standIn = Object.create(target);
  for (const method of methods.filter((each) => typeof target[each] === 'function')) {
    /** @param {any[]} args */
    const value = (...args) =>
      callTool(
        name,
        args[0],
        () => target[method](...args),
        (error) => refuse(error, args),
      );
    Object.defineProperty(standIn, method, { value }); // the target may be frozen
  }
  return standIn;
}

/** @param {Found} found */
function adaptLangChain({ StructuredTool, _formatToolOutput: format }) {
  wrap(StructuredTool.prototype, 'call', (call, args, { name }) => {
    const [given, config] = args;
    const isCall = given?.type === 'tool_call';
    const toolCallId = (isCall && given.id) || config?.toolCall?.id;
    /** @param {Failure} error */
    const refuse = async (error) => {
      const content = denialText(error);
      if (!toolCallId || !format) return content;
      return Object.assign(format({ content, name, toolCallId }), { status: 'error' });
    };
    return callTool(name, isCall ? given.args : given, () => call(...args), refuse);
  });
}

/** @param {Found} found */
function adaptAgentsTools(found) {
  wrap(found, 'invokeFunctionTool', async (call, [request]) =>
    callTool(request.tool.name, request.input, () => call(request), denialText),
  );
}

const EDITS = ['createFile', 'updateFile', 'deleteFile'];
/** @type {[string, string, string, string[]][]} a runner, its tool, its handler, and the methods */
const AGENTS_RUNNERS = [
  ['executeShellActions', 'shell', 'shell', ['run']],
  ['executeApplyPatchOperations', 'applyPatch', 'editor', EDITS],
];

/** @param {Found} found */
function adaptAgentsRunners(found) {
  for (const [runner, kind, handler, methods] of AGENTS_RUNNERS) {
    /** @param {any} action */
    const guarded = (action) => {
      const tool = action[kind];
      const standIn = tool[handler] && withGuardedMethods(tool[handler], tool.name, methods);
      return { ...action, [kind]: { ...tool, [handler]: standIn } };
    };
    wrap(found, runner, (call, [agent, actions, ...rest]) =>
      call(agent, actions.map(guarded), ...rest),
    );
  }
  wrap(found, '_runComputerActionAndScreenshot', (call, args) => {
    const actions = args[1].actions ?? [args[1].action];
    const refuse = (/** @type {Failure} */ error) => byRejecting(error, args);
    return callTool('computer', { actions }, () => call(...args), refuse);
  });
}

/** @param {Found} found */
function adaptVercel(found) {
  // Version 4 ends the whole generation when a tool throws. Later ones tell the model.
  const refuse = found.ToolExecutionError
    ? async (/** @type {Failure} */ error) => denialText(error)
    : byRejecting;
  const before6 = ['executeTools', 'runToolsTransformation'];
  for (const runner of found.executeToolCall ? ['executeToolCall'] : before6) {
    wrap(found, runner, (call, [request]) => {
      const entries = Object.entries(request.tools ?? {}).map(([name, tool]) => [
        name,
        tool && withGuardedMethods(tool, name, ['execute'], refuse),
      ]);
      return call({ ...request, tools: request.tools && Object.fromEntries(entries) });
    });
  }
}

/**
 * @typedef {object} FrameworkModule
 * @property {string[]} needs it must declare one of these
 * @property {string[]} [wants] and may declare these
 * @property {string} [esm] the only ending under which it is an ES module, if that is known
 * @property {(found: Found) => void} adapt
 */

/** @type {Record<string, FrameworkModule>} by path, without the ending */
const FRAMEWORK_MODULES = {
  '@langchain/core/dist/tools/index': {
    needs: ['StructuredTool'],
    wants: ['_formatToolOutput'],
    adapt: adaptLangChain,
  },
  '@openai/agents-core/dist/tool': {
    needs: ['invokeFunctionTool'],
    esm: 'mjs',
    adapt: adaptAgentsTools,
  },
  '@openai/agents-core/dist/runner/toolExecution': {
    needs: ['_runComputerActionAndScreenshot'],
    wants: AGENTS_RUNNERS.map(([runner]) => runner),
    esm: 'mjs',
    adapt: adaptAgentsRunners,
  },
  'ai/dist/index': {
    needs: ['executeToolCall', 'executeTools'],
    wants: ['runToolsTransformation', 'ToolExecutionError'],
    adapt: adaptVercel,
  },
};

module.exports = { FRAMEWORK_MODULES };
