# What Transformers 5.27 and TRL 1.20 take. Tests hold the defaults, choices and keys to their classes.
# Keys are separated by spaces.

# A file is for their trainers if it has one of these keys, and a second one from here or from `signature`.
marks: model_name_or_path per_device_train_batch_size per_device_eval_batch_size num_train_epochs
  lr_scheduler_type save_strategy eval_strategy evaluation_strategy load_best_model_at_end logging_steps
  logging_strategy eval_steps save_steps num_generations generation_batch_size steps_per_generation
  per_gpu_train_batch_size report_to packing
# Programs that work out settings themselves, or that inherit them, so that we don't know their defaults:
# Axolotl, Hydra, ms-swift, OpenRLHF and the Diffusers scripts.
other_programs: base_model defaults train_type tuner_type pretrain pretrained_model_name_or_path
# Programs that pass their settings on to Transformers, but pin its release and add keys of their own:
# LLaMA-Factory, the alignment handbook, and the example scripts of Transformers.
wrappers: finetuning_type stage template cutoff_len lora_target dataset_mixer dataset_mixture task_name
  overwrite_cache train_file pad_to_max_length
# Any key that we don't know shows a wrapper too. These are TRL's, but too common to go into settings.yaml.
common_keys: delta env streaming
# Keys that show a run on several processes without saying how many, and keys that say it.
distributed: deepspeed fsdp fsdp_config accelerate_config config_file ddp_backend ddp_timeout
  ddp_find_unused_parameters parallelism_config vllm_tensor_parallel_size num_machines
process_counts: num_processes num_gpus gpu_count nproc_per_node
# Keys that only recent releases have, which show that a file is not written for an older one.
recent: activation_checkpointing activation_checkpointing_kwargs train_sampling_strategy dataloader_in_order
  dataloader_multiprocessing_context ddp_static_graph trackio_bucket_id trackio_static_space_id
  vllm_importance_sampling_clip_min vllm_importance_sampling_clip_max use_transformers_continuous_batching
  entropy_coef use_adaptive_entropy log_multimodal
# Two names of one setting. The second wins.
aliases:
  gradient_checkpointing: activation_checkpointing
  gradient_checkpointing_kwargs: activation_checkpointing_kwargs
  vllm_importance_sampling_clip_max: vllm_importance_sampling_cap
# An empty value means the default, except here.
nullable: max_length vllm_importance_sampling_clip_max

# A setting with no default here is empty or off.
defaults: {eval_strategy: "no", save_strategy: steps, logging_strategy: steps, save_steps: 500,
  logging_steps: 500, max_steps: -1, learning_rate: 5.0e-5, lr_scheduler_type: linear,
  per_device_train_batch_size: 8, per_device_eval_batch_size: 8, gradient_accumulation_steps: 1,
  dataloader_num_workers: 0}
choices:
  lr_scheduler_type: linear cosine cosine_with_restarts polynomial constant constant_with_warmup inverse_sqrt
    reduce_lr_on_plateau cosine_with_min_lr cosine_warmup_with_min_lr warmup_stable_decay greedy
  optim: adamw_torch adamw_torch_fused adamw_torch_xla adamw_torch_npu_fused adamw_torch_4bit adamw_torch_8bit
    adamw_anyprecision adamw_bnb_8bit adamw_8bit adafactor adagrad sgd ademamix ademamix_8bit lion_8bit
    lion_32bit paged_adamw_8bit paged_adamw_32bit paged_ademamix_8bit paged_ademamix_32bit paged_lion_8bit
    paged_lion_32bit rmsprop rmsprop_bnb rmsprop_bnb_8bit rmsprop_bnb_32bit galore_adamw galore_adamw_8bit
    galore_adafactor galore_adamw_layerwise galore_adamw_8bit_layerwise galore_adafactor_layerwise
    apollo_adamw apollo_adamw_layerwise lomo adalomo grokadamw stable_adamw schedule_free_radam
    schedule_free_adamw schedule_free_sgd
  report_to: none all wandb tensorboard mlflow trackio swanlab comet_ml clearml neptune dvclive azure_ml
    codecarbon dagshub flyte kubeflow
  log_level: passive detail debug info warning error critical
  log_level_replica: passive detail debug info warning error critical
  debug: underflow_overflow tpu_metrics_debug
  fsdp: full_shard shard_grad_op no_shard hybrid_shard hybrid_shard_zero2 offload auto_wrap
