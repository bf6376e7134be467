import shop

from agents import Agent, Runner, function_tool

tools = [function_tool(shop.refund), function_tool(shop.lookup)]
Runner.run_sync(Agent(name="shop", model="gpt-4o", tools=tools), "go")
shop.finish()
