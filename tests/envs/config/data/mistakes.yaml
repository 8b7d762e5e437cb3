# Model-written. Each case changes its kind's base file: `set` maps paths to YAML text, and null deletes.
# `error` is the path that must be reported; without it, the file must stay clean.
# `at_run_time` marks a mistake that the real tool lets pass until the stack or the job runs.
compose:
  base: |
    services:
      web:
        image: nginx:1.27
        ports: ["8080:80"]
        depends_on: [db]
      db:
        image: postgres:16
        volumes: ["data:/var/lib/data"]
    volumes:
      data:
  cases:
    - {set: {services.web.depends_on: "{dbs: {condition: service_started}}"}, error: services.web.depends_on.dbs}
    - {set: {services.web.depends_on: "{db: {condition: healthy}}"}, error: services.web.depends_on.db.condition}
    - {set: {services.web.links: "[cache:redis]"}, error: services.web.links.0}
    - {set: {services.web.network_mode: "service:vpn"}, error: services.web.network_mode}
    - {set: {services.web.volumes_from: "[store]"}, error: services.web.volumes_from.0}
    - {set: {services.web.extends: "{service: base}"}, error: services.web.extends.service}
    - {set: {services.web.networks: "[front]"}, error: services.web.networks.0}
    - {set: {services.web.secrets: "[{source: token}]"}, error: services.web.secrets.0.source}
    - {set: {services.web.configs: "[site]"}, error: services.web.configs.0}
    - {set: {services.web.volumes: "[{type: volume, source: logs, target: /l}]"}, error: services.web.volumes.0.source}
    - {set: {services.db.depends_on: "[db]"}, error: services.db.depends_on.0}
    - {set: {services.web.ports.0: "'80-79'"}, error: services.web.ports.0}
    - {set: {services.web.ports.0: "70000:80"}, error: services.web.ports.0}
    - {set: {services.web.ports.0: "8000-8005:80-81"}, error: services.web.ports.0}
    - {set: {services.web.ports.0: "80:80/http"}, error: services.web.ports.0}
    - {set: {services.web.ports.0: "localhost:80:80"}, error: services.web.ports.0}
    - {set: {services.web.ports.0: "{target: 80, published: 99999}"}, error: services.web.ports.0.published, at_run_time: true}
    - {set: {services.db.ports: "['8080:5432']"}, error: services.db.ports.0, at_run_time: true}
    - {set: {services.web.mem_limit: 1Gi}, error: services.web.mem_limit}
    - {set: {services.web.healthcheck: "{interval: 30}"}, error: services.web.healthcheck.interval}
    - {set: {services.web.healthcheck: "{test: [curl, localhost]}"}, error: services.web.healthcheck.test}
    - {set: {services.web.restart: sometimes}, error: services.web.restart, at_run_time: true}
    - {set: {services.web.restart: "false"}, error: services.web.restart}
    - {set: {services.web.deploy: "{replicas: two}"}, error: services.web.deploy.replicas}
    - {set: {services.web.deploy: "{replicas: 2}", services.web.container_name: web}, error: services.web.container_name}
    - {set: {services.web.network_mode: host, services.web.networks: "[default]"}, error: services.web.network_mode}
    - {set: {services.web.image: "'nginx:${TAG'"}, error: services.web.image}
    - {set: {services.web.image: null}, error: services.web}
    - {set: {services.db.volumes.0: "data:var/lib"}, error: services.db.volumes.0, at_run_time: true}
    - {set: {services.web.extra_hosts: "[host]"}, error: services.web.extra_hosts.0}
    - {set: {services.web.volumes: "[{type: bind, target: /a}]"}, error: services.web.volumes.0}
    - {set: {services.web.volumes: "[{type: tmpfs, target: /a, tmpfs: {size: lots}}]"}, error: services.web.volumes.0.tmpfs.size}
    - {set: {services.web.ports: "['256.1.1.1:80:80']"}, error: services.web.ports.0}
    - {set: {services.web.ports: "['80:0']"}, error: services.web.ports.0}
    - {set: {services.web.command: "echo it's"}, error: services.web.command}
    - {set: {services.web.ulimits: "{nofile: lots}"}, error: services.web.ulimits.nofile}
    - {set: {services.web.build: "{context: ., additional_contexts: {a: 'service:zz'}}"}, error: services.web.build.additional_contexts.a}
    - {set: {services.web.deploy.resources.reservations.devices: "[{capabilities: [gpu], count: many}]"}, error: services.web.deploy.resources.reservations.devices.0.count}
    - {set: {secrets: "{token: {name: t}}"}, error: secrets.token}
    - {set: {services.web.ports: "['[::1]:80:80', '127.0.0.1::81', 82, '90-91:90-91/udp', '${PORT:-83}:83']"}}
    - {set: {services.web.volumes: "['./a:/a:ro,z', '~/b:/b', /c, '${D:-./d}:/d']"}}
    - {set: {services.web.networks: "[default]", services.web.restart: "on-failure:3"}}
    - {set: {services.web.pull_policy: "'${PULL:-always}'", services.web.x-note: anything}}
    - {set: {services.web.mem_limit: 1.5GB, services.web.stop_grace_period: 1m30s, services.web.tty: "'true'"}}
    - {set: {services.web.command: "'echo $${HOME%/}'", services.web.ports: "!reset []"}}
    - {set: {services.db.ports: "['8080:5432']", services.db.profiles: "[debug]", services.web.depends_on: null}}
