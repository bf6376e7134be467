"""A tool's arguments, as JSON and as the tool will get them."""

from __future__ import annotations

from .bindings import Any


def as_json(value: object) -> Any:
    """A program may pass a tool anything. What JSON cannot hold is judged as its text."""
    import json

    def fields(item: Any) -> Any:
        return item.model_dump() if hasattr(type(item), "model_dump") else str(item)

    try:
        return json.loads(json.dumps(value, default=fields), parse_constant=str)
    except (TypeError, ValueError):
        return str(value)


def tool_arguments(given: Any) -> dict[str, Any]:
    """From a mapping, an object in JSON, or a single input."""
    import json

    if isinstance(given, str) and given.lstrip().startswith("{"):
        try:
            given = json.loads(given, strict=False)
        except ValueError:
            return {"input": given}
    if hasattr(given, "keys"):
        return {str(key): as_json(given[key]) for key in given.keys()}  # noqa: SIM118
    given = as_json(given)
    return given if isinstance(given, dict) else {"input": given} if given else {}


def converted(value: Any, schema: Any, definitions: Any) -> Any:
    """Pydantic takes "true" or 1 for a boolean, and fills in defaults. Rules must see the same."""
    if not isinstance(schema, dict):
        return value
    schema = definitions.get(str(schema.get("$ref")).rpartition("/")[2], schema)
    choices = [each for each in schema.get("anyOf", ()) if each != {"type": "null"}]
    if len(choices) == 1:
        return converted(value, choices[0], definitions)
    if isinstance(value, list):
        return [converted(item, schema.get("items"), definitions) for item in value]
    if isinstance(value, dict):
        fields = schema.get("properties", {})
        defaults = {name: each["default"] for name, each in fields.items() if has_default(each)}
        given = {name: converted(value[name], fields.get(name), definitions) for name in value}
        return {**defaults, **given}
    kind = {"boolean": bool, "integer": int, "number": float}.get(str(schema.get("type")))
    try:
        return (
            as_json(__import__("pydantic").TypeAdapter(kind).validate_python(value))
            if kind
            else value
        )
    except ValueError:
        return value  # which the framework refuses


def has_default(schema: Any) -> bool:
    return isinstance(schema, dict) and schema.get("default") is not None


def typed_arguments(given: Any, schema: Any) -> Any:
    """`schema` is a JSON schema or a Pydantic model, whose own validators are not run."""
    try:
        schema = schema if isinstance(schema, dict) else schema.model_json_schema()
    except Exception:  # it has none, or a field that JSON cannot describe
        schema = {}
    return converted(tool_arguments(given), schema, schema.get("$defs", {}))
