# For a project such as ../project. Copy this to .github/workflows/, and actions/ to .github/.
# Add the label of your GPU runners to each job. All must have the same model of GPU.
name: GPU

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The others then find it in the cache.
  cubscope:
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/cubscope

  gate:
    needs: cubscope
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/cubscope
      - run: cmake -B build && cmake --build build --parallel --target benchmarks
      # Exit 1 leaves the verdict to the gate, which knows what has been accepted.
      - run: build/benchmarks run --suite ci --require-gpu --out results.json || [[ $? == 1 ]]
      - uses: ./.github/actions/gate
        with:
          results: results.json

  check:
    needs: cubscope
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/cubscope
      - run: cmake -B build -DWITH_CHECKER=ON && cmake --build build --parallel
      - run: ctest --test-dir build --output-on-failure
      - if: ${{ !cancelled() }}
        run: cubscope report build/cubscope-results --out findings.sarif --out findings.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: findings
          path: findings.*

  profile:
    needs: cubscope
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/cubscope
      - run: cmake -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo && cmake --build build --parallel
      - run: cubscope profile --rounds 5 --out profile.json --out profile.html -- build/leaderboard 4000000
      - uses: ./.github/actions/gate
        with:
          results: profile.json
