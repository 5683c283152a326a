# The numbers in brackets are the sources of docs/bank-model.md. This project measured none of this.
format: 1
name: sm_80
description: NVIDIA A100 (Ampere)
based_on: sm_90
compile_as: sm_80
relatives: [sm_50, sm_52, sm_53, sm_60, sm_61, sm_62, sm_70, sm_72, sm_75]
residency: {shared_bytes: 167936, granule: 128, reserved_bytes: 1024, waves: 64, blocks: 32, registers: 512, source: "NVIDIA's headers [14]"}
gpus:
  - {name: A100, compute_units: 108, clock_mhz: 1410, memory_gb_per_s: 2039, cache_mib: 40, source: "NVIDIA's figures [15]"}
