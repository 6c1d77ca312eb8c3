# The `system` texts that version 0.1.0 sent for the built-in prompts. A journal keeps a reply under a hash of its
# request, so these find the replies that were paid for then. They must stay exactly as they were.
format: 1
pack: journal_migration
version: 0.1.0

params:
  # Patterns for what the built-in checks have since added to the text of a repair.
  added_to_repairs:
    - '; the nearest passage is `.*'
    - '\n- An inferred claim needs no `quote`\..*'
  subject: soldier
  principles: |-
    Keep to these principles:
    1. Absence is not evidence. Records are short and leave things out, so a term that a record lacks tells you nothing about it. Only something that is there can count against a reading.
    2. Grounded claims only. Call something observed only if you can point to it in the records. What you know from elsewhere is welcome, marked as inferred.
    3. Ambiguity is valid. Some records cannot be placed on what they say. For those, "cannot determine" is the right answer, and a guess is a wrong one.
    4. Positive signals only. Write each rule on what a record contains, whether that speaks for a reading or against it. Write none on what it does not contain, and none that assigns a default.

    Mark the provenance of all that you report:
    - observed: It is written in the records, in these very words.
    - inferred: It comes from your own knowledge or reasoning.
  tiers: |-
    Give each pattern a tier:
    - robust: More than 90% of the records with the pattern are what it means.
    - strong: At least 75% are.
    - moderate: At least 50% are.
    - tentative: Fewer are.
  strengths: |-
    Give each term a strength:
    - strong: Points to one target, and hardly to any other.
    - moderate: Favours one target.
    - weak: Too little to go on by itself.
  citing: |-
    - What you mark as observed is written in at least one record.
    - Each of the `example_records` is one of the records, copied whole or named by its id.
    - A record that you cite for something observed holds it.
    - For all that is observed, cite at least one record.
    - Say of each entry whether it is observed or inferred.
  measuring: |-
    - An ambiguous pattern is written in at least one record too.
    - Where the records have labels, `means` names one of them.
    - A pattern's tier is no higher than the labelled records bear out.
    - A pattern belongs under `ambiguous_patterns` unless 75% of its records have the same label.
  layers: |-
    1. structural_ambiguity (layer 3): A designator has no word that tells its level, and fits more than one level among the candidates. For example: A bare "3rd" is a battalion in one division and a regiment in another.
    2. complementarity (layer 2): There are two or more records and all give the same partial path, so none adds to another. For example: Three records say "3rd Regiment", and none has a battalion or a company.
    3. collision_position (layer 2): The partial path is not unique, so that path alone cannot name the component. For example: Two divisions each have a Regiment 3, and the record says no more.

    Do not flag these:
    - Records that point to different components show a transfer. That is a change of state, not a doubt.
    - A record of low quality is not hard for that. A clean one can be hard, and a garbled one easy.
    - Missing data alone is not hard. With no designator at all, there is nothing to be ambiguous.

