version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam]
  settings:
    depguard:
      rules:
        internal:
          list-mode: lax
          files: ["${base-path}/internal/**", "!$test"]
          allow:
            - github.com/runhpc/runhpc/internal
          deny: [{ pkg: github.com/runhpc/runhpc, desc: see docs/architecture.md }]
        cfgparse:
          list-mode: lax
          files: ["${base-path}/cfgparse/**", "!$test"]
          allow:
            - github.com/runhpc/runhpc/internal
            - github.com/runhpc/runhpc/cfgparse
          deny: [{ pkg: github.com/runhpc/runhpc, desc: see docs/architecture.md }]
        benchspec:
          list-mode: lax
          files: ["${base-path}/benchspec/**", "!$test"]
          allow:
            - github.com/runhpc/runhpc/internal
            - github.com/runhpc/runhpc/benchspec
          deny: [{ pkg: github.com/runhpc/runhpc, desc: see docs/architecture.md }]
        flags:
          list-mode: lax
          files: ["${base-path}/flags/**", "${base-path}/config/**", "!$test"]
          allow:
            - github.com/runhpc/runhpc/internal
          deny: [{ pkg: github.com/runhpc/runhpc, desc: see docs/architecture.md }]
        result:
          list-mode: lax
          files: ["${base-path}/harness/result/**", "!$test"]
          allow:
            - github.com/runhpc/runhpc/internal
            - github.com/runhpc/runhpc/flags
          deny: [{ pkg: github.com/runhpc/runhpc, desc: see docs/architecture.md }]
        plan:
          list-mode: lax
          files: ["${base-path}/harness/plan/**", "!$test"]
          allow:
            - github.com/runhpc/runhpc/internal
            - github.com/runhpc/runhpc/benchspec
            - github.com/runhpc/runhpc/cfgparse
            - github.com/runhpc/runhpc/flags
            - github.com/runhpc/runhpc/harness/result
          deny: [{ pkg: github.com/runhpc/runhpc, desc: see docs/architecture.md }]
        effects:
          list-mode: lax
          files: ["${base-path}/harness/batch/**", "${base-path}/harness/build/**", "${base-path}/harness/journal/**", "${base-path}/harness/launch/**", "${base-path}/harness/pin/**", "${base-path}/harness/probe/**", "${base-path}/harness/verify/**", "!$test"]
          allow:
            - github.com/runhpc/runhpc/internal
            - github.com/runhpc/runhpc/benchspec
            - github.com/runhpc/runhpc/flags
            - github.com/runhpc/runhpc/harness/plan
            - github.com/runhpc/runhpc/harness/result
          deny: [{ pkg: github.com/runhpc/runhpc, desc: see docs/architecture.md }]
        harness:
          list-mode: lax
          files: ["${base-path}/harness/*.go", "${base-path}/harness/preflight/**", "!$test"]
          allow:
            - github.com/runhpc/runhpc/internal
            - github.com/runhpc/runhpc/benchspec
            - github.com/runhpc/runhpc/cfgparse
            - github.com/runhpc/runhpc/flags
            - github.com/runhpc/runhpc/harness/batch
            - github.com/runhpc/runhpc/harness/build
            - github.com/runhpc/runhpc/harness/journal
            - github.com/runhpc/runhpc/harness/launch
            - github.com/runhpc/runhpc/harness/plan
            - github.com/runhpc/runhpc/harness/probe
            - github.com/runhpc/runhpc/harness/result
            - github.com/runhpc/runhpc/harness/verify
          deny: [{ pkg: github.com/runhpc/runhpc, desc: see docs/architecture.md }]
        output:
          list-mode: lax
          files: ["${base-path}/output/**", "!$test"]
          allow:
            - github.com/runhpc/runhpc/internal
            - github.com/runhpc/runhpc/flags
            - github.com/runhpc/runhpc/harness/result
            - github.com/runhpc/runhpc/output
          deny: [{ pkg: github.com/runhpc/runhpc, desc: see docs/architecture.md }]
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
