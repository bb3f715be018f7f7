; DEFINE: %{run} = falx-opt %s --kind=nd_range --local-size=32 --local-bytes=4096 --narrow
; RUN: %{run} --plan=swizzle --passes=swizzle-local-memory | FileCheck %s
; RUN: %{run} --global-size=3200 --passes=choose-plan | FileCheck %s --check-prefix=RANKED
; CHECK: lshr i32 %{{.*}}, 5
; CHECK-NEXT: and i32 %{{.*}}, 124
; CHECK-NEXT: xor i32
; CHECK: ; plan: swizzle
; RANKED: ; other plan: swizzle

define void @body(ptr %launch, ptr %closure) {
start:
  %tile = call ptr @__falx_local_base()
  %item = call i64 @__falx_local_id(i32 0)
  %at = getelementptr inbounds [32 x float], ptr %tile, i64 %item
  store float 1.0, ptr %at
  ret void
}
