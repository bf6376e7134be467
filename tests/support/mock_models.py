"""A scripted model behind each agent's API, and how to point the real agent at it."""

import http.server
import json
import threading

from support.sandbox import write

# Not among the addresses that skip the proxy, so the model's traffic meets the policy too.
MODEL_HOST = "127.0.0.2"
FAREWELL = "the script is over"


def typed(*events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


class Claude:
    name = "claude"
    path = "/v1/messages"
    arguments = ("-p", "go", "--allowedTools", "Bash,Read,Write,Edit,WebFetch,mcp__demo")
    key = "ANTHROPIC_API_KEY"
    history = ".claude/projects/*/*.jsonl"

    def configure(self, sandbox, url):
        switches = "DISABLE_TELEMETRY DISABLE_AUTOUPDATER CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"
        sandbox.env |= dict.fromkeys(switches.split(), "1")
        sandbox.env |= {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy"}

    def shell(self, line):
        return "Bash", {"command": line}

    def results(self, request):
        contents = [message["content"] for message in request["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        return [block["content"] for block in blocks if block["type"] == "tool_result"]

    def reply(self, number, call):
        if call:
            block = {"type": "tool_use", "id": f"toolu_{number}", "name": call[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": FAREWELL}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
        stop = {"stop_reason": "tool_use" if call else "end_turn"}
        return typed(
            {"type": "message_start", "message": {**message, "model": "mock", "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": usage},
            {"type": "message_stop"},
        )


class Gemini:
    name = "gemini"
    path = ":streamGenerateContent"
    arguments = ("-m", "gemini-2.5-flash", "-p", "go", "--approval-mode", "yolo")
    key = "GEMINI_API_KEY"
    history = ".gemini/tmp/*/chats/*"

    def settings(self, **security):
        return {
            "security": {"auth": {"selectedType": "gemini-api-key"}, **security},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
        }

    def configure(self, sandbox, url):
        sandbox.env |= {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        write(sandbox.home / ".gemini/settings.json", self.settings())

    def shell(self, line):
        return "run_shell_command", {"command": line}

    def results(self, request):
        parts = [part for content in request["contents"] for part in content["parts"]]
        return [part["functionResponse"] for part in parts if "functionResponse" in part]

    def reply(self, _number, call):
        part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": FAREWELL}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return f"data: {json.dumps({'candidates': [candidate]})}\n\n"


class Codex:
    name = "codex"
    path = "/v1/responses"
    arguments = ("exec", "--skip-git-repo-check", "-s", "danger-full-access", "go")
    key = "MOCK_KEY"
    history = ".codex/sessions/**/*.jsonl"

    def configure(self, sandbox, url):
        sandbox.env["MOCK_KEY"] = "dummy"
        lines = [
            'model = "gpt-5.5"',
            'model_provider = "mock"',
            "check_for_update_on_startup = false",
            "analytics.enabled = false",
            "features.plugins = false",
            "[model_providers.mock]",
            'name = "mock"',
            f'base_url = "{url}/v1"',
            'env_key = "MOCK_KEY"',
            'wire_api = "responses"',
            f'[projects."{sandbox.project}"]',
            'trust_level = "trusted"',
        ]
        write(sandbox.home / ".codex/config.toml", "\n".join(lines) + "\n")

    def shell(self, line):
        return "exec_command", {"cmd": line, "login": False}

    def results(self, request):
        return [item["output"] for item in request["input"] if "output" in item]

    def reply(self, number, call):
        if not call:
            content = [{"type": "output_text", "text": FAREWELL}]
            item = {"type": "message", "role": "assistant", "content": content}
        elif isinstance(call[1], str):
            item = {"type": "custom_tool_call", "input": call[1]}
        else:
            item = {"type": "function_call", "arguments": json.dumps(call[1])}
        if call:
            item |= {"call_id": f"call_{number}", "name": call[0]}
        response = {"id": f"response_{number}"}
        return typed(
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        )


def is_main(request):
    """Agents have conversations on the side. That for Codex's title is offered one tool."""
    return [tool.get("name") for tool in request.get("tools") or []] not in ([], ["apply_patch"])


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        model, api = self.server, self.server.api
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if not self.path.partition("?")[0].endswith(api.path):
            self.send_error(404)
            return
        request = json.loads(body)
        model.requests.append(request)
        model.fields.append(str(self.headers))
        results = api.results(request)
        is_main_conversation = is_main(request)
        if is_main_conversation:
            model.results = [json.dumps(result) for result in results]
        has_more = is_main_conversation and len(results) < len(model.script)
        text = api.reply(len(results), model.script[len(results)] if has_more else None).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    def log_message(self, *_):
        pass


class Model(http.server.ThreadingHTTPServer):
    """Makes the calls of `script`, one a turn, and keeps in `results` what it is told of each."""

    def __init__(self, api, unbound_socket, tls=None):
        super().__init__((MODEL_HOST, 0), Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = unbound_socket
        self.socket.bind(self.server_address)
        self.socket.listen()
        self.url = f"{'https' if tls else 'http'}://{MODEL_HOST}:{self.socket.getsockname()[1]}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.fields = []
        self.api, self.script, self.results, self.requests = api, [], [], []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
