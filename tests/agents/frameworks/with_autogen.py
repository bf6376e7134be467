import asyncio

import shop
from autogen_agentchat.agents import AssistantAgent
from autogen_core import CancellationToken
from autogen_core.tools import BaseStreamTool
from autogen_ext.models.openai import OpenAIChatCompletionClient
from pydantic import BaseModel, RootModel

Text = RootModel[str]


class Way(BaseModel):
    way: str


class Lookup(BaseStreamTool[Way, Text, Text]):
    async def run(self, args: Way, cancellation_token: CancellationToken):
        raise NotImplementedError

    async def run_stream(self, args: Way, cancellation_token: CancellationToken):
        yield Text(shop.lookup(args.way))


async def main():
    for lookup in (shop.lookup, Lookup(Way, Text, "lookup", "Read the ledger.")):
        model = OpenAIChatCompletionClient(model="gpt-4o")
        agent = AssistantAgent("shop", model, tools=[shop.refund, lookup], max_tool_iterations=20)
        await agent.run(task="go")


asyncio.run(main())
shop.finish()
