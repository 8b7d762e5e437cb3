# Combinations of settings that the trainers refuse. Those that take arithmetic are in arithmetic.py.
#   if        the conditions, on written values or defaults. The error is at the first key that is written
#   fixes     what each setting may become. The reference agent tries them in order
#   trainers  the ones that have the rule, if not all
#   recent    whether the rule is so new that it only holds for a file with a recent key
# A condition is a value or a list of values, `true` for on or given, `false` for off or left out, or a
# mapping with `above`, `below`, `not`, `is` or `contains`. Each of a setting's fixes is a value, `drop`,
# any `text`, or a `range` with perhaps an `example`.

# Transformers
- if: {logging_steps: 0, logging_strategy: steps}
  error: is 0, though logging is by steps
  fixes: {logging_strategy: ["no", epoch], logging_steps: [drop, {range: [0.0001, 10000]}]}
- if: {eval_strategy: steps, eval_steps: false, logging_steps: 0}
  error: evaluation by steps needs eval_steps, since logging_steps is 0
  fixes: {eval_steps: [{range: [0.0001, 100000]}], logging_steps: [{range: [0.0001, 10000]}],
    eval_strategy: [epoch]}
- if: {lr_scheduler_type: [reduce_lr_on_plateau, greedy], eval_strategy: "no"}
  error: this schedule follows the evaluation metric, but nothing is evaluated
  fixes: {eval_strategy: [steps, epoch], eval_steps: [{range: [0.0001, 100000]}],
    lr_scheduler_type: [linear, cosine, constant, constant_with_warmup]}
- if: {save_strategy: best, metric_for_best_model: false, load_best_model_at_end: false,
    lr_scheduler_type: {not: [reduce_lr_on_plateau, greedy]}}
  error: saving the best checkpoint needs metric_for_best_model
  fixes: {metric_for_best_model: [eval_loss, text], load_best_model_at_end: [true],
    greater_is_better: [false], save_strategy: [steps, epoch]}
- if: {dataloader_prefetch_factor: true, dataloader_num_workers: 0}
  error: needs worker processes, and dataloader_num_workers is 0
  fixes: {dataloader_prefetch_factor: [drop], dataloader_num_workers: [{range: [1, 128]}]}
- if: {dataloader_persistent_workers: true, dataloader_num_workers: 0}
  error: needs worker processes, and dataloader_num_workers is 0
  fixes: {dataloader_persistent_workers: [drop], dataloader_num_workers: [{range: [1, 128]}]}
- if: {dataloader_multiprocessing_context: true, dataloader_num_workers: 0}
  error: needs worker processes, and dataloader_num_workers is 0
  fixes: {dataloader_multiprocessing_context: [drop], dataloader_num_workers: [{range: [1, 128]}]}
- if: {lr_scheduler_type: &floored [cosine_with_min_lr, cosine_warmup_with_min_lr],
    lr_scheduler_kwargs.min_lr: {is: null}, lr_scheduler_kwargs.min_lr_rate: {is: null}}
  error: this schedule needs min_lr or min_lr_rate in lr_scheduler_kwargs
  fixes: {lr_scheduler_type: [cosine], lr_scheduler_kwargs.min_lr: [{range: [0, 0.01]}],
    lr_scheduler_kwargs.min_lr_rate: [{range: [0, 0.99]}]}
- if: {lr_scheduler_kwargs.min_lr: {not: {is: null}}, lr_scheduler_kwargs.min_lr_rate: {not: {is: null}},
    lr_scheduler_type: *floored}
  error: cannot be used together with min_lr_rate
  fixes: {lr_scheduler_kwargs.min_lr: [drop], lr_scheduler_kwargs.min_lr_rate: [drop]}
- if: {lr_scheduler_type: warmup_stable_decay, lr_scheduler_kwargs.num_decay_steps: {is: null}}
  error: this schedule needs num_decay_steps in lr_scheduler_kwargs
  fixes: {lr_scheduler_kwargs.num_decay_steps: [{range: [1, 1000000]}]}
