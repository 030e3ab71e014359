"""The three model APIs: how to stream a reply, and how to read what a request tells the model."""

import json
from dataclasses import dataclass
from typing import Any, Protocol

Json = dict[str, Any]


@dataclass
class Result:
    """A tool's result, as the model receives it."""

    text: str
    images: list[str]
    """Each image, as a `data:` URL."""


class Api(Protocol):
    path: str
    """The end of the path that the host posts a conversation to."""

    def schema(self, request: Json, server: str, tool: str) -> Json | None:
        """The tool's input schema, or `None` if the request does not declare the tool."""

    def call(self, call_id: str, server: str, tool: str, arguments: Json) -> list[Json]:
        """The events of a reply that calls a tool."""

    def finish(self) -> list[Json]:
        """The events of a reply that ends the conversation."""

    def result(self, request: Json, call_id: str) -> Result:
        """The result of the latest call, whose id is `call_id`."""


class AnthropicMessages:
    path = "/v1/messages"

    def schema(self, request: Json, server: str, tool: str) -> Json | None:
        schemas = {it["name"]: it.get("input_schema") for it in request["tools"]}
        return schemas.get(f"mcp__{server}__{tool}")

    def call(self, call_id: str, server: str, tool: str, arguments: Json) -> list[Json]:
        block = {"type": "tool_use", "id": call_id, "name": f"mcp__{server}__{tool}", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        return self._message(call_id, block, delta, "tool_use")

    def finish(self) -> list[Json]:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        return self._message("last", block, delta, "end_turn")

    def result(self, request: Json, call_id: str) -> Result:
        contents = [it["content"] for it in request["messages"] if isinstance(it["content"], list)]
        (result,) = (it for blocks in contents for it in blocks if it.get("tool_use_id") == call_id)
        blocks = result["content"]
        if isinstance(blocks, str):
            return Result(blocks, [])
        images = [it["source"] for it in blocks if it["type"] == "image"]
        return Result(
            "\n".join(it["text"] for it in blocks if it["type"] == "text"),
            [f"data:{it['media_type']};base64,{it['data']}" for it in images],
        )

    def _message(self, name: str, block: Json, delta: Json, stop_reason: str) -> list[Json]:
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": "scripted"}
        return [
            {"type": "message_start", "message": message | {"content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
            {"type": "message_stop"},
        ]


class OpenAiResponses:
    path = "/responses"

    def schema(self, request: Json, server: str, tool: str) -> Json | None:
        namespaces = [it for it in request["tools"] if it.get("name") == f"mcp__{server}"]
        schemas = {it["name"]: it["parameters"] for group in namespaces for it in group["tools"]}
        return schemas.get(tool)

    def call(self, call_id: str, server: str, tool: str, arguments: Json) -> list[Json]:
        call = {"namespace": f"mcp__{server}", "name": tool, "arguments": json.dumps(arguments)}
        return self._response(call_id, {"type": "function_call", "call_id": call_id} | call)

    def finish(self) -> list[Json]:
        content = [{"type": "output_text", "text": "Done."}]
        return self._response("last", {"type": "message", "role": "assistant", "content": content})

    def result(self, request: Json, call_id: str) -> Result:
        items = [it for it in request["input"] if it.get("type") == "function_call_output"]
        (output,) = (it["output"] for it in items if it["call_id"] == call_id)
        if isinstance(output, str):
            return Result(output, [])
        return Result(
            "\n".join(it["text"] for it in output if it["type"] == "input_text"),
            [it["image_url"] for it in output if it["type"] == "input_image"],
        )

    def _response(self, name: str, item: Json) -> list[Json]:
        return [
            {"type": "response.created", "response": {"id": f"resp_{name}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"resp_{name}"}},
        ]


class GeminiContent:
    path = ":streamGenerateContent"

    def schema(self, request: Json, server: str, tool: str) -> Json | None:
        declarations = [it for group in request["tools"] for it in group["functionDeclarations"]]
        schemas = {it["name"]: it.get("parametersJsonSchema") for it in declarations}
        return schemas.get(f"mcp_{server}_{tool}")

    def call(self, call_id: str, server: str, tool: str, arguments: Json) -> list[Json]:
        call = {"id": call_id, "name": f"mcp_{server}_{tool}", "args": arguments}
        return self._candidate({"functionCall": call})

    def finish(self) -> list[Json]:
        return self._candidate({"text": "Done."})

    def result(self, request: Json, call_id: str) -> Result:
        parts = request["contents"][-1]["parts"]
        (response,) = (it["functionResponse"] for it in parts if "functionResponse" in it)
        assert response["id"].endswith(call_id), response
        parts = parts + response.get("parts", [])
        texts = [*response["response"].values(), *(it["text"] for it in parts if "text" in it)]
        images = [it["inlineData"] for it in parts if "inlineData" in it]
        return Result(
            "\n".join(texts), [f"data:{it['mimeType']};base64,{it['data']}" for it in images]
        )

    def _candidate(self, part: Json) -> list[Json]:
        content = {"role": "model", "parts": [part]}
        return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]
