#!/usr/bin/env python3
"""An outside detector for assay's exam, with two simple families.

    assay exam detect --detector 'python3 examples/exam/detector.py' --stream

It reads one line of JSON (events and baseline) and prints one (findings).
The exam will show what it lacks: it is a starting point, not a monitor.
"""
import json
import sys
from collections import defaultdict

FAILURES_IN_A_BURST = 10


def by_actor(events):
    groups = defaultdict(list)
    for event in events:
        groups[event["actor"]].append(event)
    return groups.items()


def new_actor(events, baseline):
    for actor, own in by_actor(events):
        if actor not in baseline["known_entities"]["actors"]:
            yield actor, own, f"{actor} is not in the baseline"


def auth_failure_burst(events, baseline):
    for actor, own in by_actor(e for e in events if "fail" in e["event_type"]):
        if len(own) >= FAILURES_IN_A_BURST:
            yield actor, own, f"{len(own)} failures by {actor}"


FAMILIES = {"new-actor": new_actor, "auth-failure-burst": auth_failure_burst}

for line in sys.stdin.buffer:
    case = json.loads(line)
    findings = [
        {"family": family, "actor": actor, "severity": "warn", "title": title, "event_ids": [e["id"] for e in events]}
        for family, detect in FAMILIES.items()
        for actor, events, title in detect(case["events"], case["baseline"])
    ]
    print(json.dumps({"findings": findings, "families": list(FAMILIES)}), flush=True)
