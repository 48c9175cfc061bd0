#!/usr/bin/env bash
# Installs Goldpan outside the checkout as users do, and runs the main job, the tutorial and the workbench with the `node` on PATH.
# Usage: check-install.sh pack|git
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap '[ -z "${server:-}" ] || kill "$server"; rm -rf "$scratch"' EXIT
cd "$scratch"

case "$1" in
  pack) npm pack --silent "$checkout" >/dev/null && package=$(echo ./goldpan-*.tgz) ;;
  git) package="git+file://$checkout" ;;
esac
echo '{ "private": true }' >package.json
npm install --silent --prefer-offline --engine-strict "$package"
goldpan=node_modules/.bin/goldpan

node -e 'for (let i = 0; i < 700; i++) console.log(JSON.stringify({ error: `${i}: no reply from ada@example.com` }))' |
  $goldpan ingest --json | grep -F '"stored":700'
$goldpan sql "SELECT count() AS leaks FROM candidates WHERE trace LIKE '%ada@%'" | grep -Fx '{"leaks":0}'

"$checkout/node_modules/.bin/tsx" "$checkout/scripts/check-tutorial.ts" node_modules/goldpan

$goldpan serve --port 0 >serve.log 2>&1 &
server=$!
for _ in $(seq 100); do
  address=$(grep -Eo -m1 'http://[0-9.]+:[0-9]+' serve.log | head -1) && break
  sleep 0.2
done
script=$(curl -fsS "$address/" | grep -Eo '/assets/[^"]+\.js' | head -1)
curl -fsS -o page.js "$address$script"
echo "Installed from $1 on Node.js $(node --version): the main job and the workbench run."
