#!/bin/bash
# Writes a small data folder, a backup from halfway and the vault's file of that time, as FILE.tar.gz.
# released.tar.gz came from the first release and nats-server 2.10.27, and never changes.
# Its keys and tokens are those of this one run.
set -eu
out=$(realpath "$1")
cd "$(mktemp -d)"
coproc wulin up --data data --no-ladder --http-port 18231 --smtp-port 18232
server=$COPROC_PID
trap 'kill $server 2> /dev/null || true' EXIT
read -r _ <&"${COPROC[0]}"
export WULIN_URL=http://127.0.0.1:18231
WULIN_TOKEN=$(wulin register "Li Xiaoyao")
export WULIN_TOKEN

echo 'function onIdle(me) { if (!globalThis.said) console.log(said = "hello"); }' > fighter.js
wulin submit fighter.js --challenge badao_novice
wulin mail send jack "Good evening." --from gone@example.com --data data
wulin mail send jack "Good evening." --from stays@example.com --data data
wulin audit rotate --data data
wulin backup earlier.backup --data data
cp data/vault/keys.sqlite earlier.sqlite

wulin mail send jack "Any news?" --from late@example.com --data data
wulin player erase gone@example.com --data data
echo 'function onIdle(me) { me.move("toward_enemy"); }' > fighter.js
wulin submit fighter.js
wulin audit checkpoint --data data
kill $server
wait $server
tar czf "$out" --owner=0 --group=0 --numeric-owner earlier.* \
  data/{nats,vault,replay-store/last-seal.json,seal.key,server.secret,*.token}
