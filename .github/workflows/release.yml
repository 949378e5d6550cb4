# Designers do not have Rust, so each tag gets a binary for each system.
name: Release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add "$TARGET"
      - run: cargo install --locked --path . --target "$TARGET" --root installed --no-track
      - name: Print the ready games
        if: matrix.target != 'x86_64-apple-darwin'
        run: installed/bin/deckle build
      - name: Pack it with its licences
        run: |
          cp README.md LICENSE-* installed/bin/
          cp -r fonts/licences installed/bin/font-licences
          cp icons/README.md installed/bin/icon-credits.md
          cd installed/bin
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "../../deckle-$TARGET.zip" .
          else
            tar -czf "../../deckle-$TARGET.tar.gz" .
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: deckle-${{ matrix.target }}.*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes deckle-*
        env:
          GH_TOKEN: ${{ github.token }}
