# Any tool's report that holds an empty list and little else, such as {"results": []}
# Recognized by: [to_entries[] | select(.value | iterables)] as $parts
#   | ($parts | map(select(.key | IN("errors", "error", "scan", "summary", "stats", "meta", "metadata", "tool") | not))) as $lists
#   | ($lists | length == 1) and $lists[0].value == [] and ($lists[0].key | IN("results", "issues", "vulnerabilities", "vulns", "hotspots", "warnings"))
#   and (has("title") or has("description") or has("severity") or has("results") and has("errors") | not)
#   and ([$parts[] | select(.key | startswith("error") | not).value | .. | arrays[] | objects] == [])

# Its name puts it last, after the adapters that know more of the tool. assay itself looks for a status or an error beside the list.
(.results, .issues, .vulnerabilities, .vulns, .hotspots, .warnings) | arrays[]
