spec_version: 1
name: truegym
version: 0.1.0
type: space
runtime: fastapi
app: server.app:app
port: 8000
validation:
  reward:
    # A step that loses ground pays back what was earned. `rubric="classic"` has ranges of its own.
    range: [-0.5, 1.0]
    oracle_tolerance: 0.01
    floor_margin: 0.5
  resources:
    cpu: 2.0
    memory_mb: 4096
    disk_mb: 4096
    episode_timeout_s: 600.0
  capabilities:
    oracle:
      form: script
      location: deploy/oracle.sh
    verifier:
      kind: reward_channel
    rubric_tree: true
    task_api: true
    declared_task_count:
      train: 10000
      validation: 1000
      test: 1000
  types:
    tags: [config, rust, skills, algebra, gui, crates]
