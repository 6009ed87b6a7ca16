#!/usr/bin/env bash
# Builds self-contained, precompiled zips in artifacts/packages/, and leaves their content in artifacts/publish/.
# Usage: scripts/publish.sh [win-x64|linux-x64 [OPTION FOR dotnet publish]...]     Without arguments it builds both.
set -euo pipefail
cd "$(dirname "$0")/.."

runtimes=(win-x64 linux-x64)
if [ $# -gt 0 ]; then
    [[ $1 =~ ^(win|linux)-x64$ ]] || { echo "'$1' is not a runtime. Name win-x64 or linux-x64." >&2; exit 1; }
    runtimes=("$1")
    shift
fi

for runtime in "${runtimes[@]}"; do
    rm -rf "artifacts/publish/$runtime"
    # A separate build folder keeps this from disturbing the restore of an ordinary build.
    dotnet publish src/MeltdownBench.Cli --runtime "$runtime" -p:Zip=true --artifacts-path artifacts/build --output "artifacts/publish/$runtime" "$@"
done
