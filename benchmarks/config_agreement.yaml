# Model-written. The values, as YAML text, from which config_agreement.py draws its files.
# None is a mistake that only shows when a stack runs, since `docker-compose config` can't see those.
service:
  profiles: ["[p]", "[q]", "[p, q]", "[]", "!reset []"]
  depends_on: ["[OTHER]", "[OTHER]", "{OTHER: {condition: service_started}}", "!reset []", "!override [OTHER]",
    "{OTHER: {condition: service_healthy, required: false}}", "{z: {condition: service_started, required: false}}"]
  links: ["[OTHER]", "['OTHER:alias']"]
  volumes_from: ["[OTHER]", "['container:z']"]
  network_mode: [host, "'service:OTHER'", "!reset null"]
  ipc: [host, "'service:OTHER'"]
  networks: ["[net]", "[default]", "{net: {aliases: [x]}}", "[lost]", "!reset []"]
  volumes: ["['data:/d']", "['./d:/d']", "['./e:/e']", "['lost:/d']"]
  tmpfs: [/d, "[/t]", "['/t:size=1m']"]
  secrets: ["[key]", "[key]", "[lost]"]
  build: [., "{context: ., dockerfile: D}", "{context: ., dockerfile_inline: FROM x}",
    "{context: ., platforms: [linux/arm64]}", "{context: ., additional_contexts: {x: 'service:OTHER'}}"]
  platform: [linux/amd64, linux/arm64]
  extends: [OTHER, "{service: OTHER}"]
  scale: [0, 1, 2]
  cpus: [1, 2]
  mem_limit: [1g, 1024m, 2g]
  deploy: ["{replicas: 1}", "{replicas: 2}", "{resources: {limits: {cpus: '1'}}}", "{resources: {limits: {memory: 1g}}}"]
  healthcheck: ["{test: [CMD, x]}", "{interval: 5s}", "{disable: true}"]
  develop: ["{watch: [{path: ., action: rebuild}]}", "{watch: [{path: ., action: sync, target: /a}]}"]
declarations: |
  networks: {net: }
  volumes: {data: }
  secrets: {key: {environment: KEY}}

arguments:
  load_best_model_at_end: ["true", "true", "false"]
  eval_strategy: [steps, steps, epoch, "'no'"]
  save_strategy: [steps, epoch, best, "'no'"]
  eval_steps: [50, 100, 300, 0.25, 0.3]
  save_steps: [100, 250, 600, 0.5]
  logging_steps: [0, 1, 20, 30]
  logging_strategy: [steps, epoch]
  metric_for_best_model: [eval_loss]
  lr_scheduler_type: [cosine, constant, polynomial, cosine_with_min_lr, reduce_lr_on_plateau]
  per_device_train_batch_size: [1, 2, 4, 8]
  per_device_eval_batch_size: [2, 4, 8]
  gradient_accumulation_steps: [1, 2, 3]
  dataloader_persistent_workers: ["false", "false", "true"]
  warmup_steps: [0, 10, 0.1]
trainers:
  plain: {}
  sft: {max_length: [8, 64, "null"], packing: ["true", "false"], loss_type: [nll, dft]}
  dpo:
    beta: [0.1]
    loss_type: [sigmoid, aot, exo_pair, "[sigmoid, sft]"]
    loss_weights: ["[1.0]", "[0.5, 0.5]"]
    label_smoothing: [0.0, 0.1]
    use_weighting: ["true", "false"]
    sync_ref_model: ["true", "false"]
  kto: {beta: [0.1], desirable_weight: [1.5], loss_type: [kto, apo_zero_unpaired]}
  grpo: &groups
    num_generations: [2, 4, 6, 8]
    num_generations_eval: [1, 2, 4]
    generation_batch_size: [8, 12, 16]
    steps_per_generation: [1, 2]
    max_completion_length: [16]
    beta: [0.0, 0.04]
    sync_ref_model: ["true", "false"]
  rloo: *groups
