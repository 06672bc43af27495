#!/bin/sh
# Builds a static archive for each platform into dist/, or into the folder given.
set -eu
top=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:-$top/dist}"
dist=$(cd "${1:-$top/dist}" && pwd)
cd "$top"
commit=$(git rev-parse --short=12 HEAD)
git diff --quiet HEAD || commit=$commit-modified
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
export CGO_ENABLED=0

mkdir -p "$stage/common/completions" "$stage/common/config"
go build -o "$stage/runhpc" ./cmd/runhpc
for shell in bash zsh fish; do
	"$stage/runhpc" completion $shell >"$stage/common/completions/runhpc.$shell"
done
cp -R README.md CHANGELOG.md LICENSE docs "$stage/common/"
cp config/*.cfg "$stage/common/config/"

# The binary holds Go and these libraries, whose licences must travel with it.
{
	echo "Go $(go env GOROOT)"
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/runhpc | sort -u
} | while read -r module dir; do
	for licence in "$dir"/LICEN[CS]E* "$dir"/COPYING* "$dir"/NOTICE* "$dir"/font/gofont/ttfs/README; do
		[ ! -f "$licence" ] || printf '==== %s ====\n\n%s\n\n' "$module" "$(cat "$licence")"
	done
done >"$stage/common/THIRD-PARTY-LICENCES"

for platform in linux/amd64 linux/arm64 darwin/arm64; do
	name=runhpc-$commit-${platform%/*}-${platform#*/}
	cp -R "$stage/common" "$stage/$name"
	GOOS=${platform%/*} GOARCH=${platform#*/} go build -trimpath -ldflags "-s -w -X main.commit=$commit" -o "$stage/$name/runhpc" ./cmd/runhpc
	tar -C "$stage" -czf "$dist/$name.tar.gz" "$name"
	echo "$dist/$name.tar.gz"
done
