name: Installers

on:
  workflow_dispatch:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, program: capacity-lab/bin/capacity-lab }
          - { os: windows-2025, program: capacity-lab/capacity-lab-cli.exe }
          - { os: macos-26, program: capacity-lab.app/Contents/MacOS/capacity-lab }
          - { os: macos-26-intel, program: capacity-lab.app/Contents/MacOS/capacity-lab }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with: { distribution: temurin, java-version: "25", cache: maven }
      - name: Build
        run: installer/build
      - name: Train with the packaged program, from another folder
        run: |
          cd "$RUNNER_TEMP"
          env -u JAVA_HOME "$GITHUB_WORKSPACE/target/installer/${{ matrix.program }}" run classroom --out results
          test "$(grep -c ,finished, results/results.csv)" = 6
      - uses: actions/upload-artifact@v7
        with:
          name: capacity-lab-${{ matrix.os }}
          path: |
            target/installer/*.deb
            target/installer/*.dmg
            target/installer/*.msi
            target/installer/*.tar.gz
            target/installer/*.zip
      - name: Test
        # With CI set, a test fails for lack of OpenCL or Slurm instead of skipping.
        run: env -u CI ./mvnw --batch-mode --no-transfer-progress verify
