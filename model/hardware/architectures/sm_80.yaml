format: 1
name: sm_80
description: NVIDIA A100 (Ampere)
based_on: sm_90
compile_as: sm_80
relatives: [sm_50, sm_52, sm_53, sm_60, sm_61, sm_62, sm_70, sm_72, sm_75]
