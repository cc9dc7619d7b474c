name: baseline-gate on the runner
description: baseline-gate without a container, so that commands get the job's own toolchains, services and caches.

inputs:
  github-token:
    description: The token for baselines, the comment and the commit status. Commands never get it.
    default: ${{ github.token }}
  config:
    description: The configuration file, from the working directory. Without one, baseline-gate.toml or discovery.
  name:
    description: The commit status's context, which also keeps several gates' comments and baselines apart.
    default: baseline-gate
  working-directory:
    description: The folder in which the configuration lies and the commands run.
    default: "."
  build-command:
    description: The command of the check `build`.
  test-command:
    description: The command of the check `tests`.
  reports:
    description: Globs of the reports of the check `tests`, one per line or separated by commas. Each must match.
  apt-packages:
    description: Debian packages to install before the commands run, separated by spaces.
  fail-step:
    description: Whether the step fails when the result is `fail` or `error`.
    default: "true"

outputs:
  result:
    description: One of pass, warn, fail, overridden and error.
    value: ${{ steps.gate.outputs.result }}
  critical:
    description: The number of critical findings.
    value: ${{ steps.gate.outputs.critical }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.gate.outputs.warnings }}
  improvements:
    description: The number of improvements.
    value: ${{ steps.gate.outputs.improvements }}
  report:
    description: The path of the JSON report, from the workspace.
    value: ${{ steps.gate.outputs.report }}

runs:
  using: composite
  steps:
    - name: Look for a Python
      id: prepare
      shell: bash
      run: |
        {
          echo "folder=$(mktemp -d "$RUNNER_TEMP/baseline-gate.XXXXXX")"
          echo "python=$(bash "$GITHUB_ACTION_PATH/find-python.sh")"
        } >>"$GITHUB_OUTPUT"

    - name: Get a Python, and leave the job's as it is
      id: fallback
      if: steps.prepare.outputs.python == ''
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install the gate
      shell: bash
      env:
        PYTHON: ${{ steps.prepare.outputs.python || steps.fallback.outputs.python-path }}
        FOLDER: ${{ steps.prepare.outputs.folder }}
        FALLBACK: ${{ steps.fallback.outputs.python-path }}
      # The fallback finds its own library only under /opt/hostedtoolcache, where hosted runners put it.
      run: |
        if [ -n "$FALLBACK" ]; then
          export LD_LIBRARY_PATH=${FALLBACK%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        fi
        bash "$GITHUB_ACTION_PATH/install.sh" "$PYTHON" "$FOLDER"

    - name: Run the gate
      id: gate
      shell: bash
      env:
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_BUILD_COMMAND: ${{ inputs.build-command }}
        INPUT_TEST_COMMAND: ${{ inputs.test-command }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_APT_PACKAGES: ${{ inputs.apt-packages }}
        INPUT_FAIL_STEP: ${{ inputs.fail-step }}
        BASELINE_GATE_STAGE: ${{ steps.prepare.outputs.folder }}/stage
        BASELINE_GATE_FALLBACK: ${{ steps.fallback.outputs.python-path }}
        # For links to the rules. A composite action can read these two only here.
        BASELINE_GATE_REPOSITORY: ${{ github.action_repository }}
        BASELINE_GATE_REF: ${{ github.action_ref }}
      # With exec, a cancel reaches the gate, which then sets the status.
      run: |
        export GITHUB_ACTION_REPOSITORY=$BASELINE_GATE_REPOSITORY GITHUB_ACTION_REF=$BASELINE_GATE_REF
        if [ -n "$BASELINE_GATE_FALLBACK" ]; then
          export BASELINE_GATE_JOB_LIBRARIES=$LD_LIBRARY_PATH # what commands get
          export LD_LIBRARY_PATH=${BASELINE_GATE_FALLBACK%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        fi
        exec "${BASELINE_GATE_STAGE%/*}/venv/bin/python" -I -m baseline_gate action

    # A `run:` step cannot upload, so the gate stages its artifacts and names them. On Enterprise Server it names none.
    - name: Store the report
      if: always() && steps.gate.outputs.report-artifact
      continue-on-error: true
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: ${{ steps.gate.outputs.report-artifact }}
        path: ${{ steps.prepare.outputs.folder }}/stage/report
        overwrite: true

    - name: Store the baseline
      if: always() && steps.gate.outputs.baseline-artifact
      continue-on-error: true
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: ${{ steps.gate.outputs.baseline-artifact }}
        path: ${{ steps.prepare.outputs.folder }}/stage/baseline
        overwrite: true

    - name: Store the history
      if: always() && steps.gate.outputs.history-artifact
      continue-on-error: true
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: ${{ steps.gate.outputs.history-artifact }}
        path: ${{ steps.prepare.outputs.folder }}/stage/history
        overwrite: true
