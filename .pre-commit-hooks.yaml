- id: kverdict-lint
  name: kverdict lint
  description: Review MachineHealthChecks, Cluster topologies and ClusterClasses.
  language: system
  entry: kverdict lint
  # A check is judged with its pools, so the changed files alone are not enough.
  pass_filenames: false
  args: [-f, .]
  files: \.(json|ya?ml)$
