'use strict';

const shop = require('./shop.cjs');

async function act() {
  require('node:fs').writeFileSync('acted', '');
  return { output: [] };
}

(async () => {
  const { Agent, applyPatchTool, computerTool, run, shellTool } = await shop.load('@openai/agents');
  const tools = [
    shellTool({ shell: { run: act } }),
    applyPatchTool({ editor: { createFile: act, updateFile: act, deleteFile: act } }),
    computerTool({ computer: { click: act, screenshot: async () => 'AAAA' } }),
  ];
  await run(new Agent({ name: 'shop', model: 'gpt-5.5', tools }), 'go');
})().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
