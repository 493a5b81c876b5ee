import re

import pytest


def test_the_page_allows_no_inline_code_no_other_host_and_no_frame(client):
    for path in ("/", "/web/index.html", "/web/icon.svg"):
        with client.get(path) as response:
            policy = response.headers["Content-Security-Policy"]
        assert set(re.findall(r"'[^']*'|\S*[*:]\S*", policy)) == {"'none'", "'self'", "'script'"}
        assert {"default-src 'none'", "frame-ancestors 'none'"} <= set(policy.split("; "))


@pytest.mark.parametrize("name", ["../page.py", "%2e%2e/page.py", "board", "x%00.js", "x" * 300])
def test_only_the_pages_own_files_are_served(live, name):
    assert live.get(f"/web/{name}").json()["code"] == "not_found"
