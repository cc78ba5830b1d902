apiVersion: v1
kind: ServiceAccount
metadata:
  name: extract-day
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: extract-day
rules:
  - apiGroups: [samovar.dev]
    resources: [etljobs]
    verbs: [create, get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: extract-day
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: extract-day }
subjects:
  - { kind: ServiceAccount, name: extract-day }
