import pytest

from agent.examples.negotiate import Referee

from .conftest import run_cli
from .scripted import build_call

TOUR, NEGOTIATE = "agent.examples.tour", "agent.examples.negotiate"


@pytest.mark.parametrize("module", [TOUR, NEGOTIATE])
def test_help_and_exit_codes(module):
    assert module in run_cli("--help", module=module).stdout
    down, wrong = run_cli(module=module), run_cli(module=module, AGENT_TIMEOUT="soon")
    assert (down.returncode, down.stderr.count("ollama serve"), wrong.returncode) == (1, 1, 2)


def test_tour_uses_temporary_notes_and_runs_offline(start_model_server, home):
    calls_by_keyword = {
        "Remember": build_call("save_note", text="figs"),
        "sample": build_call("read_file", path="sample.txt"),
        "Search": build_call("web_search", query="x"),
    }

    def model(body):
        last_message = body["messages"][-1]
        reply = next((reply for word, reply in calls_by_keyword.items() if word in last_message["content"]), "ok")
        return reply if last_message["role"] == "user" else last_message["content"]

    start_model_server(model)
    process = run_cli(module=TOUR)
    assert (process.returncode, list(home.iterdir())) == (0, [])
    for output in ("Saved the note: figs", "water butt", "could not be reached", "[9/9]"):
        assert output in process.stdout


def test_negotiation_ends_in_agreement(start_model_server):
    start_model_server(
        build_call("propose", my_share=80, their_share=20),
        "ok",
        build_call("propose", my_share=45, their_share=55),
        "ok",
        build_call("accept"),
        "ok",
    )
    process = run_cli(module=NEGOTIATE)
    assert "Bold proposes to keep $80 and give $20." in process.stdout
    assert process.stdout.endswith("Deal: Bold gets $55, Fair gets $45\n")


def test_negotiation_ends_without_agreement(start_model_server):
    start_model_server("I accept, and I get $500.")
    assert run_cli("--rounds", "2", module=NEGOTIATE).stdout.endswith("No deal: both get $0.\n")


def test_referee_rejects_invalid_moves():
    referee = Referee(active_side="A")
    (propose, accept), (other_propose, other_accept) = referee.build_tools("A"), referee.build_tools("B")
    refused = [accept(), propose(60, 60), propose(101, -1), other_propose(50, 50)]
    propose(70, 30)
    refused += [propose(60, 40), other_accept()]
    referee.active_side = "A"
    refused.append(accept())
    assert all(result.startswith("Error:") for result in refused) and not referee.is_agreed
    referee.active_side = "B"
    other_accept()
    assert (referee.is_agreed, referee.get_share("A"), referee.get_share("B")) == (True, 70, 30)
