'use strict';

const shop = require('./shop.cjs');

(async () => {
  const { createAgent, tool } = await shop.load('langchain');
  const { ChatOpenAI } = await shop.load('@langchain/openai');
  const tools = shop.tools.map(([name, schema, run]) => tool(run, { name, schema }));
  const model = new ChatOpenAI({ model: 'gpt-4o' });
  await createAgent({ model, tools }).invoke({ messages: 'go' });
  await shop.finish();
})();
