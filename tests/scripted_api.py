"""A stand-in for the providers' APIs on the loopback interface. It refuses what they are documented to refuse."""

import hashlib
import json
import re
import threading
from collections import Counter, deque
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from scripted_chat import SERVERS, ScriptedChat
from scripted_replies import DROP, Lost, Raw, Refused, Stop, expect

KEY = "dummy-key"

ALWAYS = {"description", "title", "default", "$defs"}
KEYWORDS = {
    "object": {"properties", "required", "additionalProperties"},
    "array": {"items", "minItems"},
    "string": {"format", "pattern"},
    **{name: set() for name in ("number", "integer", "boolean", "null")},
}
FORMATS = {"date", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "time", "uri", "uuid"}


def error(status, type, message):
    return Raw(status, json.dumps({"type": "error", "error": {"type": type, "message": message}}))


def vet_schema(root):
    counts = {"optional": 0, "unions": 0}

    def vet(schema, trail):
        expect(isinstance(schema, dict), "a schema must be an object")
        keywords = schema.keys() - ALWAYS
        if "$ref" in schema:
            name = schema["$ref"].removeprefix("#/$defs/")
            expect(name in root.get("$defs", {}) and name not in trail, "dangling or recursive $ref")
            expect(keywords == {"$ref"}, "keywords beside $ref")
            return vet(root["$defs"][name], [*trail, name])
        if "anyOf" in schema:
            expect(keywords == {"anyOf"} and schema["anyOf"], "keywords beside anyOf")
            counts["unions"] += 1
            return [vet(branch, trail) for branch in schema["anyOf"]]
        if keywords & {"enum", "const"}:
            options = schema.get("enum", [schema.get("const")])
            expect(options and not any(isinstance(option, dict | list) for option in options), "complex enum")
            return expect(keywords <= {"enum", "const", "type"}, "keywords beside enum")
        expect("type" in schema, "a schema needs a type")
        types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        counts["unions"] += len(types) > 1
        unknown = keywords - {"type"}.union(*(KEYWORDS[type] for type in types))
        expect(not unknown, f"unsupported keywords {sorted(unknown)}")
        expect(schema.get("minItems", 0) in (0, 1), "minItems must be 0 or 1")
        expect(schema.get("format", "date") in FORMATS, "unsupported format")
        if "array" in types:
            vet(schema.get("items"), trail)
        if "object" in types:
            fields, required = schema.get("properties", {}), set(schema.get("required", ()))
            expect(schema.get("additionalProperties") is False, "additionalProperties must be false")
            expect(required <= fields.keys(), "a required field is not declared")
            counts["optional"] += len(fields.keys() - required)
            for field in fields.values():
                vet(field, trail)
        return None

    expect(root.get("type") == "object", "the root must be an object")
    vet(root, [])
    expect(counts["optional"] <= 24 and counts["unions"] <= 16, "the schema is too complex")


