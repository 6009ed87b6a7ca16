#!/usr/bin/env bash
# Builds a self-contained folder that runs on a machine with no .NET.
# Usage: scripts/publish.sh win-x64|linux-x64     The result is in artifacts/publish/.
set -euo pipefail
cd "$(dirname "$0")/.."

runtime=${1:?Name a runtime: win-x64 or linux-x64}
rm -rf "artifacts/publish/$runtime"
# A separate build folder keeps this from disturbing the restore of an ordinary build.
dotnet publish src/MeltdownBench.Cli --configuration Release --runtime "$runtime" --self-contained \
    -p:PublishReadyToRun=true --artifacts-path "artifacts/build/$runtime" --output "artifacts/publish/$runtime"
