format: 1
name: sm_86
description: NVIDIA RTX 30 (Ampere)
based_on: sm_90
compile_as: sm_86
relatives: [sm_87, sm_88]
