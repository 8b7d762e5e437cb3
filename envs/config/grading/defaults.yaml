# Model-written. What each tool assumes for a setting that is left out.
# A key is the end of a path, or several with spaces between. `*` is any one key or index, and `^` is the top of
# a document. A Kubernetes path starts with the object's kind, as in `^Service.spec.type`.
# Defaults that differ between a tool's recent versions are left out. Those that depend on another setting are
# in forms.py.
compose:
  services.*.restart: "no"
  services.*.pull_policy: missing
  services.*.stop_grace_period: 10s
  services.*.shm_size: 64m
  services.*.read_only services.*.privileged services.*.tty services.*.stdin_open services.*.init: false
  services.*.scale deploy.replicas: 1
  services.*.ports services.*.expose services.*.volumes services.*.secrets services.*.configs: []
  services.*.depends_on services.*.profiles services.*.cap_add services.*.cap_drop services.*.env_file: []
  services.*.environment services.*.labels services.*.deploy services.*.logging build.args: {}
  deploy.resources resources.limits resources.reservations logging.options: {}
  services.*.networks: [default]
  deploy.mode: replicated
  logging.driver: json-file
  build.context: .
  build.dockerfile: Dockerfile
  healthcheck.interval healthcheck.timeout: 30s
  healthcheck.start_period: 0s
  healthcheck.start_interval: 5s
  healthcheck.retries: 3
  healthcheck.disable build.no_cache build.pull: false
  env_file.*.required: true
  ^.networks.*.external ^.networks.*.internal ^.networks.*.attachable ^.volumes.*.external: false
kubernetes:
  ports.*.protocol: TCP
  ^Service.spec.type: ClusterIP
  ^Service.spec.sessionAffinity: None
  ^Service.spec.externalTrafficPolicy ^Service.spec.internalTrafficPolicy: Cluster
  ^Secret.type: Opaque
  ^Deployment.spec.replicas ^StatefulSet.spec.replicas ^ReplicaSet.spec.replicas: 1
  ^Deployment.spec.strategy.type spec.updateStrategy.type: RollingUpdate
  strategy.rollingUpdate.maxSurge strategy.rollingUpdate.maxUnavailable: 25%
  ^Deployment.spec.strategy strategy.rollingUpdate spec.updateStrategy: {}
  ^Deployment.spec.progressDeadlineSeconds: 600
  spec.revisionHistoryLimit: 10
  spec.minReadySeconds: 0
  spec.podManagementPolicy: OrderedReady
  spec.restartPolicy: Always
  spec.dnsPolicy: ClusterFirst
  spec.terminationGracePeriodSeconds: 30
  spec.hostNetwork spec.hostPID spec.hostIPC spec.suspend spec.paused: false
  spec.volumeMode: Filesystem
  spec.backoffLimit: 6
  spec.parallelism: 1
  spec.concurrencyPolicy: Allow
  spec.successfulJobsHistoryLimit: 3
  spec.failedJobsHistoryLimit: 1
  ^HorizontalPodAutoscaler.spec.minReplicas: 1
  ^HorizontalPodAutoscaler.spec.metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
  readinessProbe.periodSeconds livenessProbe.periodSeconds startupProbe.periodSeconds: 10
  readinessProbe.timeoutSeconds livenessProbe.timeoutSeconds startupProbe.timeoutSeconds: 1
  readinessProbe.successThreshold livenessProbe.successThreshold startupProbe.successThreshold: 1
  readinessProbe.failureThreshold livenessProbe.failureThreshold startupProbe.failureThreshold: 3
  readinessProbe.initialDelaySeconds livenessProbe.initialDelaySeconds startupProbe.initialDelaySeconds: 0
  containers.*.terminationMessagePolicy: File
  containers.*.terminationMessagePath: /dev/termination-log
  containers.*.tty containers.*.stdin containers.*.stdinOnce: false
  httpGet.scheme: HTTP
  httpGet.path: /
  tolerations.*.operator: Equal
  env.*.value emptyDir.medium: ""
  volumeMounts.*.readOnly securityContext.privileged securityContext.readOnlyRootFilesystem: false
  secretKeyRef.optional configMapKeyRef.optional secretRef.optional configMapRef.optional: false
  containers.*.env containers.*.envFrom containers.*.ports containers.*.volumeMounts: []
  spec.volumes spec.tolerations spec.initContainers: []
  metadata.labels metadata.annotations containers.*.resources resources.requests resources.limits: {}
workflow:
  strategy.fail-fast: true
  ^.jobs.*.timeout-minutes: 360
  ^.jobs.*.continue-on-error steps.*.continue-on-error concurrency.cancel-in-progress: false
  ^.jobs.*.if steps.*.if: success()
  ^.jobs.*.needs: []
  ^.env ^.jobs.*.env ^.jobs.*.outputs steps.*.env steps.*.with: {}
  on.pull_request.types on.pull_request_target.types: [opened, synchronize, reopened]
  on.*.inputs.*.required on.*.secrets.*.required: false
  on.workflow_dispatch.inputs.*.type: string
  ^.permissions.* ^.jobs.*.permissions.*: none
# Those of Transformers' TrainingArguments, and of TRL's configurations where they all agree.
training:
  ^.per_device_train_batch_size ^.per_device_eval_batch_size: 8
  ^.gradient_accumulation_steps ^.max_grad_norm ^.temperature ^.top_p ^.num_iterations: 1
  ^.weight_decay ^.warmup_steps ^.warmup_ratio ^.label_smoothing_factor ^.dataloader_num_workers: 0
  ^.adam_beta1: 0.9
  ^.adam_beta2: 0.999
  ^.adam_epsilon: 1.0e-8
  ^.num_train_epochs: 3
  ^.max_steps: -1
  ^.lr_scheduler_type: linear
  ^.eval_strategy: "no"
  ^.save_strategy ^.logging_strategy: steps
  ^.save_steps: 500
  ^.hub_strategy: every_save
  ^.seed: 42
  ^.max_length: 1024
  ^.loss_type: sigmoid
  ^.lora_r: 16
  ^.lora_alpha: 32
  ^.lora_dropout: 0.05
  ^.bnb_4bit_quant_type: nf4
  ^.vllm_gpu_memory_utilization: 0.3
  ^.fp16 ^.load_best_model_at_end ^.push_to_hub ^.torch_compile ^.packing ^.use_vllm: false
  ^.dataloader_pin_memory: true
  ^.dataloader_drop_last ^.dataloader_persistent_workers ^.save_only_model ^.auto_find_batch_size: false
  ^.use_peft ^.load_in_4bit ^.load_in_8bit ^.trust_remote_code: false
