"""A model for the examples in the docs. It gets its first answer wrong."""

import json
import re

from scripted_api import blocks_of


def fields_asked_for(request):
    if "grammar" in request:
        return re.findall(r'\\"(\w+)\\":', request["grammar"])
    format = (
        request["output_config"]["format"] if "output_config" in request else request["response_format"]["json_schema"]
    )
    return format["schema"]["properties"]


def careless_model(request):
    turns = [each for each in request["messages"] if each["role"] != "system"]
    texts = [block.get("text", "") for each in turns for block in blocks_of(each["content"])]
    task, is_first = next((text for text in texts if "<notes>" in text), texts[0]), len(texts) == 1
    fields = fields_asked_for(request)
    if "total" in fields:
        return {"issued": "2025-03-03", "net": 1875.3, "tax": 187.53, "total": 2026.83 if is_first else 2062.83}
    if "actions" in fields:
        promises = re.findall(r"(\w+) will ([^.]+)", task)
        return {"actions": [{"owner": who.lower() if is_first else who, "quote": what} for who, what in promises]}
    records = [json.loads(line) for line in task.splitlines() if line.startswith("{")]
    coded = {code: each for each in records for code in re.findall(r"\b[A-Z]{3}\b", each["text"])}
    target = json.loads(re.search("^Target: (.*)", task, re.MULTILINE)[1])
    ours = {code: [each["text"]] for code, each in coded.items() if each["label"] == target}
    if "patterns" in fields:
        claim = {"means": f"component={target}", "tier": "robust", "provenance": "observed"}
        patterns = [{"pattern": code, **claim, "example_records": cited} for code, cited in ours.items()]
        return {"patterns": [*patterns, {"pattern": "Head Office", **claim}]}
    if "vocabulary" in fields:
        terms = [{"term": code, "strength": "strong", "example_records": cited} for code, cited in ours.items()]
        return {"vocabulary": {"observed": terms}}
    signal = {"then": "increase_confidence", "strength": "strong", "provenance": "observed"}
    return {
        "positive_signals": [{"if_contains": code, "target": each["label"], **signal} for code, each in coded.items()],
        "ambiguous_when": {"condition": "Only a floor is given.", "recommendation": "cannot_determine"},
    }
