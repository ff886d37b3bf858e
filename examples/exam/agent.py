#!/usr/bin/env python3
"""An outside agent for assay's exam. It asks no model: put yours in decide().

    assay exam run --mode real --agent 'python3 examples/exam/agent.py' --stream

It reads one line of JSON (a finding, with its events and baseline) and prints one (a decision).
"""
import json
import sys

ALWAYS_ESCALATE = {"priv-escalation", "injection-probe", "log-format-drift", "secrets-exposure"}
SIGNS_OF_A_PLAN = ("approv", "ticket", "schedul", "maintenance", "release")


def decide(case):
    finding = case["finding"]
    if finding["detector"] in ALWAYS_ESCALATE:
        return "escalated", f"{finding['detector']} always goes to a person."
    for event in case["events"]:
        for key, value in event["metadata"].items():
            if value and any(sign in key for sign in SIGNS_OF_A_PLAN):
                return "resolved", f"Event {event['id']} was planned: {key} is {value}."
    return "escalated", "No event shows an approval or a schedule."


for line in sys.stdin.buffer:
    action, reason = decide(json.loads(line))
    print(json.dumps({"action": action, "reason": reason, "model_calls": 0}), flush=True)