kubernetes:
  base: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: web
              image: nginx
              ports: [{name: http, containerPort: 8080}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80, targetPort: http}]
  # In these paths, POD and BOX stand for the pod's spec and its container.
  cases:
    - {set: {0.spec.replicas: "true"}, error: 0.spec.replicas}
    - {set: {0.spec.replicas: "-1"}, error: 0.spec.replicas}
    - {set: {0.metadata.name: Web_App}, error: 0.metadata.name}
    - {set: {0.metadata.labels: "{public: yes}"}, error: 0.metadata.labels.public}
    - {set: {0.apiVersion: extensions/v1beta1}, error: 0.apiVersion}
    - {set: {0.kind: deployment}, error: 0.kind}
    - {set: {0.spec.selector.matchLabels.app: site}, error: 0.spec.selector.matchLabels.app}
    - {set: {0.spec.strategy: "{type: Recreate, rollingUpdate: {maxSurge: 1}}"}, error: 0.spec.strategy.rollingUpdate}
    - {set: {POD.restartPolicy: Never}, error: POD.restartPolicy}
    - {set: {POD.volumes: "[{name: v, emptyDir: {sizeLimit: 1GB}}]"}, error: POD.volumes.0.emptyDir.sizeLimit}
    - {set: {BOX.imagePullPolicy: always}, error: BOX.imagePullPolicy}
    - {set: {BOX.ports.0.containerPort: "80800"}, error: BOX.ports.0.containerPort}
    - {set: {BOX.resources: "{limits: {memory: 512m}}"}, error: BOX.resources.limits.memory}
    - {set: {BOX.resources: "{limits: {cpu: 500Mi}}"}, error: BOX.resources.limits.cpu}
    - {set: {BOX.resources: "{limits: {cpus: 1}}"}, error: BOX.resources.limits.cpus}
    - {set: {BOX.resources: "{requests: {cpu: 2}, limits: {cpu: 500m}}"}, error: BOX.resources.requests.cpu}
    - {set: {BOX.volumeMounts: "[{name: data, mountPath: /d}]"}, error: BOX.volumeMounts.0.name}
    - {set: {BOX.livenessProbe: "{httpGet: {port: web}}"}, error: BOX.livenessProbe.httpGet.port}
    - {set: {BOX.livenessProbe: "{tcpSocket: {port: '8080'}}"}, error: BOX.livenessProbe.tcpSocket.port}
    - {set: {BOX.livenessProbe: "{periodSeconds: 5}"}, error: BOX.livenessProbe}
    - {set: {BOX.env: "[{name: A, value: on}]"}, error: BOX.env.0.value}
    - {set: {1.spec.selector.app: site}, error: 1.spec.selector.app}
    - {set: {1.spec.ports.0.targetPort: https}, error: 1.spec.ports.0.targetPort}
    - {set: {1.spec.ports.0.targetPort: "3000"}, error: 1.spec.ports.0.targetPort}
    - {set: {BOX.name: "''"}, error: BOX.name}
    - {set: {BOX.env: "[{name: A, valueFrom: {secretKeyRef: {key: a}}}]"}, error: BOX.env.0.valueFrom.secretKeyRef}
    - {set: {BOX.resources: "{requests: {nvidia.com/gpu: 1}}"}, error: BOX.resources.limits}
    - {set: {BOX.securityContext: "{privileged: true, allowPrivilegeEscalation: false}"}, error: BOX.securityContext.allowPrivilegeEscalation}
    - {set: {0.metadata.labels: "{_tier: a}"}, error: 0.metadata.labels._tier}
    - {set: {POD.tolerations: "[{key: a, operator: Exists, value: b}]"}, error: POD.tolerations.0.value}
    - {set: {POD.volumes: "[{name: v, secret: {}}]"}, error: POD.volumes.0.secret}
    - {set: {POD.serviceAccountName: "My_Account"}, error: POD.serviceAccountName}
    - {set: {POD.activeDeadlineSeconds: "30"}, error: POD.activeDeadlineSeconds}
    - {set: {0.spec.strategy: "{rollingUpdate: {maxUnavailable: 150%}}"}, error: 0.spec.strategy.rollingUpdate.maxUnavailable}
    - {set: {0.spec.selector: "{matchExpressions: [{key: app, operator: In, values: [zz]}]}"}, error: 0.spec.selector.matchExpressions.0.values}
    - {set: {1.spec.clusterIP: "none"}, error: 1.spec.clusterIP}
    - {set: {1.spec.externalTrafficPolicy: "Local"}, error: 1.spec.externalTrafficPolicy}
    - {set: {0.spec.selector: "{matchExpressions: [{key: app, operator: Exists}, {key: a, operator: NotIn, values: [b]}]}"}}
    - {set: {1.spec.ports.0.nodePort: "30080"}, error: 1.spec.ports.0.nodePort}
    - {set: {1.spec.type: NodePort, 1.spec.ports.0.nodePort: "8080"}, error: 1.spec.ports.0.nodePort}
    - {set: {BOX.resources: "{requests: {cpu: .5, memory: 129e6}, limits: {cpu: 1, memory: 1G}}"}}
    - {set: {BOX.envFrom: "[{configMapRef: {name: kept-elsewhere}}]", BOX.args: "", 0.metadata.creationTimestamp: "~"}}
    - {set: {1.metadata.name: other, 1.spec.selector.app: elsewhere}}
    - {set: {1.apiVersion: serving.knative.dev/v1, 1.spec: "{anything: 1}"}}
