import asyncio
import json

import pytest

import analysis
from apps.lab.config.fields import APPS
from apps.lab.server.rehearsal import Cast, Troupe
from tests.lab.wire import rows, run


def play_together(server, *acts):
    async def play(troupes):
        return await asyncio.gather(*(troupe.play() for troupe in troupes))

    return run(play([Troupe(server, *act) for act in acts]))


@pytest.mark.parametrize("app", APPS)
def test_each_app_finishes_with_any_head_count(server, app):
    counts = (1, 2, 3, 37, 61)
    for count, result in zip(
        counts, play_together(server, *[(app, Cast(n), {"rounds": 3}) for n in counts]), strict=True
    ):
        assert (result.finished, result.outcomes, result.decisions_lost) == (True, {"completed": count}, 0)
        assert result.decisions_acknowledged == result.decisions_stored == 3 * count


def test_each_app_finishes_with_a_fifth_dropping_out(server):
    acts = [(preset, Cast(15, dropouts=0.2), {"rounds": 6}) for preset in (*APPS, "coordination_online")]
    for result in play_together(server, *acts):
        assert (result.finished, result.decisions_lost) == (True, 0)
        assert result.timeouts >= 3
        assert all(
            row["action"] == "" != row["stand_in"] for row in rows(result.table) if row["source"] == "timeout"
        )


def test_the_command_plays_a_script_and_writes_the_table(playfit, tmp_path):
    out = tmp_path / "é" / "choices.csv"
    options = [
        "--players",
        3,
        "--rounds",
        4,
        "--think",
        "0:0.05",
        "--model",
        "script:rock,paper",
        "--set",
        "win=5",
    ]
    result = json.loads(playfit("rehearse", "rock_paper_scissors", *options, "--out", out, "--json").stdout)
    assert (result["finished"], result["decisions_acknowledged"], result["decisions_stored"]) == (
        True,
        12,
        12,
    )
    assert result["latency_p95_ms"] > 0 <= result["server_cpu_s"]
    table = analysis.load(out).table
    assert table[table.subject == "1"].action.tolist() == ["rock", "paper"] * 2
    assert set(table.source) == {"bot"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chess"], "Unknown preset"),
        (["coordination", "--think", "6:2"], "--think"),
        (["coordination", "--rounds", "0"], "rounds"),
        (["coordination", "--set", "matching"], "NAME=VALUE"),
        (["coordination", "--model", "script:rock"], "Unknown action"),
    ],
)
def test_bad_input_is_refused(playfit, arguments, cause):
    assert cause in playfit("rehearse", *arguments, status=2).stderr


@pytest.mark.parametrize(
    ("preset", "settings", "model", "truth"),
    [
        ("coordination", {"matching": "strangers", "blocks": 3, "rounds": 20}, "reinforcement",
         {"strength": 2, "forgetting": 0.2, "experimentation": 0.1}),
        ("rock_paper_scissors", {"rounds": 60}, "ewa",
         {"sensitivity": 1, "retention": 0.6, "imagination": 0.3}),
        ("buyer_seller", {"feedback": "own", "rounds": 60}, "recency", {"sensitivity": 2, "recency": 0.4}),
    ],
)  # fmt: skip
def test_bots_known_parameters_are_recovered_from_the_export(
    server, playfit, tmp_path, preset, settings, model, truth
):
    fixed = ["cumulation=1"] if model == "ewa" else []
    bots = f"{model}:" + ",".join([*fixed, *(f"{name}={value}" for name, value in truth.items())])
    troupe = Troupe(server, preset, Cast(48, model=bots), settings)
    assert run(troupe.play()).timeouts == 0
    playfit(
        "export", "--data", server.folder, "--session", troupe.session.code, "--out", tmp_path / "choices.csv"
    )
    [fit] = analysis.fit(tmp_path / "choices.csv", models=[":".join([model, *fixed])], level="pooled")
    assert fit.choices == 48 * 60
    for name, value in truth.items():
        assert fit.parameters[name].estimate == pytest.approx(value, rel=0.3), name
