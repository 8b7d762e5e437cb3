# Model-written. Each case is the settings that are added to the base, for the trainer that it is listed under.
# `error` is the key that must be reported; without it, the file must stay clean.
# `right` and `wrong` are changes that do and don't solve the task, where null deletes a key.
# `unconfirmed` marks a rule read from the source, which needs a GPU or a package that the tests don't have.
base: {model_name_or_path: example/tiny, output_dir: out}
plain:
  - set: {load_best_model_at_end: true, save_strategy: steps, save_steps: 200, eval_steps: 100}
    error: load_best_model_at_end
    right: [{eval_strategy: steps}]
    wrong: [{load_best_model_at_end: null}, {save_strategy: "no"}, {save_strategy: best}, {eval_strategy: auto}]
  - set: {load_best_model_at_end: true, save_strategy: epoch}
    error: load_best_model_at_end
    right: [{eval_strategy: epoch}, {load_best_model_at_end: false}]
  - set: {load_best_model_at_end: true}
    error: load_best_model_at_end
    right: [{eval_strategy: steps, eval_steps: 250}, {eval_strategy: epoch, save_strategy: epoch}]
  - set: {load_best_model_at_end: true, eval_strategy: epoch, save_steps: 100}
    error: eval_strategy
    right: [{save_strategy: epoch}, {save_strategy: epoch, save_steps: null}, {save_strategy: best}]
  - {set: {load_best_model_at_end: true, eval_strategy: epoch, save_strategy: "no"}, error: eval_strategy, right: [{save_strategy: epoch}], wrong: [{eval_strategy: "no"}]}
  - set: {load_best_model_at_end: true, eval_strategy: steps, eval_steps: 300}
    error: eval_steps
    right: [{save_steps: 600}, {eval_steps: 250}]
    wrong: [{eval_steps: 1}, {save_steps: 30000000}, {eval_steps: "${N}"}]
  - {set: {load_best_model_at_end: true, eval_strategy: steps, logging_steps: 30, save_steps: 100}, error: save_steps, right: [{eval_steps: 50}, {logging_steps: 20}]}
  - {set: {load_best_model_at_end: true, eval_strategy: steps, save_steps: 200}, error: save_steps, right: [{eval_steps: 200}]}
  - {set: {load_best_model_at_end: true, eval_strategy: steps, eval_steps: 0.3, save_steps: 100}, error: save_steps, right: [{save_steps: 0.3}]}
  - {set: {load_best_model_at_end: true, eval_strategy: steps, eval_steps: 0.2, save_steps: 0.3}, error: save_steps, right: [{save_steps: 0.4}]}
  - {set: {load_best_model_at_end: true, eval_strategy: steps, eval_steps: 0.1, save_steps: 0.3}}
  - {set: {load_best_model_at_end: true, eval_strategy: steps, eval_steps: 0.5, save_steps: 100}}
  - {set: {load_best_model_at_end: true, eval_strategy: epoch, save_strategy: best}}
  - {set: {load_best_model_at_end: true, eval_strategy: epoch, save_strategy: epoch, eval_steps: 30, save_steps: 2.5}}
  - {set: {save_steps: 2.5}, error: save_steps}
  - {set: {save_strategy: "no", save_steps: -1}}
  - {set: {num_train_epochs: -1, max_steps: 5}}
  - {set: {adam_beta1: 1}, error: adam_beta1, right: [{adam_beta1: 0.9}]}
  - {set: {adam_beta2: 1.0}, error: adam_beta2, right: [{adam_beta2: 0.99}]}
  - {set: {adam_beta2: 1.0, optim: sgd}}
  - {set: {sharded_ddp: simple}, error: sharded_ddp, right: [{sharded_ddp: null}]}
  - {set: {lr_scheduler_type: polynomial, learning_rate: 1.0e-8}, error: learning_rate, right: [{lr_scheduler_kwargs: {lr_end: 0}}]}
  - {set: {lr_scheduler_type: reduce_lr_on_plateau, eval_strategy: epoch, lr_scheduler_kwargs: {factor: 0.5, patience: 2}}}
  - {set: {lr_scheduler_type: reduce_lr_on_plateau, eval_strategy: epoch, lr_scheduler_kwargs: {factor: 2.0}}, error: lr_scheduler_kwargs.factor}
  - {set: {lr_scheduler_type: reduce_lr_on_plateau, eval_strategy: epoch, lr_scheduler_kwargs: {num_cycles: 2}}, error: lr_scheduler_kwargs.num_cycles}
  - {set: {lr_scheduler_type: warmup_stable_decay, lr_scheduler_kwargs: {num_decay_steps: 1, decay_type: exp}}, error: lr_scheduler_kwargs.decay_type}
  - {set: {logging_steps: 0}, error: logging_steps, right: [{logging_steps: 10}, {logging_strategy: "no"}]}
  - {set: {logging_steps: 0, logging_strategy: epoch}}
  - {set: {logging_steps: 0, logging_strategy: epoch, eval_strategy: steps}, error: eval_strategy, right: [{eval_steps: 50}]}
  - {set: {save_strategy: best, eval_strategy: epoch}, error: save_strategy, right: [{metric_for_best_model: loss}]}
  - {set: {lr_scheduler_type: reduce_lr_on_plateau}, error: lr_scheduler_type, right: [{eval_strategy: epoch}]}
  - {set: {lr_scheduler_type: greedy, eval_strategy: "no"}, error: lr_scheduler_type}
  - {set: {lr_scheduler_type: reduce_lr_on_plateau, eval_strategy: epoch, save_strategy: best}}
  - {set: {lr_scheduler_type: onecycle}, error: lr_scheduler_type, right: [{lr_scheduler_type: cosine}]}
  - {set: {lr_scheduler_type: cosine_with_min_lr}, error: lr_scheduler_type, right: [{lr_scheduler_kwargs: {min_lr_rate: 0.1}}]}
  - {set: {lr_scheduler_type: cosine_with_min_lr, lr_scheduler_kwargs: {min_lr: 0, min_lr_rate: 0.1}}, error: lr_scheduler_kwargs.min_lr, right: [{lr_scheduler_kwargs: {min_lr_rate: 0.1}}]}
  - {set: {lr_scheduler_type: cosine_with_min_lr, lr_scheduler_kwargs: {min_lr: 0}}}
  - {set: {lr_scheduler_type: cosine_with_min_lr, lr_scheduler_kwargs: '{"min_lr_rate": 0.1}'}}
  - {set: {lr_scheduler_type: cosine, lr_scheduler_kwargs: {min_lr_rate: 0.1}}, error: lr_scheduler_kwargs.min_lr_rate, right: [{lr_scheduler_type: cosine_with_min_lr}, {lr_scheduler_kwargs: null}]}
  - {set: {lr_scheduler_type: cosine, lr_scheduler_kwargs: {num_cycle: 1}}, error: lr_scheduler_kwargs.num_cycle, right: [{lr_scheduler_kwargs: {num_cycles: 1}}]}
  - {set: {lr_scheduler_type: constant, lr_scheduler_kwargs: {num_cycles: 1}}}
  - {set: {lr_scheduler_type: warmup_stable_decay}, error: lr_scheduler_type, right: [{lr_scheduler_kwargs: {num_decay_steps: 2}}]}
  - {set: {lr_scheduler_type: polynomial, lr_scheduler_kwargs: {lr_end: 0.001}}, error: lr_scheduler_kwargs.lr_end}
  - {set: {optim: adamw_hf}, error: optim, right: [{optim: adamw_torch}]}
  - {set: {optim: adamw}, error: optim, right: [{optim: adamw_torch}]}
  - {set: {optim: galore_adamw}, error: optim, unconfirmed: true}
  - {set: {optim: galore_adamw_layerwise, optim_target_modules: [attn], gradient_accumulation_steps: 4}, error: optim, unconfirmed: true}
  - {set: {report_to: [weights_and_biases]}, error: report_to.0}
  - {set: {log_level: INFO}, error: log_level, right: [{log_level: info}]}
  - {set: {debug: overflow}, error: debug}
  - {set: {dataloader_prefetch_factor: 2}, error: dataloader_prefetch_factor, right: [{dataloader_num_workers: 1}, {dataloader_prefetch_factor: null}]}
  - {set: {dataloader_persistent_workers: true}, error: dataloader_persistent_workers}
  - {set: {dataloader_multiprocessing_context: spawn}, error: dataloader_multiprocessing_context}
  - {set: {accelerator_config: {split_batch: true}}, error: accelerator_config.split_batch}
  - {set: {accelerator_config: {gradient_accumulation_kwargs: {num_steps: 2}}, gradient_accumulation_steps: 2}, error: accelerator_config.gradient_accumulation_kwargs.num_steps}
  - {set: {dataset_streaming: true}, error: dataset_streaming, right: [{max_steps: 1000}]}
  - {set: {fsdp: full_shard autowrap}, error: fsdp}
  - {set: {fsdp: hybrid_shard}, error: fsdp, right: [{fsdp_config: {version: 1}}]}
  - {set: {fsdp: full_shard auto_wrap}}
  - {set: {fsdp: true, deepspeed: zero.json}, error: fsdp, unconfirmed: true}
  - {set: {fsdp: true, gradient_checkpointing: true, fsdp_config: {activation_checkpointing: true}}, error: fsdp_config.activation_checkpointing, unconfirmed: true}
  - {set: {fsdp: true, save_only_model: true, fsdp_config: {state_dict_type: SHARDED_STATE_DICT}}, error: save_only_model, unconfirmed: true}
  - {set: {fsdp: true, save_only_model: true, load_best_model_at_end: true, eval_strategy: steps}, error: save_only_model, unconfirmed: true}
  - {set: {deepspeed: zero.json, save_only_model: true, load_best_model_at_end: true, eval_strategy: steps}, error: save_only_model, unconfirmed: true}
  - {set: {deepspeed: {zero_optimization: {stage: 3}}, auto_find_batch_size: true}, error: auto_find_batch_size, unconfirmed: true}
  - set: {evaluation_strategy: epoch, save_strategy: epoch, load_best_model_at_end: true}
    error: evaluation_strategy
    right: [{evaluation_strategy: null, eval_strategy: epoch}]
    wrong: [{evaluation_strategy: null}, {eval_strategy: epoch}]
  - {set: {evaluation_strategy: epoch, eval_strategy: steps}, error: evaluation_strategy, right: [{evaluation_strategy: null}, {evaluation_strategy: null, eval_strategy: epoch}]}
  - {set: {dispatch_batches: false}, error: dispatch_batches, right: [{dispatch_batches: null, accelerator_config: {dispatch_batches: false}}]}
  - {set: {split_batches: true}, error: split_batches, right: [{split_batches: null, accelerator_config: {split_batches: true}}]}
  - {set: {group_by_length: true}, error: group_by_length, right: [{group_by_length: null, train_sampling_strategy: group_by_length}]}
  - {set: {group_by_length: false}, error: group_by_length, right: [{group_by_length: null}], wrong: [{group_by_length: null, train_sampling_strategy: group_by_length}]}
  - {set: {overwrite_output_dir: true}, error: overwrite_output_dir, right: [{overwrite_output_dir: null}], wrong: [{overwrite_output_dir: false}]}
  - {set: {warmup_ratio: 0.1, activation_checkpointing: true}, error: warmup_ratio, right: [{warmup_ratio: null, warmup_steps: 0.1}]}
