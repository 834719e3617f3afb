name: Gate
description: Holds a pull request's results to the last runs of main. A push joins those runs.

inputs:
  results:
    description: A file from `run` or `profile`, or from Google Benchmark or NVBench
    required: true
  name:
    description: Of the base and the artifact. Give each job of a matrix its own
    default: ${{ github.job }}

runs:
  using: composite
  steps:
    - uses: actions/cache/restore@v4
      with:
        path: baseline
        key: baseline.${{ inputs.name }}.${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: baseline.${{ inputs.name }}.
    - name: Compare
      shell: bash
      env:
        RESULTS: ${{ inputs.results }}
      run: |
        options=(--out summary.md --out comparison.html)
        [[ ! -e .github/accepted.txt ]] || options+=(--accept-file .github/accepted.txt)
        # What is merged is the new level, so a push fails only on a wrong result.
        base=baseline status=0
        [[ $GITHUB_EVENT_NAME != push ]] || base=$RESULTS
        cubscope compare "$base" "$RESULTS" "${options[@]}" || status=$?
        [[ ! -e summary.md ]] || cat summary.md >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
    - name: Keep the last ten runs
      if: github.event_name == 'push'
      shell: bash
      env:
        RESULTS: ${{ inputs.results }}
      run: |
        mkdir -p baseline
        cp "$RESULTS" "baseline/$GITHUB_RUN_ID.json"
        printf '%s\n' baseline/*.json | sort -V | head -n -10 | xargs -r rm
    - if: github.event_name == 'push'
      uses: actions/cache/save@v4
      with:
        path: baseline
        key: baseline.${{ inputs.name }}.${{ github.run_id }}-${{ github.run_attempt }}
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: |
          ${{ inputs.results }}
          *.html
