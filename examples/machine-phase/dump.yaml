# Three OpenShift workers. worker-a runs. worker-b came up over two hours ago, but nobody approved
# its kubelet's certificate request. worker-c is being deleted, and a hook holds its drain.
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: worker-a
  namespace: openshift-machine-api
  creationTimestamp: "2026-02-20T08:00:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/instance-type: m6i.xlarge
    machine.openshift.io/region: us-east-1
    machine.openshift.io/zone: us-east-1a
spec:
  providerID: aws:///us-east-1a/i-0a
  providerSpec: {value: {kind: AWSMachineProviderConfig}}
status:
  phase: Running
  nodeRef: {name: ip-10-0-3-12.ec2.internal}
  conditions: [{type: InstanceExists, status: "True"}]
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: worker-b
  namespace: openshift-machine-api
  creationTimestamp: "2026-03-10T09:45:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/instance-type: m6i.xlarge
    machine.openshift.io/region: us-east-1
    machine.openshift.io/zone: us-east-1b
spec:
  providerID: aws:///us-east-1b/i-0b
  providerSpec: {value: {kind: AWSMachineProviderConfig}}
status:
  phase: Provisioned
  addresses:
    - {type: InternalIP, address: 10.0.7.31}
    - {type: InternalDNS, address: ip-10-0-7-31.ec2.internal}
  conditions: [{type: InstanceExists, status: "True"}]
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: worker-c
  namespace: openshift-machine-api
  creationTimestamp: "2026-02-20T08:00:00Z"
  deletionTimestamp: "2026-03-10T11:35:00Z"
  finalizers: [machine.machine.openshift.io]
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/instance-type: m6i.xlarge
    machine.openshift.io/region: us-east-1
    machine.openshift.io/zone: us-east-1c
spec:
  providerID: aws:///us-east-1c/i-0c
  providerSpec: {value: {kind: AWSMachineProviderConfig}}
  lifecycleHooks:
    preDrain: [{name: MoveDatabase, owner: database-operator}]
status:
  phase: Deleting
  nodeRef: {name: ip-10-0-9-54.ec2.internal}
  conditions: [{type: InstanceExists, status: "True"}]
---
apiVersion: v1
kind: Node
metadata: {name: ip-10-0-3-12.ec2.internal}
spec: {providerID: "aws:///us-east-1a/i-0a"}
---
apiVersion: v1
kind: Node
metadata: {name: ip-10-0-9-54.ec2.internal}
spec:
  providerID: aws:///us-east-1c/i-0c
  taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: csr-8w4tn, creationTimestamp: "2026-03-10T11:50:00Z"}
spec:
  signerName: kubernetes.io/kube-apiserver-client-kubelet
  username: system:serviceaccount:openshift-machine-config-operator:node-bootstrapper
  # The common name is system:node:ip-10-0-7-31.ec2.internal.
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIR01Ib0NBUUF3UnpFVk1CTUdBMVVFQ2d3TWMzbHpkR1Z0T201dlpHVnpNUzR3TEFZRFZRUUREQ1Z6ZVhOMApaVzA2Ym05a1pUcHBjQzB4TUMwd0xUY3RNekV1WldNeUxtbHVkR1Z5Ym1Gc01Db3dCUVlESzJWd0F5RUE2UXNpCmtqRGV4disyVVZCMnhndENJdVp0Y3V6ckxiMVJvSDE1QVllemU0eWdBREFGQmdNclpYQURRUUF6ZVFRN3R0ZWcKK1NoN0ZkNGhUMHh6L3ZXYUVKbWxxTTExSlhFZDFaTWQ3ZHBvUGtSK05iV0dMUG9VbElKdzBkYXZTUit1cms2eApqN3BGY1JRUXYzOEkKLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
