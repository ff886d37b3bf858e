# Trivy: trivy --format json, of an image, a folder or a cluster
# Recognized by: if type == "array" then .[0] | has("Target") and (has("Vulnerabilities") or has("Type") or has("Misconfigurations") or length == 1)
#   else has("SchemaVersion") and (has("ArtifactName") or has("ArtifactType") or has("Results") or has("Trivy"))
#   or has("ClusterName") or (.Results[0] | has("Target")) end

def given: select(. != null and . != "");
def severity: .Severity | select(. != "UNKNOWN") // null;

def findings:
  .Target as $target
  # The target of a system's packages is an image, as in "shop:1 (alpine 3.9)", and that of installed ones a language. An ARN is no file either.
  | (if .Class == "os-pkgs" or ($target // "" | endswith(")") or startswith("arn:") or IN("Java", "Node.js", "Python", "Ruby", "Conda")) then null else $target end) as $file
  | (.Vulnerabilities[]? | {
      title: ((.Title | given) // "\(.VulnerabilityID) in \(.PkgName)"),
      description: [.Description, "\(.VulnerabilityID) in \(.PkgName) \(.InstalledVersion // "")"],
      severity: severity,
      cwe: .CweIDs,
      file: (.PkgPath // $file),
      locations: (if .PkgPath and $file and .PkgPath != $file then [{file: .PkgPath}, {file: $file}] else null end),
      score: first((.CVSS[.SeveritySource // "nvd"], .CVSS.nvd, .CVSS[]? | .V40Score // .V3Score // .V2Score | values), null),
      metadata: {tool: "Trivy", rule: .VulnerabilityID, target: $target, package: .PkgName, version: .InstalledVersion, fixed_in: .FixedVersion, references: .PrimaryURL}
    }),
    (.Misconfigurations[]? | select(.Status // "FAIL" | . == "FAIL") | (.CauseMetadata // .IacMetadata) as $cause | {
      title: ((.Title | given) // .ID),
      description: [.Description, .Message],
      severity: severity,
      file: $file,
      line: $cause.StartLine,
      metadata: {tool: "Trivy", rule: (.ID // .AVDID), resource: $cause.Resource, end_line: $cause.EndLine, remediation: .Resolution, references: .PrimaryURL}
    }),
    (.Secrets[]? | {
      title: ((.Title | given) // .RuleID),
      description: "A secret is written in the file: \(.Title // .RuleID)",
      severity: severity,
      file: $file,
      line: .StartLine,
      evidence: .Match[:4096],
      metadata: {tool: "Trivy", rule: .RuleID, category: .Category, end_line: .EndLine}
    });

if type == "array" then .[] | findings  # before schema 2
elif has("ClusterName") then
  [(.Resources, .Findings, .Vulnerabilities, .Misconfigurations)[]?]
  | (.[] | (.Results[]? | findings), (select(.Error // "" | . != "") | {left_out: "\(.Name): \(.Error)"})),
    (select(. == []) | {scanned_nothing: "it lists no resource"})
elif .Results // [] | . == [] then {scanned_nothing: "it lists no target under Results"}
else .Results[] | findings
end
