- id: patchwork-check
  name: patchwork check
  description: Finds the mistakes in Crossplane Compositions.
  entry: patchwork check
  language: python
  types: [yaml]
  # One call for all files, so that an XRD serves the Composition that is committed with it.
  require_serial: true
