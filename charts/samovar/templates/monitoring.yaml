{{- $self := list . "operator" }}
{{- $metrics := .Values.metrics }}
{{- if and (or $metrics.podMonitor.enabled $metrics.alerts.enabled) (not $metrics.enabled) }}
{{- fail "metrics.podMonitor and metrics.alerts need metrics.enabled" }}
{{- end }}
{{- if $metrics.podMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "samovar.metadata" $self | nindent 2 }}
    {{- range $name, $value := $metrics.podMonitor.labels }}
    {{ $name }}: {{ quote $value }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "samovar.selector" $self | nindent 6 }}
  podMetricsEndpoints:
    # `namespace` is that of the run, not the operator's.
    - {port: http, path: /metrics, honorLabels: true}
{{- end }}
{{- if $metrics.alerts.enabled }}
{{- $window := int $metrics.alerts.windowSeconds }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "samovar.metadata" $self | nindent 2 }}
    {{- range $name, $value := $metrics.alerts.labels }}
    {{ $name }}: {{ quote $value }}
    {{- end }}
spec:
  groups:
    - name: samovar
      rules:
        # `by` drops the operator's pod, so that a new leader raises no new alert.
        - alert: SamovarRunFailed
          expr: min by (namespace, etljob, schedule, reason) (samovar_run_since_failure_seconds) < {{ $window }}
          labels: {severity: warning}
          annotations:
            summary: {{`"{{ $labels.namespace }}/{{ $labels.etljob }} has failed: {{ $labels.reason }}"`}}
        - alert: SamovarRunMissed
          expr: min by (namespace, schedule) (samovar_schedule_since_miss_seconds) < {{ $window }}
          labels: {severity: warning}
          annotations:
            summary: {{`"{{ $labels.namespace }}/{{ $labels.schedule }} has missed a run"`}}
        - alert: SamovarRunOverdue
          expr: >-
            max by (namespace, etljob, schedule) (
            samovar_run_age_seconds > samovar_run_allowed_seconds
            {{- with int $metrics.alerts.overdueSeconds }}
            or (samovar_run_age_seconds > {{ . }} unless samovar_run_allowed_seconds)
            {{- end }}
            )
          labels: {severity: warning}
          annotations:
            summary: {{`"{{ $labels.namespace }}/{{ $labels.etljob }} is overdue"`}}
        - alert: SamovarOperatorDown
          expr: absent(samovar_operator_leading == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No Samovar operator leads, so no run starts and no notice is sent
{{- end }}