# The keys of `accelerator_config`, and of `lr_scheduler_kwargs` for each schedule that refuses others.
accelerator_keys: split_batches dispatch_batches even_batches use_seedable_sampler non_blocking
  gradient_accumulation_kwargs use_configured_state
scheduler_keys:
  linear: last_epoch
  cosine: last_epoch num_cycles
  cosine_with_restarts: last_epoch num_cycles
  polynomial: last_epoch lr_end power
  inverse_sqrt: last_epoch timescale
  reduce_lr_on_plateau: mode factor patience threshold threshold_mode cooldown min_lr eps
  cosine_with_min_lr: last_epoch num_cycles min_lr min_lr_rate
  cosine_warmup_with_min_lr: last_epoch num_cycles min_lr min_lr_rate warmup_lr_rate
  warmup_stable_decay: last_epoch num_cycles num_decay_steps num_stable_steps warmup_type decay_type
    min_lr_ratio

# A file is for the trainer that has most of its keys, and the first one of equals. `other` stands for the
# experimental trainers, whose own rules we don't check.
trainers:
  plain: {}
  sft:
    keys: max_length packing packing_strategy eval_packing padding_free dataset_text_field dataset_kwargs
      completion_only_loss assistant_only_loss chat_template_path eos_token shuffle_dataset truncation_mode
    defaults: {<<: &trl {logging_steps: 10, gradient_checkpointing: true}, learning_rate: 2.0e-5, max_length: 1024}
    choices: {loss_type: nll dft chunked_nll, packing_strategy: bfd bfd_split wrapped bfd-requeue}
  dpo:
    keys: max_length beta padding_free truncation_mode precompute_ref_log_probs precompute_ref_batch_size
      loss_weights ld_alpha f_divergence_type label_smoothing use_weighting discopop_tau sync_ref_model
    defaults: {<<: *trl, learning_rate: 1.0e-6, loss_type: [sigmoid], f_divergence_type: reverse_kl,
      label_smoothing: 0.0}
    choices:
      loss_type: sigmoid sigmoid_norm hinge ipo exo_pair nca_pair robust bco_pair sppo_hard aot aot_unpaired
        apo_zero apo_down discopop sft udpo
      f_divergence_type: reverse_kl forward_kl js_divergence alpha_divergence
  grpo:
    keys: beta num_generations num_generations_eval generation_batch_size steps_per_generation num_iterations
      max_completion_length use_vllm vllm_mode reward_funcs reward_weights epsilon epsilon_high sync_ref_model
      log_completions shuffle_dataset scale_rewards importance_sampling_level multi_objective_aggregation
      log_completions_hub_repo vllm_importance_sampling_correction vllm_importance_sampling_mode
      vllm_importance_sampling_clip_min vllm_importance_sampling_clip_max
    defaults: {<<: *trl, learning_rate: 1.0e-6, num_generations: 8, beta: 0.0, top_p: 1.0, top_k: 0,
      repetition_penalty: 1.0, loss_type: dapo, vllm_mode: colocate, vllm_tensor_parallel_size: 1,
      vllm_importance_sampling_correction: true, vllm_importance_sampling_mode: sequence_mask,
      vllm_importance_sampling_clip_max: 3.0}
    choices:
      loss_type: dapo grpo dr_grpo bnpo cispo sapo luspo vespo
      scale_rewards: group batch none
      importance_sampling_level: token sequence
      multi_objective_aggregation: sum_then_normalize normalize_then_sum
      vllm_importance_sampling_mode: token_truncate token_mask sequence_truncate sequence_mask
  kto:
    keys: max_length beta desirable_weight undesirable_weight precompute_ref_log_probs
      precompute_ref_batch_size sync_ref_model
    defaults: {<<: *trl, learning_rate: 1.0e-6, loss_type: kto, train_sampling_strategy: sequential}
    choices: {loss_type: kto apo_zero_unpaired}
  reward:
    keys: max_length center_rewards_coefficient chat_template_path eos_token
    defaults: {<<: *trl, learning_rate: 1.0e-4}
  rloo:
    keys: beta num_generations num_generations_eval generation_batch_size steps_per_generation num_iterations
      max_completion_length use_vllm vllm_mode reward_funcs reward_weights epsilon epsilon_high sync_ref_model
      log_completions shuffle_dataset normalize_advantages reward_clip_range
    defaults: {<<: *trl, learning_rate: 1.0e-6, num_generations: 2, beta: 0.05, vllm_mode: colocate,
      vllm_tensor_parallel_size: 1}
  distillation:
    keys: beta teacher_model_name_or_path teacher_model_revision teacher_model_init_kwargs
      max_completion_length use_vllm vllm_mode log_completions shuffle_dataset
    defaults: {<<: *trl, learning_rate: 1.0e-6, beta: 1.0, vllm_mode: colocate, vllm_tensor_parallel_size: 1}
  other:
    keys: cpo_alpha simpo_gamma lmbda seq_kd missing_eos_penalty num_ppo_epochs reward_model_path
      score_centering num_sampler_logprobs
    defaults: *trl
    choices: {loss_type: simpo alphapo}

