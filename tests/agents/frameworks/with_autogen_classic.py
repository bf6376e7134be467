import asyncio
import os

import shop
from autogen import ConversableAgent, LLMConfig, register_function

config = LLMConfig({"model": "gpt-4o", "base_url": os.environ["OPENAI_BASE_URL"]})
quiet = {"human_input_mode": "NEVER", "silent": True}
clerk = ConversableAgent("clerk", llm_config=config, **quiet)
user = ConversableAgent("user", is_termination_msg=lambda message: message["content"], **quiet)
for function in (shop.refund, shop.lookup):
    register_function(function, caller=clerk, executor=user, description=function.__doc__)
user.initiate_chat(clerk, message="go", silent=True)
asyncio.run(user.a_initiate_chat(clerk, message="go", silent=True))
shop.finish()
