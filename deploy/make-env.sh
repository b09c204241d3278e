#!/bin/sh
# Writes new secrets for docker-compose.yml to .env in this folder.
set -eu
if [ -e .env ]; then
  echo '.env exists, and is left as it is: the data in the volumes opens only with its secrets.' >&2
  exit 1
fi
umask 077
for name in MILLRACE_ADMIN_TOKEN MILLRACE_SECRET_KEY POSTGRES_PASSWORD REDIS_PASSWORD; do
  echo "$name=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')"
done >.env