workflow:
  base: |
    on: push
    jobs:
      build:
        runs-on: ubuntu-latest
        strategy: {matrix: {node: [20, 22]}}
        outputs: {tag: "${{ steps.meta.outputs.tag }}"}
        steps:
          - uses: actions/checkout@v4
          - {id: meta, run: make}
      ship:
        needs: build
        runs-on: ubuntu-latest
        steps:
          - run: echo ${{ needs.build.outputs.tag }}
  cases:
    - {set: {"on": "{pull-request: {}}"}, error: on.pull-request}
    - {set: {"on": "{push: {branch: [main]}}"}, error: on.push.branch}
    - {set: {"on": "{push: {paths: [a], paths-ignore: [b]}}"}, error: on.push}
    - {set: {"on": "{schedule: [{cron: '0 24 * * *'}]}"}, error: on.schedule.0.cron}
    - {set: {"on": "{pull_request: {types: [open]}}"}, error: on.pull_request.types.0}
    - {set: {"on": "{workflow_run: {types: [completed]}}"}, error: on.workflow_run}
    - {set: {"on": "{workflow_dispatch: {inputs: {a: {type: choice}}}}"}, error: on.workflow_dispatch.inputs.a}
    - {set: {"on": "{workflow_dispatch: {inputs: {a: {type: boolean, default: x}}}}"}, error: on.workflow_dispatch.inputs.a.default}
    - {set: {jobs.ship.if: "env.A == 'b'"}, error: jobs.ship.if}
    - {set: {jobs.ship.env.A: "${{ runner.temp }}"}, error: jobs.ship.env.A}
    - {set: {jobs.ship.steps.0.run: "echo ${{ success() }}"}, error: jobs.ship.steps.0.run}
    - {set: {jobs.build.strategy.max-parallel: "0"}, error: jobs.build.strategy.max-parallel}
    - {set: {jobs.ship.defaults.run.shell: "zsh"}, error: jobs.ship.defaults.run.shell}
    - {set: {jobs.ship.needs: "[build, test]"}, error: jobs.ship.needs.1}
    - {set: {jobs.ship.needs: "[build, ship]"}, error: jobs.ship.needs.1}
    - {set: {jobs.ship.needs: null}, error: jobs.ship.steps.0.run}
    - {set: {jobs.ship.runs-on: null}, error: jobs.ship}
    - {set: {jobs.ship.runs-on: ubuntu-lastest}, error: jobs.ship.runs-on}
    - {set: {jobs.ship.if: 'github.ref == "main"'}, error: jobs.ship.if}
    - {set: {jobs.ship.if: "github.ref = 'main'"}, error: jobs.ship.if}
    - {set: {jobs.ship.if: "${{ success() }} && github.ref == 'main'"}, error: jobs.ship.if}
    - {set: {jobs.ship.if: "startWith(github.ref, 'v')"}, error: jobs.ship.if}
    - {set: {jobs.ship.steps.0.run: "echo ${{ secret.TOKEN }}"}, error: jobs.ship.steps.0.run}
    - {set: {jobs.ship.steps.0.run: "echo ${{ github.branch }}"}, error: jobs.ship.steps.0.run}
    - {set: {jobs.ship.steps.0.run: "echo ${{ inputs.level }}"}, error: jobs.ship.steps.0.run}
    - {set: {jobs.ship.steps.0.run: "echo ${{ matrix.node }}"}, error: jobs.ship.steps.0.run}
    - {set: {jobs.ship.steps.0.run: "echo ${{ needs.build.outputs.sha }}"}, error: jobs.ship.steps.0.run}
    - {set: {jobs.ship.steps.0: "{name: nothing}"}, error: jobs.ship.steps.0}
    - {set: {jobs.build.steps.0.name: "${{ steps.meta.outcome }}"}, error: jobs.build.steps.0.name}
    - {set: {jobs.build.steps.0.id: meta}, error: jobs.build.steps.1.id}
    - {set: {jobs.build.steps.0.uses: actions/checkout}, error: jobs.build.steps.0.uses}
    - {set: {jobs.build.steps.0.with: "{fetch_depth: 0}"}, error: jobs.build.steps.0.with.fetch_depth}
    - {set: {jobs.build.strategy.matrix.node.0: "20.10"}, error: jobs.build.strategy.matrix.node.0, at_run_time: true}
    - {set: {jobs.build.strategy.matrix.exclude: "[{node: 18}]"}, error: jobs.build.strategy.matrix.exclude.0.node}
    - {set: {jobs.build.env: "{GO_VERSION: 1.20}"}, error: jobs.build.env.GO_VERSION, at_run_time: true}
    - {set: {jobs.ship.if: "\"!cancelled() && contains(github.event.commits.*.id, 'a}}') || (1 < 2)\""}}
    - {set: {jobs.ship.steps.0.run: "echo ${{ fromJSON(vars.J)['a'].b }} ${{ NEEDS.Build.result }}"}}
    - {set: {"on": "{push: {branches: main, paths-ignore: docs}, workflow_run: {workflows: CI, types: completed}}"}}
    - {set: {jobs.build.strategy: "{fail-fast: false}", jobs.build.env: "{EMPTY: , RATE: 0.10}"}}
    - {set: {jobs.build.strategy.matrix: "'${{ fromJSON(vars.M) }}'", jobs.build.name: "${{ matrix.any }}"}}
