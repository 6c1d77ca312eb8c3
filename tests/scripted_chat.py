"""The Chat Completions side of the scripted server. Under `/PROVIDER/v1`, it refuses what that provider does."""

import json
import re
import time

from scripted_replies import Lost, Raw, Refused, Stop, expect

SERVERS = ("openai", "gemini", "vllm", "llamacpp", "ollama")

SHAPE = {"type", "description", "enum", "anyOf", "properties", "required", "additionalProperties", "items"}
BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minItems", "maxItems"}
OPENAI_FORMATS = {"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}


def chat_error(status, message, code=None):
    type = "server_error" if status >= 500 else "invalid_request_error"
    return Raw(status, json.dumps({"error": {"message": message, "type": type, "param": None, "code": code}}))


def vet_chat_schema(server, schema):
    known = SHAPE | BOUNDS | {"format"} | (set() if server == "gemini" else {"pattern"})
    expect(schema.keys() <= known, f"Invalid schema: {sorted(schema.keys() - known)} is not permitted")
    expect("type" in schema or "anyOf" in schema, "Invalid schema: it must have a 'type' key")
    if server == "openai":
        expect(schema.get("format", "date") in OPENAI_FORMATS, "Invalid schema: unknown format")
        expect(not any(re.search('["\n]', str(each)) for each in schema.get("enum", ())), "Invalid schema: a quote")
        if schema.get("type") == "object":
            expect(schema.get("additionalProperties") is False, "Invalid schema: an object must be closed")
            expect(schema["required"] == list(schema["properties"]), "Invalid schema: every field must be required")
    if server in ("llamacpp", "ollama") and "pattern" in schema:
        expect(re.fullmatch(r"\^.*\$", schema["pattern"]), "JSON schema conversion failed: anchor the pattern")
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), schema.get("items")]
    for each in filter(None, inner):
        vet_chat_schema(server, each)


def vet_chat_request(server, request):
    limit = "max_completion_tokens" if server == "openai" else "max_tokens"
    expect(request["model"] and request.get(limit), f"model and {limit} are required")
    roles = [message["role"] for message in request["messages"]]
    expect(roles[-1] in ("user", "tool") and "system" not in roles[1:], "the roles are out of order")
    expect(server == "llamacpp" or "grammar" not in request, "unknown parameter")
    expect(server == "vllm" or "structured_outputs" not in request, "unknown parameter")
    if format := request.get("response_format"):
        expect(format["type"] == "json_schema" and format["json_schema"]["name"], "unknown format")
        expect(format["json_schema"]["schema"]["type"] == "object", "Invalid schema: the root must be an object")
        vet_chat_schema(server, format["json_schema"]["schema"])


class ScriptedChat:
    """Shares the script, the requests and the batches of `api`."""

    def __init__(self, api):
        self.api, self.files = api, {}

    def completion(self, server, request):
        try:
            vet_chat_request(server, request)
        except Refused as refusal:
            self.api.refusals.append(str(refusal))
            return chat_error(400, str(refusal))
        reply = self.api.next_reply(request, finished="stop")
        if not isinstance(reply, Stop):
            return reply
        message, reason = {"role": "assistant", "content": reply.text, "refusal": None}, reply.reason
        if reason == "refusal":
            message, reason = {**message, "content": None, "refusal": reply.text or "No."}, "stop"
        usage = {"prompt_tokens": 107, "completion_tokens": 20, "total_tokens": 127}
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "model": request["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": {**usage, "prompt_tokens_details": {"cached_tokens": 7}},
        }

    def keep(self, lines):
        self.files[id := f"file-{len(self.files) + 1}"] = lines
        return id

    def submit(self, body):
        lines = self.files[body["input_file_id"]]
        if any((each["method"], each["url"]) != ("POST", body["endpoint"]) for each in lines):
            return chat_error(400, "each line must post to the batch's endpoint")
        results = [{"custom_id": each["custom_id"], **self.result(each["body"])} for each in lines][::-1]
        done = [each for each in results if each["response"] and each["response"]["status_code"] == 200]
        failed = [each for each in results if each not in done]
        ended = {
            "status": "expired" if any(each["error"] for each in results) else "completed",
            "output_file_id": self.keep(done) if done else None,
            "error_file_id": self.keep(failed) if failed else None,
            "request_counts": {"total": len(results), "completed": len(done), "failed": len(failed)},
        }
        id = f"batch_{len(self.api.batches) + 1}"
        fixed = {"id": id, "object": "batch", "created_at": int(time.time()), "metadata": body.get("metadata")}
        self.api.batches[id] = {"results": results, "polls": 0, "fixed": fixed, "ended": ended}
        return self.api.on_submit(id) or self.status(id)

    def result(self, request):
        match reply := self.completion("openai", request):
            case Lost():
                code = {"expired": "batch_expired", "canceled": "batch_cancelled"}[reply.type]
                return {"response": None, "error": {"code": code, "message": "It was not run."}}
            case Raw():
                return {"response": {"status_code": reply.status, "body": json.loads(reply.body)}, "error": None}
        return {"response": {"status_code": 200, "body": reply}, "error": None}

    def status(self, id):
        batch = self.api.batches[id]
        return batch["fixed"] | (batch["ended"] if batch["polls"] >= 2 else {"status": "in_progress"})

    def route(self, method, server, steps, body):
        match method, server, steps:
            case "POST", _, ["chat", "completions"]:
                return self.completion(server, body)
            case "POST", "openai", ["files"]:
                return {"id": self.keep([json.loads(line) for line in body.split("\n") if line.startswith("{")])}
            case "GET", "openai", ["files", id, "content"] if id in self.files:
                return Raw(200, "".join(json.dumps(each) + "\n" for each in self.files[id]), "application/octet-stream")
            case "POST", "openai", ["batches"]:
                return self.submit(body)
            case "GET", "openai", ["batches"]:
                return self.api.listing(self.status)
            case "GET", "openai", ["batches", id] if id in self.api.batches:
                self.api.batches[id]["polls"] += 1
                return self.api.on_poll(id) or self.status(id)
        return chat_error(404, "not found")
