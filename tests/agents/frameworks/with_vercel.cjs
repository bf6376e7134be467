'use strict';

const shop = require('./shop.cjs');

(async () => {
  const { generateText, stepCountIs, streamText } = await shop.load('ai');
  const { createOpenAI } = await shop.load('@ai-sdk/openai');
  const model = createOpenAI({ baseURL: process.env.OPENAI_BASE_URL }).chat('gpt-4o');
  const request = (adapt) => {
    const tools = shop.tools.map(([name, schema, run]) => [
      name,
      Object.freeze({ inputSchema: schema, parameters: schema, execute: adapt(run) }),
    ]);
    const limit = stepCountIs ? { stopWhen: stepCountIs(20) } : { maxSteps: 20 };
    return { model, prompt: 'go', tools: Object.fromEntries(tools), ...limit };
  };
  // From version 5 on, a tool may give its results one by one.
  const inSteps = (run) =>
    async function* (input) {
      yield 'working';
      yield run(input);
    };
  await generateText(request((run) => run));
  await streamText(request(stepCountIs ? inSteps : (run) => run)).consumeStream();
  await shop.finish();
})();