sft:
  - {set: {eval_packing: true, max_length: null, eval_strategy: epoch}, error: eval_packing, right: [{max_length: 64}]}
  - {set: {packing: true, max_seq_length: 512}, error: max_seq_length, right: [{max_seq_length: null, max_length: 512}], wrong: [{max_seq_length: null}]}
  - {set: {packing: true, max_length: null}, error: packing, right: [{max_length: 2048}]}
  - {set: {packing: true}}
  - {set: {packing: true, packing_strategy: ffd}, error: packing_strategy}
  - {set: {packing: false, loss_type: sigmoid, dataset_text_field: text}, error: loss_type}
  - {set: {packing: false, load_best_model_at_end: true, eval_strategy: steps, save_steps: 200}}
  - {set: {packing: false, gradient_checkpointing: false, gradient_checkpointing_kwargs: {selective: true}}, error: gradient_checkpointing_kwargs.selective}
  - {set: {packing: false, activation_checkpointing_kwargs: {selective: true, use_reentrant: true}}, error: activation_checkpointing_kwargs.selective}
  - {set: {packing: false, use_liger_kernel: true, liger_kernel_config: {fused_linear_cross_entropy: true}}, error: liger_kernel_config.fused_linear_cross_entropy, unconfirmed: true}
  - {set: {packing: false, use_peft: true, lora_target_modules: [q_proj, lm_head]}, error: lora_target_modules, unconfirmed: true}
