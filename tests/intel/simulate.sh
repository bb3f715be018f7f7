#!/usr/bin/env bash
# simulate.sh BACK_END COMMAND...: runs a test on Intel's own GPU driver with no hardware. The driver
# then plays an Iris Xe: it checks each call and compiles each kernel, and runs nothing.
set -euo pipefail

libraries=$(cd "$(dirname "$0")/../.." && pwd)/build/intel/usr/lib/x86_64-linux-gnu
if [[ ! -d $libraries ]]; then
  echo "Skipped: Intel's driver is missing. On Debian, \"./dev test\" unpacks it."
  exit 77
fi
export LD_LIBRARY_PATH=$libraries OCL_ICD_VENDORS=$libraries/intel-opencl/libigdrcl.so
export SYCL_BE=$1 NEOReadDebugKeys=1 SetCommandStreamReceiver=1 UseAubStream=0
export ProductFamilyOverride=tgllp AUBDumpCaptureFileName=/dev/null
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
FALX_CACHE_DIR=$scratch "${@:2}"
