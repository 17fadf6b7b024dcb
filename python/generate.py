"""Writes the package's result classes and keyword types from the OpenAPI specification.

Run it after a change to the API: python python/generate.py. With --check it only compares.
"""

import json
import keyword
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SPECIFICATION = json.loads((HERE.parent / "openapi/openapi.json").read_text())
SCHEMAS: dict[str, Any] = SPECIFICATION["components"]["schemas"]
Schema = dict[str, Any]

# Each result, and the hand-written class that gives it its methods.
RESULTS = {
    "Ranking": "RankingRecord",
    "Rankings": "RankingRecord",
    "TargetRanking": "RankingRecord",
    "Protonation": "StructureRecord",
    "Packing": "StructureRecord",
    "StructureFile": "StructureRecord",
    "RankerFile": "Record",
    "Evaluation": "Record",
    "Joined": "Record",
    "Ensemble": "Record",
    "Predictions": "Record",
    "Study": "Record",
}
ROUTES = {
    "RankOptions": "/v1/rank",
    "StructureOptions": "/v1/pack",
    "TrainOptions": "/v1/rankers",
    "EvaluateOptions": "/v1/evaluate",
    "TableOptions": "/v1/pka/table",
    "FitOptions": "/v1/pka/models",
    "PredictOptions": "/v1/pka/models/{name}/predict",
    "ProtonateOptions": "/v1/pka/protonate",
    "StudyOptions": "/v1/pka/evaluate",
}
# The functions' own arguments, and those that only a server has.
NOT_KEYWORDS = {"ranker", "from", "sequence", "format", "target", "name", "label", "each"}
LISTS = {
    "methods": "str | Sequence[str]",
    "sheet": "str | Sequence[str]",
    "features": "str | Sequence[str]",
    "class": "str | Mapping[str, Sequence[str]]",
    "cost": "str | Mapping[str, float]",
}
PLAIN = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
NOTICE = "Written by python/generate.py; do not edit."


def resolved(schema: Schema) -> Schema:
    found: Schema = SCHEMAS[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    return found


def fields(schema: Schema) -> dict[str, Schema]:
    merged: dict[str, Schema] = dict(schema.get("properties", {}))
    for part in schema.get("allOf", []):
        merged |= fields(resolved(part))
    return merged


def hint(schema: Schema, met: list[str]) -> str:
    """Adds to `met` each class or enumeration that it names."""
    if "$ref" in schema and (fields(resolved(schema)) or "enum" in resolved(schema)):
        name: str = schema["$ref"].rpartition("/")[2]
        met += [name] if name not in met else []
        return name
    schema = resolved(schema)
    if "oneOf" in schema:
        return " | ".join(dict.fromkeys(hint(one, met) for one in schema["oneOf"]))
    if "enum" in schema:
        return f"Literal[{', '.join(map(repr, schema['enum']))}]"
    match schema.get("type"):
        case list(kinds):
            return " | ".join(hint(schema | {"type": kind}, met) for kind in kinds)
        case "array":
            return f"list[{hint(schema.get('items') or {}, met)}]"
        case "object":
            return f"dict[str, {hint(schema.get('additionalProperties') or {}, met)}]"
        case kind:
            return PLAIN.get(str(kind), "Any")


def docstring(described: Schema) -> str:
    text = described.get("description")
    return f"    {json.dumps(' '.join(text.split()), ensure_ascii=False)}\n" if text else ""


def field(name: str, annotation: str, described: Schema) -> str:
    name = name.replace("-", "_")
    return f"    {name}{'_' * keyword.iskeyword(name)}: {annotation}\n{docstring(described)}"


def results() -> str:
    text = f'"""The results, with the fields of the command\'s JSON. {NOTICE}"""\n\n'
    text += "from __future__ import annotations\n\nfrom typing import Any, Literal\n\n"
    text += f"from ._record import {', '.join(sorted(set(RESULTS.values())))}\n"
    met = list(RESULTS)
    for name in met:
        if "enum" in SCHEMAS[name]:
            text += f"\n\n{name} = {hint(SCHEMAS[name], met)}\n"
            continue
        text += f"\n\nclass {name}({RESULTS.get(name, 'Record')}):\n{docstring(SCHEMAS[name])}"
        text += "".join(field(key, hint(of, met), of) for key, of in fields(SCHEMAS[name]).items())
    return text


def options() -> str:
    text = f'"""The keywords of each function, for type checkers. {NOTICE}"""\n\n'
    text += "from collections.abc import Mapping, Sequence\nfrom os import PathLike\nfrom typing import Literal\n\n"
    text += "from ._call import CommonOptions\n"
    for name, route in ROUTES.items():
        text += f"\n\nclass {name}(CommonOptions, total=False):\n"
        if not route.startswith("/v1/pka"):
            text += field(
                "esm",
                "str | PathLike[str] | None",
                {"description": "A folder with ESM-2's weights"},
            )
        for of in SPECIFICATION["paths"][route]["post"]["parameters"]:
            if of["in"] == "query" and of["name"] not in NOT_KEYWORDS:
                kind = LISTS.get(of["name"]) or hint(resolved(of["schema"]), []).removesuffix(
                    " | None"
                )
                text += field(of["name"], f"{kind} | None", of)
    return text


def main() -> None:
    for name, text in [("results.py", results()), ("options.py", options())]:
        path = HERE / "marginal" / name
        for action in (["check", "--fix", "--quiet"], ["format"]):
            tidy = ["ruff", *action, "--no-cache", "--stdin-filename", str(path)]
            text = subprocess.check_output(tidy, input=text, text=True)
        if "--check" not in sys.argv:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"python/marginal/{name} is stale; run python/generate.py")


if __name__ == "__main__":
    main()
