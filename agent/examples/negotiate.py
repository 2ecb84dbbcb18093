"""Two copies of the same loop bargain over $100. They act only through tools, and code referees."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass

from agent import Agent, Stop, Trace, exit_code

TOTAL = 100
STRATEGIES = {
    "Bold": "You bargain hard: ask for 80 dollars first, and for less in each later round.",
    "Fair": "You are fair: you ask for 50 dollars.",
}


@dataclass
class Referee:
    """Enforces the rules in code, so that no prompt can override them."""

    active_side: str = ""  # who may still move in this turn
    offered_by: str = ""
    proposer_share: int = 0  # what the side that made the current offer keeps
    is_agreed: bool = False

    def build_tools(self, side: str) -> list[Callable[..., str]]:
        """Return the two tools with which `side` moves."""

        def propose(my_share: int, their_share: int) -> str:
            """Make an offer. The two shares must add up to 100."""
            if self.active_side != side:
                return "Error: you have made your move. Say one sentence to the other side."
            if min(my_share, their_share) < 0 or my_share + their_share != TOTAL:
                return f"Error: the shares must add up to {TOTAL}, and neither may be negative."
            self.active_side, self.offered_by, self.proposer_share = "", side, my_share
            return f"Offer made: you keep ${my_share}, and they get ${their_share}."

        def accept() -> str:
            """Agree to the other side's offer, which ends the game."""
            if self.active_side != side:
                return "Error: you have made your move. Say one sentence to the other side."
            if self.offered_by in ("", side):
                return "Error: the other side has made no offer. Use propose."
            self.active_side, self.is_agreed = "", True
            return f"Deal: you get ${TOTAL - self.proposer_share}."

        return [propose, accept]

    def get_share(self, side: str) -> int:
        """Return what `side` gets under the current offer."""
        return self.proposer_share if side == self.offered_by else TOTAL - self.proposer_share

    def build_prompt(self, side: str, rounds_left: int) -> str:
        """Describe the state of the game to `side`."""
        if self.offered_by in ("", side):
            return "It is your turn to make an offer."
        offer = f"They offer you ${self.get_share(side)} and keep ${self.proposer_share}."
        if rounds_left and self.get_share(side) < self.proposer_share:
            return f"{offer} That is less than half. It is your turn to make an offer."
        return f"{offer} {'' if rounds_left else 'This is the last round. '}You may accept."


def run_negotiation(model: str | None, rounds: int, verbose: int) -> Stop:
    """Alternate between the two agents until they agree, or for `rounds` rounds."""
    referee = Referee()
    rules = f"You and another player must split ${TOTAL}. Without a deal, you both get nothing."
    players = {
        side: Trace(Agent(f"{rules} {strategy}", referee.build_tools(side), model=model, max_steps=3, verbose=verbose))
        for side, strategy in STRATEGIES.items()
    }
    for number in range(1, rounds + 1):
        for side, player in players.items():
            referee.active_side, prompt = side, referee.build_prompt(side, rounds - number)
            print(f"\nRound {number}, to {side}: {prompt}", flush=True)
            if (stop := player.run(prompt)).reason == "error":
                return stop
            if referee.is_agreed:
                print("\nDeal: " + ", ".join(f"{name} gets ${referee.get_share(name)}" for name in players))
                return Stop("answer", "", "deal")
            move = (
                "makes no move"
                if referee.active_side
                else f"proposes to keep ${referee.proposer_share} and give ${TOTAL - referee.proposer_share}"
            )
            print(f"Referee: {side} {move}.")
    print("\nNo deal: both get $0.")
    return Stop("answer", "", "no deal")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m agent.examples.negotiate", description=__doc__)
    parser.add_argument("-m", "--model", help="default: the agent's own")
    parser.add_argument("--rounds", type=int, choices=range(1, 21), default=3, metavar="1-20", help="default: 3")
    parser.add_argument("--trace", action="store_const", const=1, default=0, help="show each player's steps")
    options = parser.parse_args()
    sys.exit(exit_code(lambda: run_negotiation(options.model, options.rounds, options.trace)))