- if: {lr_scheduler_kwargs.factor: {above: 0.999999}, lr_scheduler_type: reduce_lr_on_plateau}
  error: must be below 1, since it lowers the learning rate
  fixes: {lr_scheduler_kwargs.factor: [drop, {range: [0, 1]}]}
- if: {lr_scheduler_kwargs.decay_type: {not: [null, linear, cosine, 1-sqrt]}, lr_scheduler_type: warmup_stable_decay}
  error: is not a shape that this schedule knows
  fixes: {lr_scheduler_kwargs.decay_type: [drop, text]}
- if: {lr_scheduler_kwargs.warmup_type: {not: [null, linear, cosine, 1-sqrt]}, lr_scheduler_type: warmup_stable_decay}
  error: is not a shape that this schedule knows
  fixes: {lr_scheduler_kwargs.warmup_type: [drop, text]}
- if: {adam_beta1: 1, optim: &adam [null, {contains: adam}]}
  error: must be below 1
  fixes: {adam_beta1: [drop, {range: [0, 1]}]}
- if: {adam_beta2: 1, optim: *adam}
  error: must be below 1
  fixes: {adam_beta2: [drop, {range: [0, 1]}]}
- if: {optim: [{contains: galore}, {contains: apollo}], optim_target_modules: false}
  error: this optimizer needs optim_target_modules
  fixes: {optim_target_modules: [all-linear, text]}
- if: {optim: {contains: layerwise}, gradient_accumulation_steps: {above: 1}}
  error: a layerwise optimizer cannot accumulate gradients
  fixes: {gradient_accumulation_steps: [1, drop],
    optim: [galore_adamw, galore_adamw_8bit, galore_adafactor, apollo_adamw]}
- if: {accelerator_config.gradient_accumulation_kwargs.num_steps: true, gradient_accumulation_steps: {above: 1}}
  error: cannot be used together with gradient_accumulation_steps
  fixes: {accelerator_config.gradient_accumulation_kwargs.num_steps: [drop],
    gradient_accumulation_steps: [1, drop]}
- if: {dataset_streaming: true, max_steps: {below: 1}}
  error: a streamed dataset has no length, so it needs max_steps
  fixes: {dataset_streaming: [drop], max_steps: [{range: [1, 10000000]}]}
- if: {fsdp: true, deepspeed: true}
  error: cannot be used together with deepspeed
  fixes: {fsdp: [drop], deepspeed: [drop]}
- if: {fsdp: [{contains: hybrid_shard}, {contains: no_shard}], fsdp_config.version: {not: [1, "1"]}}
  error: this way of sharding needs version 1 in fsdp_config
  fixes: {fsdp_config.version: [1], fsdp: [full_shard, full_shard auto_wrap, shard_grad_op, true]}
- if: {fsdp_config.activation_checkpointing: true, gradient_checkpointing: true, fsdp: true}
  error: cannot be on together with the trainer's own gradient_checkpointing
  fixes: {gradient_checkpointing: [false, drop], fsdp_config.activation_checkpointing: [drop]}
- if: {save_only_model: true, load_best_model_at_end: true, deepspeed: true}
  error: cannot be on together with load_best_model_at_end under DeepSpeed
  fixes: &keep_state {save_only_model: [drop], load_best_model_at_end: [drop]}
- if: {save_only_model: true, load_best_model_at_end: true, fsdp: true}
  error: cannot be on together with load_best_model_at_end under FSDP
  fixes: *keep_state
- if: {save_only_model: true, fsdp: true, fsdp_config.state_dict_type: SHARDED_STATE_DICT}
  error: cannot be used with a sharded state dict
  fixes: {save_only_model: [drop], fsdp_config.state_dict_type: [FULL_STATE_DICT, drop]}
- if: {auto_find_batch_size: true, deepspeed.zero_optimization.stage: 3}
  error: is not supported with ZeRO stage 3
  fixes: {auto_find_batch_size: [drop], deepspeed.zero_optimization.stage: [2, 1]}

