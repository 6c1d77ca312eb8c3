"""Everything that can be found wrong with a pack without running its examples."""

from groundrules.analysis.proofs import prove
from groundrules.analysis.remarks import Remark
from groundrules.analysis.style import style_remarks
from groundrules.documents.values import plain
from groundrules.pack import Pack


def lint(pack: Pack) -> list[Remark]:
    """Prove a pack's decisions, and look at its style. The remarks are in file order."""
    remarks: list[Remark] = []
    for name, decision in pack.decisions.items():
        remarks += prove(decision, [plain(example.given) for example in pack.content.spec.decisions[name].examples])
    remarks += style_remarks(pack)
    return sorted(remarks, key=lambda remark: (remark.span.source.name, remark.span.start) if remark.span else ("", 0))
