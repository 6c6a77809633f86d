#!/bin/sh
# Builds release archives: dist.sh FOLDER OS/ARCH... The version is the changelog's first.
set -eu
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/.."
version=$(awk '$1 == "##" { print $2; exit }' CHANGELOG.md)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

for target; do
  export GOOS="${target%/*}" GOARCH="${target#*/}"
  name=storyhall-$version-$GOOS-$GOARCH
  mkdir -p "$stage/$name/deploy"
  go build -ldflags "-s -w -X storyhall/cmd/storyhall/app.release=$version" -o "$stage/$name/storyhall" ./cmd/storyhall
  cp -R README.md CHANGELOG.md LICENSE docs "$stage/$name"
  cp -R deploy/storyhall.service deploy/telemetry "$stage/$name/deploy"

  # The libraries' licences ask to go with the binary.
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/storyhall | sort -u |
    while read -r module folder; do
      printf '\n==== %s\n\n' "$module"
      find "$folder" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
    done >"$stage/$name/THIRD-PARTY.txt"

  tar -czf "$out/$name.tar.gz" -C "$stage" "$name"
  echo "$out/$name.tar.gz"
done

cd "$out"
if command -v sha256sum >/dev/null; then sum=sha256sum; else sum="shasum -a 256"; fi
$sum storyhall-"$version"-*.tar.gz >SHA256SUMS
