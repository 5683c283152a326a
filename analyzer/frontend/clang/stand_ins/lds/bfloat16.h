#pragma once

#ifndef __LDS_HIP_SOURCE
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__
#endif

#define __LDS_ONE __nv_bfloat16
#define __LDS_TWO __nv_bfloat162
#define __LDS_NATIVE __bf16
#define __LDS_NAME(before, after) before##bfloat16##after
#include <lds/narrow_float.h>

typedef __nv_bfloat16 nv_bfloat16, __hip_bfloat16, hip_bfloat16;
typedef __nv_bfloat162 nv_bfloat162, __hip_bfloat162;
__LDS_BOTH nv_bfloat162 __bfloat162bfloat162(nv_bfloat16 a) { return {a, a}; }
