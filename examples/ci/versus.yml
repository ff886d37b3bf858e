# Copy this to .github/workflows/. It expects the targets and the baseline in bench/, and assay's
# source in tools/assay. It needs no key, since the agent is replayed.
name: coverage
on:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash # with pipefail, so that tee cannot hide a failure
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # Not a paths filter: a required check that never starts blocks the merge.
      - id: changes
        name: See whether anything relevant changed
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          if [ -z "$BASE" ] || ! git diff --quiet "$BASE"...HEAD -- bench agent tools/assay .github/workflows; then
            echo relevant=true >> "$GITHUB_OUTPUT"
          fi
      - if: steps.changes.outputs.relevant
        uses: actions/setup-go@v5
        with:
          go-version-file: tools/assay/go.mod
          cache-dependency-path: tools/assay/go.sum
      - if: steps.changes.outputs.relevant
        name: Run and gate
        run: |
          go build -C tools/assay -o "$RUNNER_TEMP/assay" ./cmd/assay
          "$RUNNER_TEMP/assay" versus bench -o out
          "$RUNNER_TEMP/assay" gate out --baseline bench/baseline.json --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
