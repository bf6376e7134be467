'use strict';

const shop = require('./shop.cjs');

(async () => {
  const { Agent, run, tool } = await shop.load('@openai/agents');
  const tools = shop.tools.map(([name, parameters, execute]) =>
    tool({ name, description: name, parameters, execute }),
  );
  await run(new Agent({ name: 'shop', model: 'gpt-4o', tools }), 'go');
  await shop.finish();
})();
