# Copy to .github/workflows/. A push to main makes the baseline, and pull requests are held to it.
name: Benchmarks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  shard:
    # Add the label of your GPU runners. All must have the same model of GPU.
    runs-on: [self-hosted, linux]
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v5
      - name: Build
        run: cmake -B build -DCUBSCOPE_BUILD_TESTS=OFF && cmake --build build -j "$(nproc)"
      - name: Run
        # Host variants would measure the runner's other jobs.
        run: >-
          build/cubscope run --suite ci --require-gpu --filter '^[^/]+/(?!host_)'
          --shard "$SHARD/$SHARDS" --out "shard-$SHARD.json"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json

  gate:
    needs: shard
    if: ${{ !cancelled() }}
    # This job needs the toolkit, but no GPU.
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v5
      - name: Build
        run: cmake -B build -DCUBSCOPE_BUILD_TESTS=OFF && cmake --build build -j "$(nproc)"
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: shards
      - name: Report
        run: build/cubscope report shards --out results.json --out report.html

      - name: Fetch the baseline
        if: github.event_name == 'pull_request'
        uses: actions/cache/restore@v4
        with:
          path: baseline.json
          key: cubscope-${{ github.event.pull_request.base.sha }}
          restore-keys: cubscope-
      - name: Compare
        if: github.event_name == 'pull_request'
        run: |
          status=0
          build/cubscope compare baseline.json results.json --out summary.md --out junit.xml || status=$?
          cat summary.md >> "$GITHUB_STEP_SUMMARY"
          exit "$status"

      - name: Make the baseline
        if: github.event_name == 'push' && needs.shard.result == 'success'
        run: cp results.json baseline.json
      - uses: actions/cache/save@v4
        if: github.event_name == 'push' && needs.shard.result == 'success'
        with:
          path: baseline.json
          key: cubscope-${{ github.sha }}

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: |
            results.json
            report.html
            junit.xml

  # These two are for a program of your own, here app.cu, with cubscope installed on the runner.
  check:
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v5
      - name: Build with the checker
        run: |
          read -ra flags < <(cubscope check --cflags)
          nvcc "${flags[@]}" -arch=native app.cu -o app
      - name: Check
        run: cubscope check --github -- ./app

  profile:
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v5
      - name: Build with lines
        run: nvcc -O3 -g -arch=native app.cu -o app
      - name: Profile
        run: cubscope profile --rounds 5 --out profile.json --out profile.html -- ./app

      - name: Fetch the profile of main
        if: github.event_name == 'pull_request'
        uses: actions/cache/restore@v4
        with:
          path: main-profile.json
          key: profile-${{ github.event.pull_request.base.sha }}
          restore-keys: profile-
      - name: Compare the profiles
        if: github.event_name == 'pull_request'
        run: |
          status=0
          cubscope compare main-profile.json profile.json --out summary.md || status=$?
          cat summary.md >> "$GITHUB_STEP_SUMMARY"
          exit "$status"

      - name: Keep the profile of main
        if: github.event_name == 'push'
        run: cp profile.json main-profile.json
      - uses: actions/cache/save@v4
        if: github.event_name == 'push'
        with:
          path: main-profile.json
          key: profile-${{ github.sha }}

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: profile
          path: profile.html
