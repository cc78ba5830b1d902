{{- $name := include "samovar.name" . }}
{{- $role := ternary "Role" "ClusterRole" .Values.singleNamespace }}
{{- $submitter := printf "%s-submitter-%s" $name .Release.Namespace }}
{{- $schedules := printf "%s-schedules-%s" $name .Release.Namespace }}
# What the pods of schedules' CronJobs run as. The operator repeats the account and its binding in
# each further namespace that has an EtlSchedule.
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "samovar.metadata" (list . "submitter") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}
metadata:
  name: {{ $submitter }}
  {{- if .Values.singleNamespace }}
  namespace: {{ .Release.Namespace }}
  {{- end }}
rules:
  - apiGroups: [samovar.dev]
    resources: [etlschedules]
    verbs: [get]
  - apiGroups: [samovar.dev]
    resources: [etljobs]
    verbs: [get, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- /* A binding's role cannot change, so each mode has a binding of its own. */}}
  {{- include "samovar.metadata" (list . (ternary "local-submitter" "submitter" .Values.singleNamespace)) | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $role }}, name: {{ $submitter }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-submitter, namespace: {{ .Release.Namespace }}}
---
# What the operator needs for schedules and notices.
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}
metadata:
  name: {{ $schedules }}
  {{- if .Values.singleNamespace }}
  namespace: {{ .Release.Namespace }}
  {{- end }}
rules:
  - apiGroups: [samovar.dev]
    resources: [etlschedules]
    verbs: [get, list, watch]
  - apiGroups: [samovar.dev]
    resources: [etlschedules/status]
    verbs: [update]
  - apiGroups: [samovar.dev]
    resources: [etljobs]
    verbs: [create]
  - apiGroups: [batch]
    resources: [cronjobs]
    verbs: [get, list, watch, create, update]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create]
  {{- if not .Values.singleNamespace }}
  - apiGroups: ['']
    resources: [serviceaccounts]
    verbs: [create]
  # Without `bind`, a binding can grant only what the operator itself may do.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    verbs: [create]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}Binding
metadata:
  name: {{ $schedules }}
  {{- if .Values.singleNamespace }}
  namespace: {{ .Release.Namespace }}
  {{- end }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $role }}, name: {{ $schedules }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-operator, namespace: {{ .Release.Namespace }}}
