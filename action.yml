name: dtq check
description: Installs dtq, and checks what a command does or what a trace holds.

inputs:
  tarball:
    description: >-
      The path or the URL of dtq's tarball. By default it is the one for the runner's processor that
      lies beside this file.
    default: ''
  sha256:
    description: The tarball's checksum, which a URL must have.
    default: ''
  scripts:
    description: >-
      Bundled checks or files, one to a line. Without any, dtq is only installed for later steps.
    default: ''
  command:
    description: The command to trace. It is split as a shell would split it, but no shell runs it.
    default: ''
  trace:
    description: A recorded trace or a log, in place of a command.
    default: ''
  arguments:
    description: >-
      Parameters and further flags of `dtq check`, one to a line, such as `max_calls=500` or
      `--baseline=app.baseline`.
    default: ''

runs:
  using: composite
  steps:
    - name: Install dtq
      shell: bash
      env:
        TARBALL: ${{ inputs.tarball }}
        SHA256: ${{ inputs.sha256 }}
      run: |
        folder=$(mktemp -d "$RUNNER_TEMP/dtq.XXXXXX")
        if [[ -z $TARBALL ]]; then
          TARBALL=$(printf '%s\n' "$GITHUB_ACTION_PATH"/dtq-[0-9]*-linux-"$(uname -m)".tar.gz | sort -V | tail -n 1)
        elif [[ $TARBALL == *://* ]]; then
          : "${SHA256:?a tarball from a URL needs the input sha256}"
          curl --fail --silent --show-error --location --output "$folder/fetched" -- "$TARBALL"
          TARBALL=$folder/fetched
        fi
        if [[ -n $SHA256 ]]; then
          sha256sum --check --quiet <<<"$SHA256  $TARBALL"
        fi
        tar -xzf "$TARBALL" -C "$folder" --strip-components=1
        echo "$folder/bin" >>"$GITHUB_PATH"

    - name: Run the checks
      if: inputs.scripts != ''
      shell: bash
      env:
        SCRIPTS: ${{ inputs.scripts }}
        COMMAND: ${{ inputs.command }}
        TRACE: ${{ inputs.trace }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        if [[ -z $COMMAND$TRACE ]]; then
          echo "::error::Give dtq a command or a trace to check."
          exit 2
        fi
        flags=(--github ${COMMAND:+-c "$COMMAND"} ${TRACE:+-r "$TRACE"})
        while read -r line; do
          flags+=(${line:+-s "$line"})
        done <<<"$SCRIPTS"
        while read -r line; do
          flags+=(${line:+"$line"})
        done <<<"$ARGUMENTS"
        dtq check "${flags[@]}"