dpo:
  - {set: {loss_type: [sigmoid, sft], loss_weights: [0.8]}, error: loss_weights, right: [{loss_weights: [0.8, 0.2]}, {loss_weights: null}], wrong: [{loss_type: [sigmoid]}, {loss_weights: [a, b]}]}
  - {set: {loss_type: [sigmoid, sft], loss_weights: [0.8, 0.2]}}
  - {set: {loss_weights: [0.8, 0.2]}, error: loss_weights, right: [{loss_type: [sigmoid, sft]}]}
  - {set: {beta: 0.1, loss_type: kto_pair}, error: loss_type}
  - {set: {sync_ref_model: true, precompute_ref_log_probs: true}, error: sync_ref_model, right: [{sync_ref_model: false}], wrong: [{sync_ref_model: null, precompute_ref_log_probs: null}]}
  - {set: {sync_ref_model: true, use_peft: true}, error: sync_ref_model, unconfirmed: true}
  - {set: {precompute_ref_log_probs: true, dataset_streaming: true, max_steps: 5}, error: precompute_ref_log_probs}
  - {set: {f_divergence_type: forward_kl, loss_type: apo_zero}, error: f_divergence_type}
  - {set: {f_divergence_type: forward_kl, loss_type: hinge}}
  - {set: {f_divergence_type: kl}, error: f_divergence_type}
  - {set: {use_weighting: true, loss_type: aot}, error: use_weighting}
  - {set: {loss_type: exo_pair}, error: loss_type, right: [{label_smoothing: 0.01}]}
  - {set: {loss_type: udpo, label_smoothing: 0.5}, error: label_smoothing}
