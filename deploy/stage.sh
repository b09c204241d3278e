#!/bin/sh
# Fills a new folder with the npm package, its lock file and the image's entry point.
set -eu
mkdir "$1"
app=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

npm pack --ignore-scripts --loglevel=error --pack-destination "$app"
tar -xzf "$app"/*.tgz -C "$app" --strip-components=1 --no-same-owner
rm "$app"/*.tgz
cp package-lock.json "$app"
mkdir -p "$app/bin"
cp deploy/entrypoint.sh "$app/bin/millrace"
chmod +x "$app/bin/millrace"
chmod -R a+rX,go-w "$app"
