#!/bin/sh
# Writes the passwords that compose.yaml needs to .env. It never replaces that file.
set -euC
cd "$(dirname "$0")/.."
umask 077
for name in ADMIN_PASSWORD NATS_PASSWORD REDIS_PASSWORD MEILISEARCH_KEY S3_SECRET GRAFANA_PASSWORD; do
  echo "$name=s$(od -An -N20 -tx1 /dev/urandom | tr -d ' \n')"
done >.env
echo "The passwords are in .env. Log in as admin, with ADMIN_PASSWORD."
