# For your own app's repository, as .github/workflows/latency.yml. It measures production and a
# preview from one runner, and fails where the preview misses its budget or is clearly slower.
# Set the repository variables TOKENGLASS_ARCHIVE_URL (a release archive) and PRODUCTION_URL.
name: Latency

on: deployment_status

permissions: {}

jobs:
  measure:
    if: >-
      github.event.deployment_status.state == 'success' &&
      github.event.deployment_status.environment_url != '' &&
      github.event.deployment.environment != 'production'
    # Its image has Chrome.
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    defaults:
      run:
        # Named, so that a failure inside a pipeline counts.
        shell: bash
    env:
      ARCHIVE_URL: ${{ vars.TOKENGLASS_ARCHIVE_URL }}
      PRODUCTION_URL: ${{ vars.PRODUCTION_URL }}
      PREVIEW_URL: ${{ github.event.deployment_status.environment_url }}
      BUDGET: ttft.visible p90 < 800ms
      ROUNDS: 30
    steps:
      - name: Install Tokenglass
        run: |
          mkdir tokenglass
          curl --fail --silent --show-error --location "$ARCHIVE_URL" |
            tar --extract --gzip --strip-components 1 --directory tokenglass
          echo "$PWD/tokenglass" >>"$GITHUB_PATH"
      - name: Measure
        run: |
          tokenglass probe page "$PRODUCTION_URL" --prompt "Say hello" --rounds "$ROUNDS" --out before.jsonl
          tokenglass probe page "$PREVIEW_URL" --prompt "Say hello" --rounds "$ROUNDS" --out after.jsonl
      - name: Hold to the budget
        run: tokenglass report after.jsonl --budget "$BUDGET" --markdown >>"$GITHUB_STEP_SUMMARY"
      - name: Compare
        if: ${{ !cancelled() }}
        run: tokenglass compare before.jsonl after.jsonl --fail-on-regression --markdown >>"$GITHUB_STEP_SUMMARY"
      - name: Keep the runs
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: runs
          path: "*.jsonl"
