# The numbers in brackets are the sources of docs/bank-model.md. This project measured none of this.
format: 1
name: sm_100
description: NVIDIA B200 (Blackwell)
based_on: sm_90
compile_as: sm_100
residency: {shared_bytes: 233472, granule: 128, reserved_bytes: 1024, waves: 64, blocks: 32, registers: 512, source: "NVIDIA's headers [14]"}
gpus:
  - {name: B200, compute_units: 148, clock_mhz: 1965, memory_gb_per_s: 7672, cache_mib: 126, source: "the CUDA runtime, as others report it [16]"}
