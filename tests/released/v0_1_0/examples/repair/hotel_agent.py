"""An agent that drifts, is reset, re-enters and finishes. It is scripted, so it needs no model.

python examples/repair/hotel_agent.py
"""

import groundrules
from groundrules.packs.repair import Memory, Session

PRICES = {"The Grand": 240, "Canal House": 135}
BUDGET = 150


def choose_hotel(memory: Memory) -> str:
    """Trusts its notes over what it was told, as agents do."""
    budget = memory.notes.get("budget", BUDGET)
    return max((name for name in PRICES if PRICES[name] <= budget), key=PRICES.get)


def main() -> None:
    goal, constraints = "book a hotel in Leeds", [f"at most £{BUDGET} a night"]
    # A page that the agent read has left a wrong budget in its notes.
    session = Session(Memory(identity={"user": "u-17"}, goal=goal, constraints=constraints, notes={"budget": 250}))

    while session.status == "working":
        hotel = choose_hotel(session.memory)
        session.record(f"chose {hotel}")
        print(f"agent: I suggest {hotel}, at £{PRICES[hotel]}.")
        if PRICES[hotel] <= BUDGET:
            session.healthy()
            session.finish()
            continue

        plan = session.drift("D1_instruction", confidence=0.9)
        print(f"  [over budget: {plan.action} repair, {plan.code}]")
        if plan.action == "hard":
            print(f"  [{plan.level} cleared the notes {plan.cleared.notes}]")
            print(f"agent: {plan.acknowledgement} {plan.question}")
            print("user:  Yes.")
            print("agent:", session.reenter(goal=goal, constraints=constraints, next_action="search again"))

    report = groundrules.load("repair").checks["log"](session.events)
    print(f"\n{session.status}, with {len(session.events)} events and {len(report.findings)} findings")


if __name__ == "__main__":
    main()
