"""Real crawlers' headers, and the group that each must obey."""

import json

import crawlrules


def test_each_real_header_obeys_its_group(shared):
    rows = [json.loads(line) for line in (shared / "data/agents.jsonl").read_text().splitlines()]
    assert len(rows) > 300

    def deciding_line(row):
        body = f"User-agent: *\nAllow: /\n\nUser-agent: {row['name']}\nDisallow: /"
        return crawlrules.Robots(body, row["header"]).explain("/a").line

    assert [row for row in rows if deciding_line(row) != 5] == []
