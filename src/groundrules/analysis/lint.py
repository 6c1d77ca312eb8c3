"""Everything that can be found wrong with a pack without running its examples."""

from groundrules.analysis.check_proofs import prove_check, prove_reply
from groundrules.analysis.decision_proofs import prove_decision
from groundrules.analysis.remarks import Remark
from groundrules.analysis.style import style_remarks
from groundrules.analysis.witnesses import examples_of
from groundrules.documents.plain import plain
from groundrules.pack import Pack


def lint(pack: Pack) -> list[Remark]:
    """Prove a pack's decisions and checks, and look at its style. The remarks are in file order."""
    remarks: list[Remark] = []
    for name, decision in pack.decisions.items():
        examples = [plain(example.given) for example in pack.content.spec.decisions[name].examples]
        remarks += prove_decision(decision, examples)
    examples, hopeless = examples_of(pack), set[str | None]()
    for check in pack.checks.values():
        remarks += prove_check(check, examples)
        hopeless |= {remark.check for remark in remarks if remark.code == "unsatisfiable"}
    for prompt in pack.prompts.values():
        if not any(check.name in hopeless for check in prompt.reply):
            remarks += prove_reply(prompt, pack.program, examples)
    remarks += style_remarks(pack)
    return sorted(remarks, key=lambda remark: (remark.span.source.name, remark.span.start) if remark.span else ("", 0))
