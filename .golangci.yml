version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - misspell
    - nilerr
    - unconvert
    - usestdlibvars
  settings:
    errcheck:
      # Writers here are buffers or the terminal; files are written through atomicfile, which checks.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
  exclusions:
    rules:
      - linters: [errcheck]
        source: 'defer .*\.Close\(\)'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
