; tile[t * stride] = 0;
target triple = "nvptx64-nvidia-cuda"

@tile = external addrspace(3) global [0 x i32]

define ptx_kernel void @k(i32 %stride) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %index = mul i32 %t, %stride
  %address = getelementptr i32, ptr addrspace(3) @tile, i32 %index
  store i32 0, ptr addrspace(3) %address
  ret void
}
