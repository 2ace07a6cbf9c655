# Programs that the linters and the end-to-end tests run. None is needed to build.
channels: [conda-forge, nodefaults]
dependencies:
  - buf
  - grpcurl
  - kubernetes-server=1.34
  - kubernetes-client=1.34
  - etcd
  - kubernetes-helm
  - shellcheck
