# The settings of Transformers and TRL, past and present, and common ones of Accelerate, Axolotl and
# LLaMA-Factory, grouped by the values that they take. Each group's `keys` are separated by spaces.
groups:
  - {type: integer, minimum: 1, keys:
      per_device_train_batch_size per_device_eval_batch_size gradient_accumulation_steps batch_size
      train_batch_size eval_batch_size micro_batch_size eval_accumulation_steps torch_empty_cache_steps
      max_length max_seq_length max_prompt_length max_completion_length max_new_tokens sequence_len
      cutoff_len generation_max_length generation_num_beams generation_batch_size steps_per_generation
      num_generations num_generations_eval num_iterations precompute_ref_batch_size ref_model_sync_steps
      lora_r lora_rank dataset_num_proc preprocessing_num_workers dataloader_prefetch_factor ddp_timeout
      vllm_tensor_parallel_size vllm_max_model_length num_processes num_machines log_interval}
  - {type: integer, minimum: 0, keys:
      seed data_seed dataloader_num_workers num_workers ddp_bucket_cap_mb gpu_count num_gpus machine_rank
      num_completions_to_print max_tool_calling_iterations}
  - {type: integer, minimum: -1, keys: max_steps local_rank top_k save_total_limit}
  - {type: integer, minimum: 0, maximum: 65535, keys: vllm_server_port vllm_group_port main_process_port}
  - {type: integer, minimum: 0, maximum: 3, keys: zero_stage}
  - {type: number, minimum: 0, keys:
      num_train_epochs num_epochs epochs warmup_steps logging_steps eval_steps save_steps eval_delay
      weight_decay adam_epsilon neftune_noise_alpha lora_alpha beta temperature epsilon epsilon_high
      repetition_penalty router_aux_loss_coef desirable_weight undesirable_weight rpo_alpha ld_alpha
      vllm_server_timeout center_rewards_coefficient entropy_coef discopop_tau test_split_size val_set_size}
  - {type: number, keys:
      max_grad_norm f_alpha_divergence_coef sapo_temperature_neg sapo_temperature_pos vespo_k_pos vespo_k_neg
      vespo_lambda_pos vespo_lambda_neg entropy_coef_min entropy_coef_max entropy_coef_delta entropy_target
      off_policy_mask_threshold vllm_importance_sampling_clip_min vllm_importance_sampling_clip_max
      vllm_importance_sampling_cap}
  - {type: number, minimum: 0, maximum: 1, keys:
      learning_rate warmup_ratio adam_beta1 adam_beta2 label_smoothing label_smoothing_factor lora_dropout
      dropout top_p min_p top_entropy_quantile ref_model_mixup_alpha vllm_gpu_memory_utilization}
  - {type: number, minimum: 0, keys: lr}
  - {type: boolean, keys:
      average_tokens_across_devices bf16 fp16 bf16_full_eval fp16_full_eval tf32 torch_compile
      use_liger_kernel use_cache auto_find_batch_size logging_first_step log_on_each_node
      logging_nan_inf_filter disable_tqdm prediction_loss_only eval_on_start eval_do_concat_batches
      eval_use_gather_object batch_eval_metrics save_only_model save_on_each_node save_safetensors
      push_to_hub hub_private_repo hub_always_push load_best_model_at_end greater_is_better
      ignore_data_skip full_determinism use_cpu use_cuda no_cuda dataloader_drop_last dataloader_pin_memory
      dataloader_persistent_workers dataloader_in_order remove_unused_columns ddp_find_unused_parameters
      ddp_broadcast_buffers ddp_static_graph skip_memory_metrics do_train do_eval do_predict
      predict_with_generate sortish_sampler trust_remote_code shuffle_dataset packing eval_packing
      padding_free completion_only_loss assistant_only_loss disable_dropout precompute_ref_log_probs
      use_weighting sync_ref_model use_vllm vllm_enable_sleep_mode mask_truncated_completions
      log_completions log_unique_prompts use_peft use_rslora use_dora load_in_8bit load_in_4bit
      use_bnb_nested_quant dataset_streaming overwrite_output_dir overwrite_cache group_by_length
      sample_packing eval_sample_packing ds3_gather_for_generation same_network zero3_init_flag
      zero3_save_16bit_model enable_jit_checkpoint restore_callback_states_from_checkpoint ignore_bias_buffers
      cast_lm_head_to_fp32 use_adaptive_entropy use_bias_correction_kl log_multimodal normalize_advantages
      vllm_importance_sampling_correction use_transformers_paged use_transformers_continuous_batching}
  # `words` are further modes that some tools accept in place of true or false.
  - {type: boolean, words: [offload, offload_disk, unsloth, legacy, disk], keys:
      gradient_checkpointing activation_offloading activation_checkpointing}
  - {type: string, keys:
      output_dir logging_dir hub_model_id model_name_or_path base_model metric_for_best_model
      dataset_text_field dataset_train_split dataset_test_split chat_template_path eos_token pad_token
      attn_implementation vllm_server_host length_column_name lora_task_type}
  - {choices: ["no", steps, epoch], keys: eval_strategy evaluation_strategy logging_strategy}
  - {choices: ["no", steps, epoch, best], keys: save_strategy}
  - {choices: [end, every_save, checkpoint, all_checkpoints], keys: hub_strategy}
  - {choices: [fp4, nf4], keys: bnb_4bit_quant_type}
  - {choices: [server, colocate], keys: vllm_mode}
  - {choices: [keep_start, keep_end], keys: truncation_mode}
  # With `open`, other tools know more words, so only a near spelling of one of these is an error.
  - {open: true, choices: [debug, info, warning, error, critical, passive, detail], keys:
      log_level log_level_replica}
  - {open: true, keys: lr_scheduler_type lr_scheduler, choices: [linear, cosine, cosine_with_restarts,
      polynomial, constant, constant_with_warmup, inverse_sqrt, reduce_lr_on_plateau, cosine_with_min_lr,
      cosine_warmup_with_min_lr, warmup_stable_decay, greedy]}
  - {open: true, keys: optim, choices: [adam, adamw, adamw_hf, adamw_torch, adamw_torch_fused,
      adamw_torch_xla, adamw_torch_npu_fused, adamw_apex_fused, adafactor, adamw_anyprecision,
      adamw_torch_4bit, adamw_torch_8bit, ademamix, sgd, adagrad, adamw_bnb_8bit, adamw_8bit, ademamix_8bit,
      lion_8bit, lion_32bit, paged_adamw_32bit, paged_adamw_8bit, paged_ademamix_32bit, paged_ademamix_8bit,
      paged_lion_32bit, paged_lion_8bit, rmsprop, rmsprop_bnb, galore_adamw, galore_adamw_8bit,
      galore_adafactor, lomo, adalomo, grokadamw, schedule_free_radam, schedule_free_adamw,
      schedule_free_sgd, apollo_adamw, stable_adamw]}
  - {open: true, choices: [bfloat16, float16, float32, float64, bf16, fp16, fp32], keys: dtype torch_dtype}
  - {open: true, choices: ["no", fp16, bf16, fp8], keys: mixed_precision}
  - {open: true, keys: report_to, choices: [none, all, wandb, tensorboard, mlflow, comet_ml, clearml, neptune,
      trackio, swanlab, dvclive]}
  - {open: true, keys: loss_type, choices: [sigmoid, hinge, ipo, robust, apo_zero, apo_down, grpo, dr_grpo,
      dapo, bnpo, cispo, sapo, kto, nll, dft, sft, simpo]}
  # Known names, with values of any form.
  - keys: >-
      run_name project model_revision dataset_name dataset_config dataset_configs dataset_split dataset_splits
      dataset_mixer dataset_mixture dataset datasets data_files data_dir dataset_dir dataset_kwargs
      optim_args optim_target_modules optimizer lr_scheduler_kwargs accelerator_config deepspeed fsdp
      fsdp_config debug generation_kwargs generation_config chat_template chat_template_kwargs
      gradient_checkpointing_kwargs activation_checkpointing_kwargs model_init_kwargs liger_kernel_config
      resume_from_checkpoint label_names include_for_metrics hub_token hub_revision hub_model_revision
      lora_target lora_targets lora_target_modules lora_target_parameters lora_target_linear
      lora_modules_to_save lora_model_dir bnb_4bit_quant_storage pad_to_multiple_of packing_strategy
      loss_weights reward_weights reward_funcs scale_rewards importance_sampling_level f_divergence_type
      torch_compile_backend torch_compile_mode ddp_backend tokenizer_name_or_path ref_model_name_or_path
      max_samples max_epochs max_seq_len eval_dataset eval_datasets evals_per_epoch saves_per_epoch
      val_batch_size test_batch_size use_liger use_unsloth use_gpu use_tpu use_mps use_ray use_lora use_qlora
      beta1 beta2 adam_beta3 adam_epsilon2 fp8 fp32 bfloat16 float16 load_in_16bit lora_dim lora_bias
      use_vlm use_llm do_test min_lr max_lr include_num_input_tokens_seen trackio_space_id trackio_bucket_id
      trackio_static_space_id parallelism_config dataloader_multiprocessing_context train_sampling_strategy
      cache_implementation vllm_model_impl vllm_structured_outputs_regex vllm_server_base_url
      vllm_importance_sampling_mode multi_objective_aggregation log_completions_hub_repo reward_clip_range
      transformers_continuous_batching_config reward_model_name_or_path teacher_model_name_or_path
      teacher_model_revision teacher_model_init_kwargs

# Sections, other than the top level, whose keys are read as settings.
sections: [training, train, trainer, training_args, training_arguments, hyperparameters, hardware, model,
  data, logging, lora, peft, sft, dpo, grpo, deepspeed_config]
# Keys by which a file shows that it is for Transformers or TRL, and not for a program with its own names.
signature: [model_name_or_path, per_device_train_batch_size, per_device_eval_batch_size, num_train_epochs,
  gradient_accumulation_steps, lr_scheduler_type, output_dir, logging_steps, save_steps, save_strategy,
  eval_strategy, learning_rate, base_model, num_processes, num_machines, machine_rank]
