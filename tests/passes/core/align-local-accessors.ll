; RUN: falx-opt --local-alignment=1024 --passes=align-local-accessors %s | FileCheck %s
; RUN: falx-opt --passes=align-local-accessors %s | FileCheck %s --check-prefix=USUAL
; RUN: not falx-opt --local-alignment=8192 --passes=align-local-accessors %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REFUSED

; CHECK: %[[BASE:.*]] = call ptr @__falx_local_base()
; CHECK-NEXT: %[[ADDRESS:.*]] = ptrtoint ptr %[[BASE]]
; CHECK-NEXT: %[[BACK:.*]] = sub i64 0, %[[ADDRESS]]
; CHECK-NEXT: %[[SKIP:.*]] = and i64 %[[BACK]], 1023
; CHECK-NEXT: %[[TILE:.*]] = getelementptr inbounds i8, ptr %[[BASE]], i64 %[[SKIP]]
; CHECK-NEXT: store i32 1, ptr %[[TILE]]
; USUAL-NOT: ptrtoint
; REFUSED: a local accessor's element is aligned to 8192 bytes, and the limit is 4096
define void @__falx_entry(ptr %closure) {
  %tile = call ptr @__falx_local_base()
  store i32 1, ptr %tile
  ret void
}