# TRL
- trainers: sft dpo kto grpo rloo
  if: {liger_kernel_config.fused_linear_cross_entropy: true, use_liger_kernel: true}
  error: is not supported, since the trainer has its own fused head
  fixes: {liger_kernel_config.fused_linear_cross_entropy: [drop]}
- trainers: dpo kto grpo rloo
  if: {sync_ref_model: true, use_peft: true}
  error: cannot be on together with use_peft, which keeps no reference model
  fixes: {sync_ref_model: [drop], use_peft: [drop]}
- trainers: sft
  if: {packing: true, max_length: {is: null}}
  error: needs a max_length to pack to
  fixes: {max_length: [drop, {range: [64, 1048576]}], packing: [drop]}
- trainers: sft
  if: {eval_packing: true, max_length: {is: null}, eval_strategy: {not: "no"}}
  error: needs a max_length to pack to
  fixes: {max_length: [drop, {range: [64, 1048576]}], eval_packing: [drop]}
- trainers: sft
  if: {gradient_checkpointing_kwargs.selective: true, gradient_checkpointing: false}
  error: needs gradient_checkpointing
  fixes: {gradient_checkpointing: [true], gradient_checkpointing_kwargs.selective: [drop]}
- trainers: sft
  if: {gradient_checkpointing_kwargs.selective: true, gradient_checkpointing_kwargs.use_reentrant: true}
  error: cannot be on together with use_reentrant
  fixes: {gradient_checkpointing_kwargs.use_reentrant: [drop], gradient_checkpointing_kwargs.selective: [drop]}
- trainers: dpo kto
  if: {sync_ref_model: true, precompute_ref_log_probs: true}
  error: cannot be on together with precompute_ref_log_probs
  fixes: {precompute_ref_log_probs: [drop], sync_ref_model: [drop]}
- trainers: dpo kto
  if: {precompute_ref_log_probs: true, dataset_streaming: true}
  error: cannot be on together with dataset_streaming
  fixes: {precompute_ref_log_probs: [drop], dataset_streaming: [drop]}
- trainers: dpo
  if: {f_divergence_type: {not: reverse_kl},
    loss_type: [nca_pair, bco_pair, sppo_hard, aot, aot_unpaired, apo_zero, apo_down]}
  error: is not supported with this loss_type
  fixes: {f_divergence_type: [drop, reverse_kl], loss_type: [drop, text]}
- trainers: dpo
  if: {use_weighting: true, loss_type: [aot, aot_unpaired]}
  error: is not supported with this loss_type
  fixes: {use_weighting: [drop], loss_type: [drop, text]}
- trainers: dpo
  if: {loss_type: exo_pair, label_smoothing: 0}
  error: this loss needs some label_smoothing
  fixes: {label_smoothing: [{range: [0.000001, 0.5], example: 0.001}]}
- trainers: dpo
  if: {label_smoothing: {not: {below: 0.5}}, loss_type: udpo}
  error: is too large for this loss_type
  fixes: {label_smoothing: [drop, {range: [0, 0.5]}]}
- trainers: kto
  if: {per_device_train_batch_size: 1, loss_type: kto}
  error: is too small for KTO to estimate its KL term
  fixes: {per_device_train_batch_size: [drop, {range: [2, 64], example: 2}], loss_type: [apo_zero_unpaired],
    gradient_accumulation_steps: [{range: [1, 128]}]}
- trainers: kto
  if: {train_sampling_strategy: {not: sequential}, loss_type: kto}
  error: KTO estimates its KL term from neighbouring rows, so their order must stay
  fixes: {train_sampling_strategy: [drop, sequential], loss_type: [apo_zero_unpaired]}
- trainers: distillation
  if: {beta: {above: 1}}
  error: is too large, since it is a share of the two divergences
  fixes: {beta: [{range: [0, 1]}]}
- trainers: grpo rloo
  if: {auto_find_batch_size: true}
  error: is not supported, since a batch must hold whole groups
  fixes: {auto_find_batch_size: [drop]}
