name: Checks
on: [push, pull_request]
jobs:
  behaviour:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cc -o report report.c
      - uses: ./tools/dtq
        with:
          scripts: |
            no_network
            no_tiny_writes
          command: ./report out.txt
          arguments: |
            --timeout=5m
            --save=failed.dtq
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: recording
          path: failed.dtq
