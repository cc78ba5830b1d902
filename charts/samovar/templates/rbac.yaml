{{- $self := list . "operator" }}
{{- $account := printf "%s-operator" (include "samovar.name" .) }}
{{- $role := ternary "Role" "ClusterRole" .Values.singleNamespace }}
{{- $runs := printf "%s-runs-%s" (include "samovar.name" .) .Release.Namespace }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "samovar.metadata" $self | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}
metadata:
  name: {{ $runs }}
  {{- if .Values.singleNamespace }}
  namespace: {{ .Release.Namespace }}
  {{- end }}
rules:
  # `patch` sets the finalizer, and `delete` serves the time to live.
  - apiGroups: [samovar.dev]
    resources: [etljobs]
    verbs: [get, list, watch, patch, delete]
  - apiGroups: [samovar.dev]
    resources: [etljobs/status]
    verbs: [update]
  - apiGroups: [samovar.dev]
    resources: [etlrepositories]
    verbs: [get, list, watch, patch]
  - apiGroups: [samovar.dev]
    resources: [etlrepositories/status]
    verbs: [update]
  # A commit must not remove a file that a schedule runs.
  - apiGroups: [samovar.dev]
    resources: [etlschedules]
    verbs: [list]
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [gitrepositories]
    verbs: [get]
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [get, list, create, delete]
  - apiGroups: ['']
    resources: [pods]
    verbs: [get, list, watch, create, delete]
  - apiGroups: ['']
    resources: [secrets]
    verbs: [create]
  - apiGroups: ['']
    resources: [events]
    verbs: [create, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}Binding
metadata:
  name: {{ $runs }}
  {{- if .Values.singleNamespace }}
  namespace: {{ .Release.Namespace }}
  {{- end }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $role }}, name: {{ $runs }}}
subjects:
  - {kind: ServiceAccount, name: {{ $account }}, namespace: {{ .Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "samovar.metadata" $self | nindent 2 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $account }}]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "samovar.metadata" $self | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $account }}}
subjects:
  - {kind: ServiceAccount, name: {{ $account }}, namespace: {{ .Release.Namespace }}}
