# Builds the library for every system, drafts a release with the C SDK and the Unity package, and updates the
# branch that Unity installs from.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest runners, since the `keel` command needs at least the glibc that it was built on.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04, runs: true }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm, runs: true }
          - { target: x86_64-pc-windows-msvc, runner: windows-latest, runs: true }
          - { target: aarch64-apple-darwin, runner: macos-latest, runs: true }
          - { target: x86_64-apple-darwin, runner: macos-latest }
          - { target: aarch64-apple-ios, runner: macos-latest }
          - { target: aarch64-linux-android, runner: ubuntu-latest }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" && rustup default stable
      - name: Link with the NDK
        if: contains(matrix.target, 'android')
        run: echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/aarch64-linux-android23-clang" >>"$GITHUB_ENV"
      - if: contains(matrix.target, 'linux-gnu')
        uses: mamba-org/setup-micromamba@v2
      - if: contains(matrix.target, 'linux-gnu')
        run: .ci/setup-unity glibc
      - if: matrix.runs
        run: cargo test --locked --target "$TARGET"
      - run: cargo build --locked --lib --release --target "$TARGET"
      - if: ${{ !contains(matrix.target, 'ios') && !contains(matrix.target, 'android') }}
        run: cargo build --locked -p keel-cli --release --target "$TARGET"
      # An artifact keeps neither links nor modes, but a tar file inside it does.
      - run: |
          [[ $TARGET != *-linux-gnu ]] || export CC=$PWD/packaging/old-glibc-cc.sh
          packaging/install.sh "$TARGET" "target/$TARGET/release" "target/stage/$TARGET"
          [[ $TARGET != *-linux-gnu ]] || packaging/check-library.sh linux "target/stage/$TARGET/lib/libkeel.so"
          tar -cf "$TARGET.tar" "target/stage/$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: stage-${{ matrix.target }}
          path: ${{ matrix.target }}.tar

  package:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: stage-*
          merge-multiple: true
      - run: |
          for stage in *.tar; do tar -xf "$stage" --touch; done
          packaging/package.sh
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: target/package
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" target/package/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
      - if: github.ref_type == 'tag'
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email 'github-actions[bot]@users.noreply.github.com'
          if git ls-remote --exit-code origin refs/heads/upm; then git fetch --depth 1 origin upm:upm; fi
          packaging/unity-branch.sh . upm
          git push origin upm
