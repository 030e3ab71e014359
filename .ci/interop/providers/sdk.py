"""What the providers' official SDKs send and accept."""

import json
from collections.abc import Iterator
from typing import Any

from anthropic import types as anthropic
from google.genai import types as gemini
from openai.types import chat, responses
from pydantic import BaseModel, TypeAdapter

Json = dict[str, Any]
Call = tuple[str, Json]

DECLARATION: dict[str, object] = {
    "openai": chat.ChatCompletionFunctionToolParam,
    "openai-responses": responses.FunctionToolParam,
    "anthropic": anthropic.ToolParam,
    "gemini": gemini.FunctionDeclaration,
}
ANSWER: dict[str, object] = {
    "openai": chat.ChatCompletionToolMessageParam,
    "openai-responses": responses.response_input_param.FunctionCallOutput,
    "anthropic": anthropic.MessageParam,
    "gemini": gemini.Content,
}
REPLAY: dict[str, object] = {
    "openai": chat.ChatCompletionAssistantMessageParam,
    "openai-responses": responses.ResponseInputItemParam,
    "anthropic": anthropic.MessageParam,
    "gemini": gemini.Content,
}
PROVIDERS = list(DECLARATION)


def check(kind: Any, value: Json) -> None:  # noqa: ANN401 (a class or a union)
    """Raises a `ValidationError` for a wrong type or an unknown key, at any depth."""
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        # Only in JSON does strict mode take Base64 for bytes.
        kind.model_validate_json(json.dumps(value), strict=True, extra="forbid")
    else:
        # It must outlive the iterators that it gives.
        adapter = TypeAdapter[object](kind)
        drain(adapter.validate_python(value, strict=True, extra="forbid"))


def drain(value: object) -> None:
    # Pydantic checks an `Iterable` only as it is read.
    if isinstance(value, dict | list | Iterator):
        for item in value.values() if isinstance(value, dict) else value:
            drain(item)


def turn(provider: str, calls: list[Call]) -> BaseModel | list[BaseModel]:
    """A model's turn: some thought or text, then the calls, whose ids are c0, c1 and so on."""
    numbered = [(f"c{at}", name, arguments) for at, (name, arguments) in enumerate(calls)]
    if provider == "openai":
        function = chat.chat_completion_message_function_tool_call.Function
        return chat.ChatCompletionMessage(
            role="assistant",
            content="One moment.",
            tool_calls=[
                chat.ChatCompletionMessageFunctionToolCall(
                    id=id, type="function", function=function(name=name, arguments=json.dumps(args))
                )
                for id, name, args in numbered
            ]
            or None,
        )
    if provider == "openai-responses":
        items = [
            responses.ResponseFunctionToolCall(
                type="function_call", id=f"fc_{id}", call_id=id, name=name, arguments=json.dumps(it)
            )
            for id, name, it in numbered
        ]
        return [responses.ResponseReasoningItem(type="reasoning", id="rs_1", summary=[]), *items]
    if provider == "anthropic":
        uses = [
            anthropic.ToolUseBlock(type="tool_use", id=id, name=name, input=args)
            for id, name, args in numbered
        ]
        return anthropic.Message(
            type="message",
            id="msg_1",
            role="assistant",
            model="any",
            content=[anthropic.ThinkingBlock(type="thinking", thinking="", signature="s"), *uses],
            usage=anthropic.Usage(input_tokens=1, output_tokens=1),
        )
    parts = [
        gemini.Part(
            function_call=gemini.FunctionCall(id=id, name=name, args=args), thought_signature=b"s"
        )
        for id, name, args in numbered
    ]
    return gemini.Content(role="model", parts=[gemini.Part(text="One moment."), *parts])


def gemini_response(content: BaseModel | list[BaseModel], model: str) -> BaseModel:
    """A whole response, which names its model."""
    assert isinstance(content, gemini.Content)
    candidate = gemini.Candidate(content=content, finish_reason=gemini.FinishReason.STOP)
    return gemini.GenerateContentResponse(candidates=[candidate], model_version=model)


def dump(turn: BaseModel | list[BaseModel], as_on_the_wire: bool) -> str:
    """Either the API's own JSON, or `model_dump_json()` with its nulls and Python's names."""
    if isinstance(turn, list):
        return f"[{','.join(dump(item, as_on_the_wire) for item in turn)}]"
    return turn.model_dump_json(by_alias=as_on_the_wire, exclude_none=as_on_the_wire)
