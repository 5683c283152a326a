; if (data[t * step] == 0) tile[t] = 0;
; tile[0] = 1;
target triple = "nvptx64-nvidia-cuda"

@tile = external addrspace(3) global [0 x i32]

define ptx_kernel void @k(ptr %data, i32 %step) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %offset = mul i32 %t, %step
  %element = getelementptr i32, ptr %data, i32 %offset
  %value = load i32, ptr %element
  %is_zero = icmp eq i32 %value, 0
  br i1 %is_zero, label %zero, label %end
zero:
  %address = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  store i32 0, ptr addrspace(3) %address
  br label %end
end:
  store i32 1, ptr addrspace(3) @tile
  ret void
}
