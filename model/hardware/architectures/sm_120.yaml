# The numbers in brackets are the sources of docs/bank-model.md. This project measured none of this.
format: 1
name: sm_120
description: NVIDIA RTX 50 (Blackwell)
based_on: sm_90
compile_as: sm_120
residency: {shared_bytes: 102400, granule: 128, reserved_bytes: 1024, waves: 48, blocks: 24, registers: 512, source: "NVIDIA's headers [14]"}
gpus:
  - {name: RTX5090, compute_units: 170, clock_mhz: 2407, memory_gb_per_s: 1792, cache_mib: 96, source: "NVIDIA's figures [15]"}