- trainers: grpo rloo
  if: {temperature: 0}
  error: must be above 0, since a group's completions are sampled
  fixes: {temperature: [drop, {range: [0.01, 2]}]}
- trainers: grpo rloo
  if: {repetition_penalty: 0, use_vllm: false}
  error: must be above 0
  fixes: {repetition_penalty: [drop, {range: [0.5, 2]}]}
- trainers: grpo rloo
  if: {top_k: -1, use_vllm: false}
  error: can only be negative with vLLM
  fixes: {top_k: [drop, 0]}
- trainers: grpo rloo
  if: {generation_batch_size: true, steps_per_generation: true}
  error: cannot be used together with steps_per_generation
  fixes: {steps_per_generation: [drop], generation_batch_size: [drop]}
- trainers: grpo rloo
  if: {sync_ref_model: true, beta: 0}
  error: there is no reference model to update while beta is 0
  fixes: {sync_ref_model: [drop], beta: [{range: [0.000001, 1]}]}
- trainers: grpo rloo
  if: {accelerator_config.dispatch_batches: true, dataset_streaming: true}
  error: cannot be on together with dataset_streaming
  fixes: {accelerator_config.dispatch_batches: [drop], dataset_streaming: [drop]}
- trainers: grpo rloo distillation
  if: {load_in_8bit: true, use_vllm: true, vllm_mode: colocate, use_peft: true}
  error: vLLM cannot load a model in 8 bits
  fixes: {load_in_8bit: [drop], load_in_4bit: [true], use_vllm: [drop], vllm_mode: [server]}
- trainers: grpo
  if: {log_completions_hub_repo: true, log_completions: false}
  error: needs log_completions
  fixes: {log_completions: [true], log_completions_hub_repo: [drop]}
- trainers: grpo
  recent: true
  if: {top_p: {below: 1}, use_vllm: true, vllm_importance_sampling_correction: true, top_k: 0}
  error: &unbounded needs a top_k while vLLM's samples are corrected
  fixes: {vllm_importance_sampling_correction: [false], top_k: &top_k [{range: [1, 100000]}],
    top_p: [drop, 1, 1.0]}
- trainers: grpo
  if: {min_p: {above: 0}, use_vllm: true, vllm_importance_sampling_correction: true, top_k: 0}
  error: *unbounded
  fixes: {vllm_importance_sampling_correction: [false], top_k: *top_k, min_p: [drop, 0, 0.0]}
- trainers: grpo
  if: {vllm_structured_outputs_regex: true, use_vllm: true,
    vllm_importance_sampling_correction: true, top_k: 0}
  error: *unbounded
  fixes: {vllm_importance_sampling_correction: [false], top_k: *top_k}
- trainers: grpo
  if: {generation_kwargs.structured_outputs: true, use_vllm: true,
    vllm_importance_sampling_correction: true, top_k: 0}
  error: *unbounded
  fixes: {vllm_importance_sampling_correction: [false], top_k: *top_k}
- trainers: grpo
  if: {repetition_penalty: {not: 1}, use_vllm: true, vllm_importance_sampling_correction: true}
  error: cannot be used while vllm_importance_sampling_correction is on
  fixes: {vllm_importance_sampling_correction: [false], repetition_penalty: [drop, 1, 1.0]}
- trainers: grpo
  if: {vllm_importance_sampling_mode: {contains: truncate}, vllm_importance_sampling_correction: true,
    vllm_importance_sampling_clip_min: {is: null}, vllm_importance_sampling_clip_max: {is: null}}
  error: truncating needs a lower or an upper bound
  fixes: {vllm_importance_sampling_clip_max: [drop, {range: [1, 100]}],
    vllm_importance_sampling_clip_min: [{range: [0, 1]}]}
- trainers: grpo
  if: {loss_type: vespo, use_vllm: true, vllm_importance_sampling_correction: true,
    vllm_importance_sampling_mode: {contains: sequence}}
  error: this loss needs vLLM's samples to be corrected by token
  fixes: {vllm_importance_sampling_mode: [token_mask, token_truncate],
    vllm_importance_sampling_correction: [false]}
