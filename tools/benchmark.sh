#!/usr/bin/env bash
# Installs the peers, builds the benchmarks and runs one. Without arguments it lists them.
set -euo pipefail
cd "$(dirname "$0")/.."

command -v perf >/dev/null || tools/install-packages.sh linux-perf
tools/install-packages.sh hyperfine fio
if [ "${1:-}" = state ]; then
    tools/install-packages.sh spectre-meltdown-checker time
    scripts/publish.sh linux-x64 >&2
fi
dotnet build tools/MeltdownBench.Benchmarks --configuration Release --verbosity quiet --disable-build-servers >&2
exec tools/MeltdownBench.Benchmarks/bin/Release/net8.0/MeltdownBench.Benchmarks "$@"
