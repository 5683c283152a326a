; tile[data[t] & 63] = 0;
target triple = "nvptx64-nvidia-cuda"

@tile = external addrspace(3) global [0 x i32]

define ptx_kernel void @k(ptr %data) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %element = getelementptr i32, ptr %data, i32 %t
  %value = load i32, ptr %element
  %index = and i32 %value, 63
  %address = getelementptr i32, ptr addrspace(3) @tile, i32 %index
  store i32 0, ptr addrspace(3) %address
  ret void
}
