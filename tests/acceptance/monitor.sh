#!/usr/bin/env bash
# Monitors two real node exporters on loopback, stops one midway, and reads back the samples and the gap.
set -euo pipefail
availab=$1
scratch=$(mktemp -d)
exporters=()
trap 'kill "${exporters[@]}" 2>/dev/null || true; rm -rf "$scratch"' EXIT

addresses=()
for _ in steady stopped; do
    port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    prometheus-node-exporter --web.listen-address="127.0.0.1:$port" --log.level=error \
        --collector.disable-defaults --collector.cpu --collector.meminfo --collector.netdev &
    exporters+=($!)
    addresses+=("127.0.0.1:$port")
    for _ in $(seq 100); do (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null && break || sleep 0.1; done
done

"$availab" monitor "$scratch/nodes.csv" "${addresses[@]}" --every 1s --for 12s &
monitor=$!
until [[ $(grep -cs "${addresses[1]}" "$scratch/nodes.csv") -ge 5 ]]; do
    kill -0 "$monitor"
    sleep 0.05
done
kill "${exporters[1]}"
wait "$monitor"

"$availab" run "$(dirname "$0")/monitor.rhai" --out "$scratch/run" --set "file=$scratch/nodes.csv" \
    --set "steady=${addresses[0]}" --set "stopped=${addresses[1]}" --set "cores=$(grep -c '^cpu[0-9]' /proc/stat)" \
    --set "available=$(awk '/MemAvailable/ { print $2 }' /proc/meminfo) * 1024"