kto:
  - {set: {desirable_weight: 1.0, per_device_train_batch_size: 1}, error: per_device_train_batch_size, right: [{per_device_train_batch_size: 4}]}
  - {set: {loss_type: apo_zero_unpaired, per_device_train_batch_size: 1}}
  - {set: {loss_type: kto, train_sampling_strategy: random}, error: train_sampling_strategy}
distillation:
  - {set: {teacher_model_name_or_path: example/large, beta: 2}, error: beta}
grpo:
  - {set: {num_generations: 4, temperature: 0.0}, error: temperature, right: [{temperature: 0.7}]}
  - {set: {num_generations: 4, repetition_penalty: 0.0}, error: repetition_penalty, right: [{repetition_penalty: 1.0}]}
  - {set: {num_generations: 4, top_k: -1}, error: top_k, right: [{top_k: 0}, {top_k: null}]}
  - set: {num_generations: 8, per_device_train_batch_size: 2, gradient_accumulation_steps: 3}
    error: num_generations
    right: [{num_generations: 6}, {gradient_accumulation_steps: 4}, {per_device_train_batch_size: 8}, {generation_batch_size: 8}]
    wrong: [{num_generations: 1}, {gradient_accumulation_steps: 4000}, {num_generations: auto}]
  - {set: {max_completion_length: 64, per_device_train_batch_size: 4}, error: per_device_train_batch_size, right: [{num_generations: 4}]}
  - {set: {num_generations: 4, per_device_train_batch_size: 2, steps_per_generation: 3}, error: num_generations}
  - {set: {num_generations: 6, per_device_train_batch_size: 2, steps_per_generation: 3}}
  - {set: {num_generations: 4, generation_batch_size: 12}, error: generation_batch_size, right: [{generation_batch_size: 16}, {per_device_train_batch_size: 6}]}
  - {set: {num_generations: 6, generation_batch_size: 16}, error: generation_batch_size, right: [{num_generations: 8}]}
  - {set: {generation_batch_size: 16, steps_per_generation: 2}, error: generation_batch_size, right: [{steps_per_generation: null}, {generation_batch_size: null}]}
  - set: {num_generations: 8, eval_strategy: epoch, per_device_eval_batch_size: 4}
    error: per_device_eval_batch_size
    right: [{per_device_eval_batch_size: 8}, {num_generations_eval: 2}]
  - {set: {num_generations: 6, per_device_train_batch_size: 6, eval_strategy: epoch}, error: num_generations}
  - {set: {num_generations: 8, per_device_eval_batch_size: 4}}
  - {set: {num_generations: 8, auto_find_batch_size: true}, error: auto_find_batch_size}
  - {set: {num_generations: 8, sync_ref_model: true}, error: sync_ref_model, right: [{beta: 0.04}]}
  - {set: {log_completions_hub_repo: example/logs}, error: log_completions_hub_repo}
  - {set: {reward_funcs: [accuracy_reward, think_format_reward], reward_weights: [1.0]}, error: reward_weights, right: [{reward_weights: [1.0, 0.5]}]}
  - {set: {num_generations: 8, scale_rewards: std}, error: scale_rewards}
  - {set: {num_generations: 8, scale_rewards: false}}
  - {set: {num_generations: 8, loss_type: ppo}, error: loss_type}
  - {set: {importance_sampling_level: batch}, error: importance_sampling_level}
  - {set: {multi_objective_aggregation: mean}, error: multi_objective_aggregation}
  - {set: {num_generations: 8, dataset_streaming: true, max_steps: 5, accelerator_config: {dispatch_batches: true}}, error: accelerator_config.dispatch_batches}
  - {set: {use_vllm: true, top_p: 0.9, entropy_coef: 0.0}, error: top_p, right: [{top_k: 512}]}
  - {set: {use_vllm: true, min_p: 0.1}, error: min_p}
  - {set: {use_vllm: true, min_p: 0.1, top_k: 50}}
  - {set: {use_vllm: true, vllm_structured_outputs_regex: a+}, error: vllm_structured_outputs_regex}
  - {set: {use_vllm: true, generation_kwargs: {structured_outputs: {regex: a+}}}, error: generation_kwargs.structured_outputs}
  - {set: {use_vllm: true, repetition_penalty: 1.1}, error: repetition_penalty, right: [{vllm_importance_sampling_correction: false}]}
  - {set: {vllm_importance_sampling_clip_min: 4}, error: vllm_importance_sampling_clip_min}
  - {set: {vllm_importance_sampling_mode: token_truncate, vllm_importance_sampling_clip_max: null}, error: vllm_importance_sampling_mode}
  - {set: {use_vllm: true, loss_type: vespo}, error: loss_type, unconfirmed: true}
  - {set: {use_vllm: true, use_peft: true, load_in_8bit: true}, error: load_in_8bit, unconfirmed: true}
  - {set: {use_vllm: true, vllm_tensor_parallel_size: 4, num_processes: 6}, error: vllm_tensor_parallel_size, unconfirmed: true}
  - {set: {use_vllm: true, vllm_device: auto}, error: vllm_device}
rloo:
  - {set: {normalize_advantages: true, per_device_train_batch_size: 2, sync_ref_model: true}}
  - {set: {normalize_advantages: true, per_device_train_batch_size: 3}, error: per_device_train_batch_size}
