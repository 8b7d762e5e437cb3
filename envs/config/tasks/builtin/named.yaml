# The named tasks. Each one's file is in named_files/, and has one bug for each requirement.
# A requirement gives the reference agent's `fix` for the value at `path`. It may also have:
#   must_be, error   a condition beyond the kind's own checks, and what is reported while it is not met
#   accepts          a condition for other values that count as a fix
# A condition is `mapping: true`, a `pattern` for a string, an `items` condition for a list, or a `range`.
easy_docker:
  kind: compose
  description: >-
    Repair this Docker Compose file, which has a web and a db service. Each service's ports must be a list of
    HOST:CONTAINER strings, db must publish 5432:5432, and each environment must be a mapping.
  requirements:
    - &ports
      path: services.web.ports
      fix: ["8080:80"]
      must_be: {items: {pattern: '\d+:\d+(/tcp)?'}}
      error: is not a list of HOST:CONTAINER strings
    - &environment
      path: services.web.environment
      fix: {APP_ENV: production}
      must_be: {mapping: true}
      error: the task wants a mapping here
    - {<<: *ports, path: services.db.ports, fix: ["5432:5432"]}
    - {<<: *environment, path: services.db.environment, fix: {POSTGRES_DB: app, POSTGRES_USER: app}}

medium_k8s:
  kind: kubernetes
  description: >-
    Repair this Kubernetes Deployment, keeping its amounts. replicas must be an integer, memory must be in Mi
    or Gi, and CPU must be in millicores (the suffix m).
  requirements:
    - {path: spec.replicas, fix: 3}
    - &cpu
      path: spec.template.spec.containers.0.resources.requests.cpu
      fix: 250m
      must_be: {pattern: '\d+m'}
      error: is not in the unit that the task asks for
    - &memory
      path: spec.template.spec.containers.0.resources.requests.memory
      fix: 256Mi
      must_be: {pattern: '[\d.]+[MG]i'}
      error: is not in the units that the task asks for
    - {<<: *cpu, path: spec.template.spec.containers.0.resources.limits.cpu, fix: 500m}
    - {<<: *memory, path: spec.template.spec.containers.0.resources.limits.memory, fix: 1Gi}

hard_ml_config:
  kind: training
  description: >-
    Repair this training configuration, which trains on CUDA for 1000 steps at a batch_size of 16.
    warmup_steps must be below max_steps, there must be a GPU when use_cuda is on, train_batch_size must be
    twice batch_size, and log_interval must be at most 100.
  requirements:
    - {path: training.warmup_steps, fix: 100, accepts: {range: [0, 999]}}
    - {path: hardware.gpu_count, fix: 1, accepts: {range: [1, 1024]}}
    - {path: data.train_batch_size, fix: 32, must_be: {range: [32, 32]}, error: is not twice batch_size}
    - path: logging.log_interval
      fix: 50
      must_be: {range: [1, 100]}
      error: is too large
      accepts: {range: [1, 100]}
