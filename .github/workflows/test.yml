name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Root on Debian, so that the set-up installs the browser and sshd itself.
    container:
      image: node:22-bookworm
      # The tests look for leftover processes, which something must reap.
      options: --init
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: npm test
      - run: npm run render
      - uses: actions/upload-artifact@v7
        with:
          name: video
          path: out/gpu-timing.*
          if-no-files-found: error
