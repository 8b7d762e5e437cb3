# One container an environment: `docker compose up config rust`.
x-environment: &environment
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: [/tmp]
  stop_grace_period: 40s
  restart: unless-stopped
  environment:
    TRUEGYM_TOKEN: ${TRUEGYM_TOKEN:-}

services:
  config:
    <<: *environment
    build:
      context: .
      args:
        ENVS: config
    ports: ["127.0.0.1:8001:8000"]
  rust:
    <<: *environment
    build:
      context: .
      args:
        ENVS: rust
    ports: ["127.0.0.1:8002:8000"]
  skills:
    <<: *environment
    build:
      context: .
      args:
        ENVS: skills
    ports: ["127.0.0.1:8003:8000"]
  algebra:
    <<: *environment
    build:
      context: .
      args:
        ENVS: algebra
    ports: ["127.0.0.1:8004:8000"]
  gui:
    <<: *environment
    build:
      context: .
      args:
        ENVS: gui
    ports: ["127.0.0.1:8005:8000"]
  crates:
    <<: *environment
    # Test programs run from where they are built.
    tmpfs: ["/tmp:exec"]
    build:
      context: .
      args:
        ENVS: crates
    ports: ["127.0.0.1:8006:8000"]
