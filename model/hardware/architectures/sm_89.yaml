format: 1
name: sm_89
description: NVIDIA RTX 40 (Ada)
based_on: sm_90
compile_as: sm_89
