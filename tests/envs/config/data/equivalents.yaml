# Model-written. Each case is [written by the author, same behaviour, another behaviour], put into its kind's file
# at HERE. Every file also has a misspelt key, which is fixed in the same step.
compose:
  typo: [tty, ttty]
  base: |
    services:
      web:
        tty: true
        HERE
    secrets:
      key: {file: key.txt}
  cases:
    - ["image: a\n    restart: 'no'", "image: a", "image: a\n    restart: always"]
    - ["image: nginx", "image: docker.io/library/nginx:latest", "image: ghcr.io/nginx"]
    - ["image: a\n    mem_limit: 1g", "image: a\n    deploy: {resources: {limits: {memory: 1024M}}}", "image: a\n    deploy: {resources: {reservations: {memory: 1g}}}"]
    - ["image: a\n    scale: 2", "image: a\n    deploy: {replicas: 2}", "image: a"]
    - ["build: {context: ./api, dockerfile: Dockerfile}", "build: api", "build: ."]
    - ["image: a\n    secrets: [key]", "image: a\n    secrets: [{source: key}]", "image: a\n    secrets: [{source: key, target: other}]"]
    - ["image: a\n    extra_hosts: ['db:10.0.0.1']", "image: a\n    extra_hosts: {db: 10.0.0.1}", "image: a\n    extra_hosts: {db: 10.0.0.2}"]
    - ["image: a\n    ulimits: {nofile: 9}", "image: a\n    ulimits: {nofile: {soft: 9, hard: 9}}", "image: a\n    ulimits: {nofile: {soft: 8, hard: 9}}"]
    - ["image: a\n    env_file: a.env", "image: a\n    env_file: [{path: a.env}]", "image: a\n    env_file: [{path: a.env, required: false}]"]
    - ["image: a\n    healthcheck: {test: a, retries: 3, interval: 0.5m, timeout: 3s}", "image: a\n    healthcheck: {test: a, timeout: 3s}", "image: a\n    healthcheck: {test: a}"]
    - ["extends: {file: b.yaml, service: b}\n    restart: 'no'", "extends: {service: b, file: b.yaml}\n    restart: 'no'", "extends: {file: b.yaml, service: b}"]
kubernetes:
  typo: [minReadySeconds, minReadySecnds]
  base: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      minReadySeconds: 5
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - name: web
            image: web:1
            HERE
  cases:
    - [["matchLabels: {app: web}", "matchLabels: {app: web}"], ["matchLabels: {app: web}", "matchExpressions: [{key: app, operator: In, values: [web]}]"], ["matchLabels: {app: web}", "matchExpressions: [{key: app, operator: Exists}]"]]
    - [["  selector", "  replicas: 1\n  strategy: {type: RollingUpdate}\n  selector"], "", ["  selector", "  replicas: 2\n  selector"]]
    - ["imagePullPolicy: IfNotPresent", "", "imagePullPolicy: Always"]
    - ["imagePullPolicy: Always", "imagePullPolicy: 'Always'", ""]
    - ["ports: [{containerPort: 1, protocol: TCP}, {containerPort: 2}]", "ports: [{containerPort: 2}, {containerPort: 1}]", "ports: [{containerPort: 1, protocol: UDP}, {containerPort: 2}]"]
    - ["command: [a]\n        args: [b]", "command: [a, b]", "args: [a, b]"]
    - ["resources: {requests: {memory: 1024Mi}, limits: {memory: 1Gi}}", "resources: {limits: {memory: 1Gi}}", "resources: {requests: {memory: 1Gi}}"]
    - ["ports: [{name: h, containerPort: 80}]\n        livenessProbe: {tcpSocket: {port: h}, periodSeconds: 10}", "ports: [{name: h, containerPort: 80}]\n        livenessProbe: {tcpSocket: {port: 80}}", "ports: [{name: h, containerPort: 80}]\n        livenessProbe: {tcpSocket: {port: 81}}"]
    - ["\n---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, type: Opaque, data: {a: Yg==}}", "\n---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: b}}", "\n---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: Yg==}}"]
    - ["\n---\n{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {type: ClusterIP, ports: [{port: 80, targetPort: 80}]}}", "\n---\n{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [{port: 80}]}}", "\n---\n{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [{port: 81}]}}"]
workflow:
  typo: [runs-on, runs-onn]
  base: |
    on: {push: {branches: [a, b]}}
    jobs:
      test:
        runs-on: ubuntu-latest
        steps:
          - uses: actions/checkout@v4
        HERE
  cases:
    - ["environment: live", "environment: {name: live}", "environment: {name: test}"]
    - ["concurrency: {group: a, cancel-in-progress: false}", "concurrency: a", "concurrency: {group: a, cancel-in-progress: true}"]
    - ["container: node:20", "container: {image: 'node:20'}", "container: node"]
    - ["strategy: {fail-fast: true, matrix: {n: [1, 2]}}", "strategy: {matrix: {n: [2, 1]}}", "strategy: {fail-fast: false, matrix: {n: [1, 2]}}"]
    - ["if: ${{ success() }}", "", "if: always()"]
    - ["permissions: {issues: none}", "permissions: {}", ""]
    - ["    with: {fetch-depth: 1}", "", "    with: {fetch-depth: 0}"]
    - [["[a, b]", "[a, b]"], ["[a, b]", "[b, a]"], ["[a, b]", "[a]"]]
    - [["[a, b]", "['*', '!b']"], ["[a, b]", '["*", "!b"]'], ["[a, b]", "['!b', '*']"]]
    - [["push: {branches: [a, b]}", "pull_request: {types: [reopened, opened, synchronize]}"], ["{push: {branches: [a, b]}}", "pull_request"], ["push: {branches: [a, b]}", "pull_request: {types: [opened]}"]]
training:
  typo: [logging_steps, loging_steps]
  base: |
    model_name_or_path: example/tiny
    learning_rate: 1.0e-5
    logging_steps: 5
    output_dir: out
    HERE
  cases:
    - ["seed: 42\nweight_decay: 0.0\neval_strategy: 'no'", "", "seed: 7"]
    - ["seed: 7", "seed: 7\nlr_scheduler_type: linear", ""]
    - ["lora_target_modules: [q, v]", "lora_target_modules: [v, q]", "lora_target_modules: [q]"]
    - ["report_to: none", "report_to: []", "report_to: wandb"]
    - [["model_name_or_path: example/tiny", "seed: 42"], ["model_name_or_path: example/tiny", "'seed': 42"], ["model_name_or_path: example/tiny", ""]]
