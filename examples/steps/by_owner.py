"""Recall by the team that owns each target. Needs pandas and pyarrow."""
import argparse

import pandas

parser = argparse.ArgumentParser()
parser.add_argument("--in", dest="inputs", action="append")
parser.add_argument("--param", action="append")
parser.add_argument("--out")
args = parser.parse_args()
files = dict(pair.split("=", 1) for pair in args.inputs)

entries = pandas.read_parquet(files["assignments"]).query("outcome in ('tp', 'fn')")
entries = entries.merge(pandas.read_parquet(files["truth"], columns=["truth_id", "cvss"]))
entries = entries.merge(pandas.read_csv("owners.csv"))
entries["recall"] = entries.outcome == "tp"
entries["missed_cvss"] = entries.cvss.where(~entries.recall)

table = entries.groupby(["experiment", "owner"], as_index=False).agg({"recall": "mean", "missed_cvss": "max"})
table.to_parquet(f"{args.out}/by_owner.parquet", index=False)
