import asyncio

import shop
from crewai import Agent, Crew, Task
from crewai.tools import BaseTool, tool


class Lookup(BaseTool):
    name: str = "lookup"
    description: str = "Read the ledger."

    def _run(self, way: str) -> str:
        return shop.lookup(way)


refund = tool("Refund")(shop.refund)
refund.cache_function = lambda *_: False
agent = Agent(role="clerk", goal="help", backstory="none", llm="gpt-4o", tools=[refund, Lookup()])
Crew(agents=[agent], tasks=[Task(description="go", expected_output="text", agent=agent)]).kickoff()

# The way in for models that write their calls as text.
structured, large = refund.to_structured_tool(), '{"order": "A1", "amount": 500}'
for result in (
    structured.invoke(large),
    asyncio.run(structured.ainvoke(large)),
    refund.run("A1", 500),
):
    assert "large-refunds" in result
shop.finish()
