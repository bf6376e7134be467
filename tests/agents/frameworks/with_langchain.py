import asyncio
import os

import shop
from langchain.agents import create_agent
from langchain.tools import ToolRuntime
from langchain_openai import ChatOpenAI


def refund(order: str, amount: int, runtime: ToolRuntime) -> str:
    """Refund an order."""
    return shop.refund(order, amount)


async def lookup(way: str) -> str:
    """Read the ledger."""
    await asyncio.sleep(0)
    return shop.lookup(way)


model = ChatOpenAI(model="gpt-4o", base_url=os.environ["OPENAI_BASE_URL"])
create_agent(model, [refund, shop.lookup]).invoke({"messages": "go"})
asyncio.run(create_agent(model, [refund, lookup]).ainvoke({"messages": "go"}))
shop.finish()