# Each removed key with its successor, if it has one. A pair is a successor and the value that stands for
# `true`. A file doesn't say which release it is for, so the later a key went, the fewer files it is an error in.
removed:
  # In every file for these trainers.
  always:
    evaluation_strategy: eval_strategy
    dispatch_batches: accelerator_config.dispatch_batches
    split_batches: accelerator_config.split_batches
    use_ipex:
    xpu_backend: ddp_backend
    sharded_ddp:
  # In files that are not for a wrapper.
  unless_wrapped:
    no_cuda: use_cpu
    per_gpu_train_batch_size: per_device_train_batch_size
    per_gpu_eval_batch_size: per_device_eval_batch_size
    push_to_hub_model_id: hub_model_id
    push_to_hub_token: hub_token
    torchdynamo: torch_compile_backend
    fsdp_min_num_params: fsdp_config.min_num_params
    fsdp_transformer_layer_cls_to_wrap: fsdp_config.transformer_layer_cls_to_wrap
    adafactor: [optim, adafactor]
    group_by_length: [train_sampling_strategy, group_by_length]
    include_inputs_for_metrics: [include_for_metrics, [inputs]]
    include_tokens_per_second: include_num_input_tokens_seen
    tpu_metrics_debug: [debug, tpu_metrics_debug]
    max_seq_length: max_length
    rloo_k: num_generations
    use_liger: use_liger_kernel
    use_liger_loss: use_liger_kernel
    torch_dtype: dtype
    vllm_max_model_len: vllm_max_model_length
    vllm_guided_decoding_regex: vllm_structured_outputs_regex
    wandb_log_unique_prompts: log_unique_prompts
    overwrite_output_dir:
    save_safetensors:
    logging_dir:
    push_to_hub_organization:
    fp16_backend:
    fp16_opt_level:
    half_precision_backend:
    jit_mode_eval:
    mp_parameters:
    past_index:
    ray_scope:
    tpu_num_cores:
    tp_size:
    use_legacy_prediction_loop:
    use_mps_device:
    chars_per_token:
    dataset_batch_size:
    num_of_sequences:
    use_num_logits_to_keep:
    use_logits_to_keep:
    force_use_ref_model:
    generate_during_eval:
    reference_free:
    rpo_alpha:
    label_pad_token_id:
    base_model_attribute_name:
    model_adapter_name:
    ref_adapter_name:
    ref_model_init_kwargs:
    vllm_device:
    vllm_dtype:
    vllm_enable_prefix_caching:
  # In files with a recent key. Releases that are still in wide use take these, and generated files have them.
  if_recent:
    warmup_ratio: warmup_steps
    max_prompt_length:
