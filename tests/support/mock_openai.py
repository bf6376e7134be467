"""A scripted model behind OpenAI's chat and responses APIs, as agent frameworks use them."""

import http.server
import json

from support.mock_models import FAREWELL, Model


def chat_reply(number, call):
    message = {"role": "assistant", "content": None if call else FAREWELL}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        tool_call = {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
        message["tool_calls"] = [tool_call]
    choice = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    return {
        "id": f"chat_{number}",
        "object": "chat.completion",
        "created": 1,
        "model": "gpt-4o",
        "choices": [{**choice, "message": message, "delta": message}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }


def responses_reply(number, call):
    """A call is a function's name and arguments, or a whole output item."""
    if isinstance(call, dict):
        item = call
    elif call:
        item = {"type": "function_call", "name": call[0], "arguments": json.dumps(call[1])}
    else:
        content = [{"type": "output_text", "text": FAREWELL, "annotations": []}]
        item = {"type": "message", "role": "assistant", "content": content}
    item = {"id": f"item_{number}", "call_id": f"call_{number}", "status": "completed", **item}
    return {
        "id": f"response_{number}",
        "object": "response",
        "status": "completed",
        "output": [item],
    }


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_chat = self.path.endswith("/chat/completions")
        results = [
            json.dumps(item)
            for item in request["messages" if is_chat else "input"]
            if item.get("role") == "tool" or item.get("type", "").endswith("_output")
        ]
        script = self.server.script
        call = script[len(results)] if len(results) < len(script) else None
        if not call:
            self.server.results.append(results)
        text = json.dumps((chat_reply if is_chat else responses_reply)(len(results), call))
        kind = "text/event-stream" if request.get("stream") else "application/json"
        body = (f"data: {text}\n\ndata: [DONE]\n\n" if request.get("stream") else text).encode()
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def openai_model(unbound_socket, script):
    """Its `results` has a list for each conversation that reached the end of the script."""
    model = Model(None, unbound_socket)
    model.RequestHandlerClass, model.script = Handler, script
    return model
