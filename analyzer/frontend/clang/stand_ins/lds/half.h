#pragma once

#ifndef __LDS_HIP_SOURCE
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__
#endif

#define __LDS_ONE __half
#define __LDS_TWO __half2
#define __LDS_NATIVE _Float16
#define __LDS_NAME(before, after) before##half##after
#include <lds/narrow_float.h>

typedef __half half;
typedef __half2 half2;
__LDS_BOTH half2 __half2half2(half a) { return {a, a}; }