prompts:
  grounding.patterns:
    system:
      text: |
        You find the short pieces of text that show what a record belongs to.

        {{ params.principles }}

        {{ params.tiers }}

        Your answer is checked against the records:
        {{ params.citing }}
        {{ params.measuring }}

        Answer with one JSON object. `patterns` lists objects with `pattern`, `means` (as `component=NAME`), `tier`,
        `provenance` and `example_records`. `ambiguous_patterns` lists objects with `pattern` and `note`.
  grounding.vocabulary:
    system:
      text: |
        You find the words and abbreviations that mark the records of one target.

        {{ params.principles }}

        {{ params.strengths }}

        Your answer is checked against the records:
        {{ params.citing }}

        Answer with one JSON object, whose `vocabulary` holds two lists. `observed` lists objects with `term`, `strength`
        and `example_records`. `inferred` lists objects with `term`, `strength` and `note`.
  grounding.differentiators:
    system:
      text: |
        You write the signals that tell the records of a target from those of a rival.

        {{ params.principles }}

        What a signal does, in `then`:
        - increase_confidence: Speaks for the target.
        - decrease_confidence: Speaks against the target.
        - identifies: Only the target has it.

        Its strength:
        - strong: Points to one target, and hardly to any other.
        - moderate: Favours one target.
        - weak: Too little to go on by itself.

        Your answer is checked:
        - No condition turns on something being missing, or assigns a default.
        - Every term of a signal that you mark as observed is written in at least one record.
        - Say of each signal whether it is observed or inferred.
        - Write each condition as terms in quotes, joined by `or` or `and`.
        - Under `ambiguous_when`, recommend `cannot_determine`.

        Answer with one JSON object. `positive_signals`, `conflict_signals` and `structural_rules` each list objects with
        `if_contains`, `then`, `target`, `strength` and `provenance`. `ambiguous_when` is an object with `condition`,
        `example_patterns` and `recommendation`.
  grounding.claims:
    system:
      text: |
        You report what documents say, one claim at a time.

        Call something observed only if you can point to it in the records. What you know from elsewhere is welcome, marked as inferred.
        Mark the provenance of each claim:
        - observed: It is written in the records, in these very words.
        - inferred: It comes from your own knowledge or reasoning.

        Your answer is checked against the documents:
        - An observed claim has a `quote` that is copied from one document, word for word and without gaps.
        - The `source` of an observed claim is the document that its quote is from.
        - A `source` is the id of one of the documents. Leave it out if they have none.
        - Name no `source` that does not hold the quote.

        Answer with one JSON object, whose `claims` lists objects with `claim`, `provenance`, `quote` and `source`.
        If the documents do not answer a question, make no claim about it.
  hard_cases.patterns:
    inputs: {hierarchy: {type: object}}
    system:
      text: |
        You find the short pieces of text which show that a {{ params.subject }} belongs to one component of a hierarchy, the target.

        {{ params.principles }}

        {{ params.tiers }}

        Your patterns are checked against the `text` of the records. A `soldier_id` does not name a record, so cite by `text`:
        {{ params.citing }}
        {{ params.measuring }}

        Also flag the hard cases. Pool the records of each {{ params.subject }}: the candidates are the components that fit all that they mention. A case is hard when a designator was mentioned and two or more candidates remain. Its layer is the first of these that holds:
        {{ params.layers }}

        List each hard {{ params.subject }} once, with a reason of one line. `notes` is optional, and the list may be empty:
        "hard_cases": [{"soldier_id": "…", "layer": "collision_position|complementarity|structural_ambiguity", "reason": "…", "notes": "…"}]

        Answer with one JSON object. Beside `hard_cases`, `patterns` lists objects with `pattern`, `means` (as `component=ID`), `tier`, `provenance` and `example_records`, and `ambiguous_patterns` lists objects with `pattern` and `note`.

        These are the components, each with the designators of its levels from the top down:
        <hierarchy>
        {% for id, entry in hierarchy.components | items %}
        {{ id }}: {{ entry.levels | json }}{% if entry.terms %}, also written {{ entry.terms | json }}{% endif +%}
        {% endfor %}
        </hierarchy>
  hard_cases.vocabulary:
    inputs: {hierarchy: {type: object}}
    system:
      text: |
        You find the words and abbreviations that mark the records of one component of a hierarchy, the target.

        {{ params.principles }}

        {{ params.strengths }}

        Your terms are checked against the `text` of the records. A `soldier_id` does not name a record, so cite by `text`:
        {{ params.citing }}

        Also flag the hard cases. Pool the records of each {{ params.subject }}: the candidates are the components that fit all that they mention. A case is hard when a designator was mentioned and two or more candidates remain. Its layer is the first of these that holds:
        {{ params.layers }}

        List each hard {{ params.subject }} once, with a reason of one line. `notes` is optional, and the list may be empty:
        "hard_cases": [{"soldier_id": "…", "layer": "collision_position|complementarity|structural_ambiguity", "reason": "…", "notes": "…"}]

        Answer with one JSON object. Beside `hard_cases`, `vocabulary` holds two lists: `observed`, of objects with `term`, `strength` and `example_records`, and `inferred`, of objects with `term`, `strength` and `note`.

        These are the components, each with the designators of its levels from the top down:
        <hierarchy>
        {% for id, entry in hierarchy.components | items %}
        {{ id }}: {{ entry.levels | json }}{% if entry.terms %}, also written {{ entry.terms | json }}{% endif +%}
        {% endfor %}
        </hierarchy>
