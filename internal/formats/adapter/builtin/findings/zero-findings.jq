# Any tool's report that holds an empty list and little else, such as {"results": []}
# Recognized by: [to_entries[] | select(.value | iterables)] as $lists | ($lists | length == 1) and $lists[0].value == []
#   and ($lists[0].key | IN("results", "issues", "vulnerabilities", "vulns", "hotspots", "warnings"))
#   and (has("title") or has("description") or has("severity") | not)

# Its name puts it last, after the adapters that know more of the tool.
(.[] | arrays[]),
(.error // .errors // .failure | select(. != null and . != "" and . != 0) | {scan_failed: .}),
(.status // .state // .exit_status | strings | select(test("fail|error|time.?out|timed|abort|cancel|crash|interrupt|incomplete"; "i")) | {scan_failed: "its status is \(.)"}),
(select(.success == false or .completed == false) | {scan_failed: true})
