- id: k8sgen-check
  name: k8sgen check
  description: Fail if the generated SDKs are not what their sources give.
  entry: k8sgen check
  language: rust
  pass_filenames: false
  always_run: true

- id: k8sgen-check-system
  name: k8sgen check
  description: The same, with the k8sgen that is on the PATH.
  entry: k8sgen check
  language: system
  pass_filenames: false
  always_run: true

- id: k8sgen-validate
  name: k8sgen validate
  description: Fail if the API server would refuse a manifest.
  entry: k8sgen validate
  language: rust
  types: [yaml]
  require_serial: true

- id: k8sgen-validate-system
  name: k8sgen validate
  description: The same, with the k8sgen that is on the PATH.
  entry: k8sgen validate
  language: system
  types: [yaml]
  require_serial: true
