#!/usr/bin/env bash
# simulate.sh BACK_END COMMAND...: runs a test on Intel's own GPU driver with no hardware. The driver
# then plays an Iris Xe: it checks each call and compiles each kernel, and runs nothing.
set -euo pipefail

if [[ ! -f /etc/OpenCL/vendors/intel.icd ]]; then
  echo "Skipped: intel-opencl-icd is not installed."
  exit 77
fi
export SYCL_BE=$1 NEOReadDebugKeys=1 SetCommandStreamReceiver=1 UseAubStream=0
export ProductFamilyOverride=tgllp AUBDumpCaptureFileName=/dev/null
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
FALX_CACHE_DIR=$scratch "${@:2}"
