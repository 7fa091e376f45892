"""A stand-in for a model provider's /v1/responses, which has Codex run one command a turn."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ScriptedModel(ThreadingHTTPServer):
    """`commands` maps words of a user's message to the shell command that answers it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.commands = {}
        self.heard = []
        self.outputs = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_item(self, request):
        last = request["input"][-1]
        said = last["content"][-1]["text"] if last.get("role") == "user" else ""
        if last.get("type") == "function_call_output":
            self.outputs.append(last["output"])
        for words, command in self.commands.items():
            if said.startswith("[wulin]") and words in said:
                self.heard.append(said)
                call = {"name": "exec_command", "arguments": json.dumps({"cmd": command})}
                return {"type": "function_call", "call_id": f"call-{len(self.heard)}", **call}
        content = [{"type": "output_text", "text": "Done."}]
        return {"type": "message", "role": "assistant", "content": content}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        events = [
            {"type": "response.created", "response": {"id": "r"}},
            {"type": "response.output_item.done", "item": self.server.next_item(request)},
            {"type": "response.completed", "response": {"id": "r"}},
        ]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass
