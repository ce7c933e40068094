name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# One run of a branch at a time. A deployment is never cut short.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian, for its Chromium package and its Python 3.13.
    container: python:3.11-trixie
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: apt-get update -qq && apt-get install -y -qq python3.13-venv
      - uses: mamba-org/setup-micromamba@v3  # .ci/run gets Firefox and its driver with it
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      # Runs may start out of order, and an old one can be run again.
      - id: branch
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          newest=$(gh api "repos/$GITHUB_REPOSITORY/git/ref/heads/$GITHUB_REF_NAME" --jq .object.sha)
          echo "newest=$newest" >> "$GITHUB_OUTPUT"
      - id: deploy
        if: steps.branch.outputs.newest == github.sha
        uses: actions/deploy-pages@v5
