#!/bin/sh
# The paper preset's whole evaluation. Run it again after an interruption: it goes on from the cache.
#
#   sh benchmarks/paper_preset.sh [ENVIRONMENT_FILE [SCHEMA_ORG_FILE]]
set -u
environment=${1:-environment}
schemaorg=${2:-schemaorg}

measure() {
    printf '\n$ taxograft eval %s\n' "$*"
    taxograft eval "$@"
}

for taxonomy in "$environment" "$schemaorg"; do
    measure masked "$taxonomy" --preset paper --hidden-parents --validator none
    measure masked "$taxonomy" --preset paper --hidden-parents
    measure masked "$taxonomy" --preset paper --hidden-parents --sweep
    measure validators "$taxonomy" --preset paper
done
measure ablation "$environment" --plot sweep.png
measure lite "$environment" --preset paper --sample 40