def blocks_of(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def signature(request, turns):
    """Binds a thinking block to all that came before it."""
    before = [request.get("system"), request.get("output_config"), request["messages"][:turns]]
    return hashlib.sha256(json.dumps(before, sort_keys=True).encode()).hexdigest()[:12]


def vet_request(request):
    messages = request["messages"]
    expect(request["model"] and request["max_tokens"] > 0, "model and max_tokens are required")
    expect("temperature" not in request, "temperature is not supported")
    expect(request.get("tool_choice", {}).get("type") not in ("any", "tool"), "a forced tool is not supported")
    expect(messages and messages[0]["role"] == "user", "the first message must be the user's")
    expect(messages[-1]["role"] != "assistant", "prefill is not supported")
    blocks = list(blocks_of(request.get("system", [])))
    for position, message in enumerate(messages):
        content = blocks_of(message["content"])
        expect(content and content[-1]["type"] != "thinking", "a message is empty, or ends in thinking")
        signed = [block["signature"] for block in content if block["type"] == "thinking"]
        expect(all(each == signature(request, position) for each in signed), "the history was edited")
        blocks += content
    expect(all(block["text"].strip() for block in blocks if block["type"] == "text"), "a text block is blank")
    expect(sum("cache_control" in block for block in blocks) <= 4, "more than 4 cache marks")
    if format := request.get("output_config", {}).get("format"):
        expect(format["type"] == "json_schema", "unknown format")
        vet_schema(format["schema"])


class ScriptedApi(ThreadingHTTPServer):
    """Replies with what `say` queued, and then with what `model` returns for the request.

    A reply is text, a JSON value, `Stop`, `Raw`, `Lost` or `DROP`. `requests` has all that were not refused.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.refusals, self.batches = deque(), [], [], {}
        self.model = lambda request: error(400, "invalid_request_error", "the script has run out")
        self.on_poll = lambda batch: None
        """May return a `Raw` to send in place of a batch's status."""
        self.on_submit = lambda batch: None
        """The same, once a batch has been created."""
        self.on_list = lambda: None
        """The same, in place of the list of batches."""
        self.chat = ScriptedChat(self)
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def say(self, *replies):
        self.script.extend(replies)

    def next_reply(self, request, finished):
        self.requests.append(request)
        reply = self.script.popleft() if self.script else self.model(request)
        if reply is DROP or isinstance(reply, Raw | Lost | Stop):
            return reply
        return Stop(finished, reply if isinstance(reply, str) else json.dumps(reply))

    def handle_error(self, request, client_address):
        """A client that is killed leaves a broken pipe."""

    def message(self, request):
        try:
            vet_request(request)
        except Refused as refusal:
            self.refusals.append(str(refusal))
            return error(400, "invalid_request_error", str(refusal))
        if not isinstance(reply := self.next_reply(request, finished="end_turn"), Stop):
            return reply
        thinking = {"type": "thinking", "thinking": "[1]", "signature": signature(request, len(request["messages"]))}
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": [thinking, {"type": "text", "text": reply.text}],
            "stop_reason": reply.reason,
            "usage": {"input_tokens": 100, "output_tokens": 20, "cache_read_input_tokens": 7},
        }

    def submit(self, requests):
        ids = [each["custom_id"] for each in requests]
        if not ids or len(set(ids)) < len(ids) or not all(re.fullmatch(r"[\w-]{1,64}", id, re.ASCII) for id in ids):
            return error(400, "invalid_request_error", "each custom_id must be unique, and 1 to 64 characters")
        results = [{"custom_id": each["custom_id"], "result": self.result(each["params"])} for each in requests]
        id = f"msgbatch_{len(self.batches) + 1}"
        self.batches[id] = {"results": results[::-1], "polls": 0, "created": datetime.now(UTC)}
        return self.on_submit(id) or self.status(id)

    def result(self, request):
        match reply := self.message(request):
            case Lost():
                return {"type": reply.type}
            case Raw():
                return {"type": "errored", "error": json.loads(reply.body)}
        return {"type": "succeeded", "message": reply}

    def status(self, id):
        batch = self.batches[id]
        status = {"id": id, "type": "message_batch", "created_at": batch["created"].isoformat()}
        if batch["polls"] < 2:
            counts = {"processing": len(batch["results"])}
            return status | {"processing_status": "in_progress", "request_counts": counts, "results_url": None}
        counts = Counter(each["result"]["type"] for each in batch["results"])
        url = f"{self.url}/v1/messages/batches/{id}/results"
        return status | {"processing_status": "ended", "request_counts": counts, "results_url": url}

    def listing(self, status):
        return self.on_list() or {"data": [status(id) for id in reversed(self.batches)], "has_more": False}

    def route(self, method, path, body):
        match method, path.partition("?")[0].split("/")[1:]:
            case _, [server, "v1", *steps] if server in SERVERS:
                return self.chat.route(method, server, steps, body)
            case "POST", ["v1", "messages"]:
                return self.message(body)
            case "POST", ["v1", "messages", "batches"]:
                return self.submit(body["requests"])
            case "GET", ["v1", "messages", "batches"]:
                return self.listing(self.status)
            case "GET", ["v1", "messages", "batches", id] if id in self.batches:
                self.batches[id]["polls"] += 1
                return self.on_poll(id) or self.status(id)
            case "GET", ["v1", "messages", "batches", id, "results"]:
                return Raw(200, "".join(json.dumps(each) + "\n" for each in self.batches[id]["results"]), "text/plain")
        return error(404, "not_found_error", "not found")


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        body = sent if self.headers.get_content_maintype() == "multipart" else json.loads(sent or "null")
        self.server.last_headers = self.headers
        key = self.headers.get("x-api-key") or self.headers.get("authorization", "").removeprefix("Bearer ")
        if key == KEY:
            reply = self.server.route(self.command, self.path, body)
        else:
            reply = error(401, "authentication_error", f"invalid key {key}")
        if reply is DROP:
            return
        status, text, type = reply if isinstance(reply, Raw) else Raw(200, json.dumps(reply))
        self.send_response(status)
        for name, value in {"content-type": type, "content-length": len(text.encode()), "retry-after-ms": 1}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = respond

    def log_message(self, *_):
        pass
