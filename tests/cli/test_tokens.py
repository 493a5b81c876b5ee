import json


def test_a_token_is_printed_alone_and_never_again(bestmove, registry):
    created = bestmove("tokens", "create", "ci", "--scope", "publish", "--scope", "promote")
    token = created.stdout.removesuffix("\n")
    assert registry.tokens.identify(token).scopes == ["publish", "promote"]
    runs = [
        bestmove("tokens", *words) for words in (["list"], ["revoke", token], ["list", "--json"])
    ]
    assert token not in created.stderr + "".join(run.output for run in runs)
    assert "publish promote" in runs[0].stdout
    assert json.loads(runs[2].stdout)["tokens"][0]["revoked_at"]
