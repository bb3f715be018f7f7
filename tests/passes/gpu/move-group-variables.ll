; DEFINE: %{move} = falx-opt %s --passes=move-group-variables --kind=nd_range
; RUN: %{move} --static-local-bytes=60000 | FileCheck %s
; CHECK: [[VARIABLES:%.*]] = call {{.*}} @__falx_local_base()
; CHECK: [[BASE:%.*]] = call {{.*}} @__falx_local_base()
; CHECK: [[ACCESSORS:%.*]] = getelementptr inbounds i8, ptr [[BASE]], i64 60032
; CHECK: store i32 1, ptr [[VARIABLES]]
; CHECK: store i32 2, ptr [[ACCESSORS]]
; CHECK: ; launch flags: 4

; RUN: %{move} --static-local-bytes=49152 | FileCheck %s --check-prefix=DECLARED
; RUN: %{move} --static-local-bytes=60000 --target=hip:gfx90a | FileCheck %s --check-prefix=DECLARED
; DECLARED: %variables = call ptr @__falx_static_local_base()
; DECLARED: ; launch flags: 0

define void @body(ptr %launch, ptr %closure) {
  %variables = call ptr @__falx_static_local_base()
  %accessors = call ptr @__falx_local_base()
  store i32 1, ptr %variables
  store i32 2, ptr %accessors
  ret void
}
