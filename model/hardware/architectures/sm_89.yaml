# The numbers in brackets are the sources of docs/bank-model.md. This project measured none of this.
format: 1
name: sm_89
description: NVIDIA RTX 40 (Ada)
based_on: sm_90
compile_as: sm_89
residency: {shared_bytes: 102400, granule: 128, reserved_bytes: 1024, waves: 48, blocks: 24, registers: 512, source: "NVIDIA's headers [14]"}
gpus:
  - {name: RTX4090, compute_units: 128, clock_mhz: 2520, memory_gb_per_s: 1008, cache_mib: 72, source: "NVIDIA's figures [15]"}
