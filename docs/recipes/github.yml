# Save as .github/workflows/textures.yml, and set the repository variable FTEX_TOOLS_URL to the
# address of ftex-tools-VERSION-linux-x86_64.tar.gz.
name: Textures
on: [push, pull_request]
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1] # [1, 2, 3, 4] spreads the work over four machines
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - name: Install
        env:
          FTEX_TOOLS_URL: ${{ vars.FTEX_TOOLS_URL }}
        run: |
          curl -fsSL "$FTEX_TOOLS_URL" | tar -xz -C "$RUNNER_TEMP" --strip-components=1
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
      # Whoever can write to this cache can change verdicts. A pull request cannot write to main's.
      - uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/ftex-cache
          key: ftex-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: ftex-${{ matrix.shard }}-
      - name: Lint
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: >
          ftex-lint --shard "$SHARD" --cache-dir "$RUNNER_TEMP/ftex-cache" --format github
          --output "markdown=$GITHUB_STEP_SUMMARY" --output sarif=ftex-report/lint.sarif
          --previews ftex-report assets
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: ftex-report-${{ matrix.shard }}
          path: ftex-report
