metadata:
  name: worker-a
