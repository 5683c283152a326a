# The numbers in brackets are the sources of docs/bank-model.md. This project measured none of this.
format: 1
name: sm_86
description: NVIDIA RTX 30 (Ampere)
based_on: sm_90
compile_as: sm_86
relatives: [sm_87, sm_88]
residency: {shared_bytes: 102400, granule: 128, reserved_bytes: 1024, waves: 48, blocks: 16, registers: 512, source: "NVIDIA's headers [14]"}
rules:
  - {operations: [load, store], bytes: 4, groups: 0-31, evidence: published, source: "counters of two kernels [17]"}
