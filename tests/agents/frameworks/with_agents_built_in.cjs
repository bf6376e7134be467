'use strict';

const shop = require('./shop.cjs');

async function act() {
  require('node:fs').writeFileSync('acted', '');
  return { output: [] };
}

(async () => {
  const { Agent, applyPatchTool, computerTool, run, shellTool } = await shop.load('@openai/agents');
  const moves = ['click', 'doubleClick', 'drag', 'keypress', 'move', 'scroll', 'type', 'wait'];
  const computer = Object.fromEntries(moves.map((move) => [move, act]));
  const tools = [
    shellTool({ shell: {} }),
    applyPatchTool({ editor: { createFile: act, updateFile: act, deleteFile: act } }),
    computerTool({ computer: { ...computer, screenshot: async () => 'AAAA' } }),
  ];
  tools[0].shell.run = act;
  await run(new Agent({ name: 'shop', model: 'gpt-5.5', tools }), 'go');
})().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
