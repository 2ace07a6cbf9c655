# Redaction has left an alias without a name.
apiVersion: v1
kind: Node
metadata:
  name: ***HIDDEN***
