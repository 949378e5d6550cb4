# Checks the game on every push, and marks each problem on its line.
name: Deckle
on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # Set DECKLE_GIT, under Settings > Secrets and variables > Actions > Variables,
      # to the address of the repository that you installed Deckle from.
      - name: Install Deckle
        env:
          DECKLE_GIT: ${{ vars.DECKLE_GIT }}
        run: cargo install --locked --git "${DECKLE_GIT:?Set the repository variable DECKLE_GIT}" deckle
      - run: deckle check --format github
