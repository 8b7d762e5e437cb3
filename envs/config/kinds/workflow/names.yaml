# Names that GitHub Actions defines.
contexts: [github, env, vars, job, jobs, steps, runner, secrets, strategy, matrix, needs, inputs]
# The contexts available to settings that are evaluated before all contexts exist.
available:
  run-name: &at-start [github, inputs, vars]
  concurrency: *at-start
  env: [github, inputs, vars, secrets]
  job if: &before-matrix [github, inputs, vars, needs]
  job strategy: *before-matrix
  job runs-on: &before-runner [github, inputs, vars, needs, strategy, matrix]
  job name: *before-runner
  job concurrency: *before-runner
  job timeout-minutes: *before-runner
  job continue-on-error: *before-runner
  job with: *before-runner
  job env: [github, inputs, vars, needs, strategy, matrix, secrets]
functions: [contains, startsWith, endsWith, format, join, toJSON, fromJSON, hashFiles, case,
  success, always, cancelled, failure]
properties:
  github: [action, action_path, action_ref, action_repository, action_status, actor, actor_id, api_url,
    artifact_cache_size_limit, base_ref, env, event, event_name, event_path, graphql_url, head_ref, job,
    job_workflow_sha, output, path, ref, ref_name, ref_protected, ref_type, repository, repository_id,
    repository_owner, repository_owner_id, repository_visibility, repositoryUrl, retention_days,
    run_attempt, run_id, run_number, secret_source, server_url, sha, state, step_summary, token,
    triggering_actor, workflow, workflow_ref, workflow_sha, workspace]
  runner: [name, os, arch, temp, tool_cache, debug, environment, workspace]
  strategy: [fail-fast, job-index, job-total, max-parallel]
runners: [ubuntu-latest, ubuntu-slim, ubuntu-24.04, ubuntu-22.04, ubuntu-24.04-arm, ubuntu-22.04-arm,
  windows-latest, windows-2025, windows-2022, macos-latest, macos-15, macos-14, self-hosted]
shells: [bash, sh, pwsh, powershell, python, cmd]
# Inputs of the most used actions. They gain new ones, so only a typo of one of these is an error.
inputs:
  actions/checkout: [repository, ref, token, ssh-key, persist-credentials, path, clean, filter,
    sparse-checkout, fetch-depth, fetch-tags, lfs, submodules]
  actions/setup-python: [python-version, python-version-file, cache, cache-dependency-path, architecture,
    check-latest, token, allow-prereleases]
  actions/setup-node: [node-version, node-version-file, cache, cache-dependency-path, architecture,
    check-latest, registry-url, scope, token]
  actions/setup-go: [go-version, go-version-file, cache, cache-dependency-path, check-latest, token]
  actions/setup-java: [java-version, java-version-file, distribution, cache, architecture, java-package]
  actions/cache: [path, key, restore-keys, fail-on-cache-miss, lookup-only]
  actions/upload-artifact: [name, path, if-no-files-found, retention-days, compression-level, overwrite]
  actions/download-artifact: [name, path, pattern, merge-multiple, github-token, repository, run-id]
  docker/login-action: [registry, username, password, logout]
  docker/build-push-action: [context, file, push, pull, load, tags, labels, platforms, target, build-args,
    cache-from, cache-to, secrets, outputs, provenance]
  ruby/setup-ruby: [ruby-version, bundler, bundler-cache, working-directory]
required_inputs:
  actions/cache: [path, key]
  actions/upload-artifact: [path]
