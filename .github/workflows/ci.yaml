# Tests and builds every change. A tag such as v0.1.0 is pushed too, once XPKG_REPOSITORY is set: see docs/guide/deploying.md.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  PATCHWORK_TESTBED: /home/runner/patchwork-testbed

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
    - uses: actions/checkout@v4
      with: {persist-credentials: false}
    - uses: actions/setup-python@v5
      with: {python-version: "3.13"}
    - uses: actions/setup-go@v5
      with: {go-version: stable, cache: false}
    - uses: mamba-org/setup-micromamba@v2
      with: {init-shell: none}
    - uses: actions/cache@v4
      with:
        path: ${{ env.PATCHWORK_TESTBED }}
        key: testbed-${{ hashFiles('.ci/install-testbed') }}
    - name: Lint and test, as root for the namespaces and the image
      run: sudo env "PATH=$PATH" "PATCHWORK_TESTBED=$PATCHWORK_TESTBED" bash .ci/run
    - name: Let the cache read the testbed
      run: sudo chown -R "$USER" "$PATCHWORK_TESTBED"

  package:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
    - uses: actions/checkout@v4
      with: {persist-credentials: false}
    - name: Take the Crossplane CLI that was tested
      uses: actions/cache/restore@v4
      with:
        path: ${{ env.PATCHWORK_TESTBED }}
        key: testbed-${{ hashFiles('.ci/install-testbed') }}
        fail-on-cache-miss: true
    - uses: docker/setup-qemu-action@v3
      with: {platforms: arm64}
    - name: Build
      run: |
        echo "$PATCHWORK_TESTBED/cli" >>"$GITHUB_PATH"
        for arch in amd64 arm64; do
          make xpkg BUILDER=docker ARCH="$arch" CROSSPLANE="$PATCHWORK_TESTBED/cli/crossplane"
        done
    - name: Push
      if: github.ref_type == 'tag' && vars.XPKG_REPOSITORY != ''
      env:
        REPOSITORY: ${{ vars.XPKG_REPOSITORY }}
        USERNAME: ${{ secrets.XPKG_USERNAME }}
        PASSWORD: ${{ secrets.XPKG_PASSWORD }}
      run: |
        docker login "${REPOSITORY%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
        crossplane xpkg push "$REPOSITORY:$GITHUB_REF_NAME" \
          --package-files dist/function-patchwork-amd64.xpkg,dist/function-patchwork-arm64.xpkg
