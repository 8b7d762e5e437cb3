# Fine-tuning run
model:
  name: example/encoder-base
  dropout: 0.1
training:
  learning_rate: 3.0e-5
  batch_size: 16
  max_steps: 1000
  warmup_steps: 5000
hardware:
  use_cuda: true
  gpu_count: 0
data:
  train_batch_size: 16
  num_workers: 4
logging:
  log_interval: 500
