# Copy this to .github/workflows/. It expects your tool as ./scan, the dataset, its truth and
# the baseline in bench/, and assay's source in tools/assay.
name: assay
on:
  pull_request:
  push:
    branches: [main] # pull requests start from the cache that main leaves
permissions:
  contents: read
  pull-requests: write
defaults:
  run:
    shell: bash # with pipefail, so that tee cannot hide a failure
env:
  ASSAY_CACHE: .assay/cache
  ASSAY_VERDICTS: .assay/verdicts
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: tools/assay/go.mod
          cache-dependency-path: tools/assay/go.sum
      - name: Build assay
        run: |
          go build -C tools/assay -o "$RUNNER_TEMP/bin/assay" ./cmd/assay
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - uses: actions/cache/restore@v4
        with:
          path: .assay
          key: assay-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: assay-

      - name: Run the tool
        run: assay attempt candidate -d bench/dataset.yaml -n 3 -j 4 --timeout 30m -- ./scan '{source}' '{out}'
      - name: Score it
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }} # only for a model judge
        run: assay evaluate candidate -d bench/dataset.yaml
      - name: Gate it
        id: gate
        run: assay gate candidate --baseline bench/baseline.json --allow-noise --max-cost-increase 0.25 --format markdown 2>&1 | tee comment.md "$GITHUB_STEP_SUMMARY"

      # A fork's token cannot comment, and its author reads the job's summary.
      - name: Comment on the pull request
        if: always() && steps.gate.outcome != 'skipped' && github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file comment.md --edit-last --create-if-none
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: candidate
          path: candidate
      # Also after a failure: the verdicts were paid for.
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: .assay
          key: assay-${{ github.run_id }}-${{ github.run_attempt }}
