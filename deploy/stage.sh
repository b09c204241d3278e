#!/bin/sh
# Fills a new folder with the image's files: the npm package, and what it needs at run time in the lock file's versions.
set -eu
umask 022
mkdir "$1"
app=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

npm pack --ignore-scripts --loglevel=error --pack-destination "$app"
tar -xzf "$app"/*.tgz -C "$app" --strip-components=1 --no-same-owner
rm "$app"/*.tgz
cp package-lock.json "$app"
mkdir -p "$app/bin"
cp deploy/entrypoint.sh "$app/bin/millrace"

cd "$app"
npm ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
# An optional peer, which npm keeps although only a build uses it.
rm -rf node_modules/typescript node_modules/.bin/tsc node_modules/.bin/tsserver
chmod +x bin/millrace
chmod -R a+rX,go-w .
