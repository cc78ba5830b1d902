{{- define "samovar.name" -}}
{{- ternary .Release.Name (printf "%s-samovar" .Release.Name) (contains "samovar" .Release.Name) | trunc 40 | trimSuffix "-" -}}
{{- end -}}

{{- define "samovar.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end -}}

{{/* Takes a list of the root and a component. */}}
{{- define "samovar.selector" -}}
app.kubernetes.io/name: samovar
app.kubernetes.io/instance: {{ (first .).Release.Name }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* Takes a list of the root and a component. */}}
{{- define "samovar.metadata" -}}
name: {{ include "samovar.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace }}
labels:
  {{- include "samovar.selector" . | nindent 2 }}
{{- end -}}

{{- define "samovar.natsUrl" -}}
{{- .Values.nats.external.url | default (printf "nats://%s-nats.%s.svc.%s:4222" (include "samovar.name" .) .Release.Namespace .Values.clusterDomain) -}}
{{- end -}}

{{- define "samovar.natsSecret" -}}
{{- if .Values.nats.external.url -}}
{{ .Values.nats.external.secretName }}
{{- else -}}
{{ include "samovar.name" . }}-nats-keys
{{- end -}}
{{- end -}}

{{- define "samovar.pullSecrets" -}}
{{- $references := list -}}
{{- range .Values.image.pullSecrets }}{{ $references = append $references (dict "name" .) }}{{ end -}}
{{ toJson $references }}
{{- end -}}

{{- define "samovar.podSecurity" -}}
runAsNonRoot: true
runAsUser: 65532
runAsGroup: 65532
fsGroup: 65532
seccompProfile: {type: RuntimeDefault}
{{- end -}}

{{- define "samovar.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
{{- end -}}