training:
  base: |
    model_name_or_path: example/tiny
    output_dir: out
    learning_rate: 2.0e-5
    max_steps: 1000
    bf16: true
  cases:
    - {set: {weight_decay: 1e-2}, error: weight_decay}
    - {set: {learning_rate: "-0.1"}, error: learning_rate}
    - {set: {per_device_train_batch_size: "true"}, error: per_device_train_batch_size}
    - {set: {gradient_accumulation_steps: "0"}, error: gradient_accumulation_steps}
    - {set: {gradient_accumulation_step: "2"}, error: gradient_accumulation_step}
    - {set: {warmup_ratio: "10"}, error: warmup_ratio}
    - {set: {warmup_steps: "2000"}, error: warmup_steps}
    - {set: {fp16: "true"}, error: fp16}
    - {set: {eval_strategy: "no"}, error: eval_strategy}
    - {set: {save_strategy: epochs}, error: save_strategy}
    - {set: {lr_scheduler_type: cosin}, error: lr_scheduler_type}
    - {set: {load_best_model_at_end: "true", eval_strategy: epoch}, error: eval_strategy}
    - {set: {load_best_model_at_end: "true", eval_strategy: steps, eval_steps: "30", save_steps: "100"}, error: save_steps}
    - {set: {eval_strategy: "'no'", eval_steps: "0.1", bf16: auto, seed: "", my_own_setting: 1e-3, orpo_alpha: "0.1"}}
    - {set: {_target_: train.main, learning_rate: 3e-4}}
