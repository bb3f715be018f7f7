; RUN: falx-opt %s --passes=lower-amdgpu-builtins --target=hip:gfx90a --closure-size=16 \
; RUN:   --pointer=0:16:1 --on-device --pointer=8:16:2 | FileCheck %s
; CHECK: atomicrmw fadd ptr %own, {{.*}} !amdgpu.no.fine.grained.memory
; CHECK: atomicrmw max ptr %own, {{.*}} !amdgpu.no.remote.memory
; CHECK: atomicrmw max ptr %other, {{.*}} align 4{{$}}
; CHECK: atomicrmw or ptr %either, {{.*}} align 4{{$}}

define void @body(ptr %launch, ptr %closure) {
start:
  %own = load ptr, ptr %closure
  %at_other = getelementptr inbounds i8, ptr %closure, i64 8
  %other = load ptr, ptr %at_other
  atomicrmw fadd ptr %own, float 1.0 monotonic
  %old = atomicrmw max ptr %own, i32 1 monotonic
  atomicrmw max ptr %other, i32 1 monotonic
  %is_first = icmp eq i32 %old, 0
  %either = select i1 %is_first, ptr %own, ptr %other
  atomicrmw or ptr %either, i32 1 monotonic
  ret void
}
