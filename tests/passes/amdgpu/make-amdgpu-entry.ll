; DEFINE: %{make} = falx-opt %s --passes=lower-amdgpu-builtins,make-amdgpu-entry --target=hip:gfx90a
; RUN: %{make} --registers=48 | FileCheck %s
; CHECK: amdgpu_kernel void {{.*}}(ptr addrspace(4) byref([96 x i8]) {{.*}}, ptr addrspace(4) byref([64 x i8])
; CHECK: "amdgpu-flat-work-group-size"="1,256" "amdgpu-num-vgpr"="48"

; RUN: %{make} --closure-size=3969 | FileCheck %s --check-prefix=LARGE
; LARGE: amdgpu_kernel void {{.*}}, ptr addrspace(1) noalias

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  store i32 1, ptr %out
  ret void
}
