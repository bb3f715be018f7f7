; RUN: falx-opt %s --target=cpu:x86-64-v3 --passes=skip-idle-extremes | FileCheck %s

; CHECK: [[SEEN:%.+]] = load atomic double, ptr %to monotonic
; CHECK: fcmp uge double [[SEEN]], 2.0
; CHECK: %old = atomicrmw fmin
; CHECK: phi double [ [[SEEN]], %{{.*}} ], [ %old,
; One that releases must write.
; CHECK-NOT: load atomic
define void @body(ptr %launch, ptr %closure) {
  %to = load ptr, ptr %closure
  %old = atomicrmw fmin ptr %to, double 2.0 monotonic
  %bits = bitcast double %old to i64
  %unused = atomicrmw max ptr %to, i64 %bits release
  ret void
}
